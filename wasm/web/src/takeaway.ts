// What the user leaves with: a briefing, and the zip.
import { byId, element, notify } from "./dom.js";
import { call } from "./engine.js";
import { state } from "./state.js";
import { count, number } from "./words.js";

const zipName = "claude-mem-memories.zip";

export function startTakeaway(): void {
  byId("brief").onclick = copyBriefing;
  byId("download").onclick = download;
  onbeforeunload = (event) => {
    if (state.unsaved) {
      event.preventDefault();
    }
  };
}

/** The briefing is shown as well as copied, since it is about to be handed to someone else. */
async function copyBriefing(): Promise<void> {
  const briefing = await call("brief", state.query);
  if (briefing.text === "") {
    notify("There is nothing to brief on. Clear the filters, or undo a drop.");
    return;
  }
  const text = Object.assign(byId<HTMLTextAreaElement>("brief-text"), { value: briefing.text });
  const size = `${count(briefing.memories, "memory")}, about ${number(briefing.tokens)} tokens.`;
  byId<HTMLDialogElement>("brief-dialog").showModal();
  try {
    await navigator.clipboard.writeText(briefing.text);
    byId("brief-status").textContent = `Copied: ${size} Paste it at the start of your next chat.`;
  } catch {
    byId("brief-status").textContent = `${size} The browser did not let the page copy it, so copy it from here.`;
    text.select();
  }
}

async function download(): Promise<void> {
  const href = URL.createObjectURL(await call("zip"));
  element("a", { href, download: zipName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  state.unsaved = false;
  notify(`Next, run \`claude-mem import ${zipName}\``);
}
