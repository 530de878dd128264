// Takes files in, and says how reading them goes.
import { byId, element, fill, notify } from "./dom.js";
import { call, digest, ready } from "./engine.js";
import sample from "./sample.json";
import { loadFiles, state } from "./state.js";
import { count, sentence, sum } from "./words.js";

const shownProblems = 20;

let reading: { cancelled: boolean } | undefined;
let holdsSample = false;

export function startIntake(): void {
  const picker = byId<HTMLInputElement>("files");
  picker.onchange = () => {
    void read([...(picker.files ?? [])]);
    picker.value = "";
  };
  byId("pick").onclick = byId("add").onclick = () => picker.click();
  byId("sample").onclick = () => read([new File([JSON.stringify(sample)], "sample.json")], true);
  byId("dismiss").onclick = () => showProblems([]);
  byId("cancel").onclick = () => {
    if (reading) {
      reading.cancelled = true;
      void call("cancel");
    }
  };
  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      document.body.classList.add("dragging");
    }
  };
  document.ondragleave = (event) => document.body.classList.toggle("dragging", event.relatedTarget !== null && document.body.matches(".dragging"));
  document.ondrop = (event) => {
    document.body.classList.remove("dragging");
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      void read([...event.dataTransfer.files]);
    }
  };
  ready.then(
    () => document.body.classList.add("ready"),
    (error) => showProblems([sentence(error)]),
  );
}

async function read(files: File[], isSample = false): Promise<void> {
  if (reading) {
    notify("Files are still being read. Add more once they are done.");
  }
  if (reading || files.length === 0) {
    return;
  }
  const run = (reading = { cancelled: false });
  let problems: string[] = [];
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  showProblems([]);
  showProgress("Starting", "");
  byId<HTMLButtonElement>("cancel").disabled = false;
  show("reading", "cancel");
  try {
    await ready;
    // Made-up memories must not end up among the user's own.
    if (holdsSample || isSample) {
      await call("clear");
      state.unsaved = false;
    }
    holdsSample = isSample;
    byId("about").textContent = isSample ? "This is the sample. Your own files will take its place." : "All that you do not drop is in the download.";
    problems = await readEach(files, run);
    showProgress("Merging", "Folding what was said twice, and what was changed later");
    byId<HTMLButtonElement>("cancel").disabled = true;
    await loadFiles();
  } catch (error) {
    problems.push(sentence(error));
  }
  reading = undefined;
  const hasCards = sum(state.summary.projects) + state.summary.dropped > 0;
  if (run.cancelled) {
    notify(hasCards ? "Cancelled. These are the memories of what was read." : "Cancelled.");
  } else if (!hasCards && state.chats.size > 0) {
    problems.push(`Read ${count(state.chats.size, "conversation")}, and found no decision, pitfall, convention or open work. Questions and small talk leave no memory.`);
  }
  showProblems(problems);
  if (hasCards) {
    show("results", "headline");
    void call("search", { text: "memory" }, 0, 1); // The first search builds the index: before the user types, not after.
  } else {
    show("start", "pick");
  }
}

async function readEach(files: File[], run: { cancelled: boolean }): Promise<string[]> {
  const problems: string[] = [];
  const totalBytes = files.reduce((total, file) => total + file.size, 0);
  const done = { bytes: 0, chats: 0, found: 0 };
  for (const file of files) {
    if (run.cancelled) {
      break;
    }
    try {
      const report = await digest(file, ({ doneBytes, report: { chats, found } }) => {
        const counts = `${count(done.chats + chats, "conversation")}, ${count(done.found + found, "memory")}`;
        showProgress(`Reading ${file.name}`, counts, (done.bytes + doneBytes) / totalBytes);
      });
      problems.push(...report.problems);
      if (report.chats + report.problems.length === 0 && !run.cancelled) {
        problems.push(`${file.name}: it holds no conversation to remember (${report.empty} empty, ${report.skipped} left out on purpose)`);
      }
      done.chats += report.chats;
      done.found += report.found;
    } catch (error) {
      problems.push(`${file.name}: ${sentence(error)} If it is a folder, give the files in it or its zip.`);
    }
    done.bytes += file.size;
  }
  return problems;
}

function show(screen: "start" | "reading" | "results", focus: string): void {
  document.body.dataset.screen = screen;
  byId(focus).focus();
}

/** Without a share, the bar only shows that work goes on. */
function showProgress(title: string, detail: string, share?: number): void {
  byId("reading-title").textContent = title;
  byId("reading-detail").textContent = detail;
  if (share === undefined) {
    byId("progress").removeAttribute("value");
  } else {
    byId<HTMLProgressElement>("progress").value = share;
  }
}

function showProblems(problems: string[]): void {
  const lines = problems.length > shownProblems ? [...problems.slice(0, shownProblems), `… and ${problems.length - shownProblems} more`] : problems;
  fill(byId("problem-list"), lines.map((line) => element("li", {}, line)));
  byId("problems").hidden = problems.length === 0;
}
