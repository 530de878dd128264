// The dialog that moves conversations into a project.
import type { Chat } from "../../js/types.js";
import { byId, element, fill, notify, prose } from "./dom.js";
import { call } from "./engine.js";
import { changed, state } from "./state.js";
import { count, date, number, sentence } from "./words.js";

const shownChats = 200;

const dialog = byId<HTMLDialogElement>("assign-dialog");
const finder = byId<HTMLInputElement>("assign-find");
const all = byId<HTMLInputElement>("assign-all");
const project = byId<HTMLInputElement>("assign-project");
const chosen = new Set<string>();
let first: Chat | undefined;
let opener = "";

export function startAssign(): void {
  byId("assign").onclick = () => openAssign(state.chats.get(state.query.chat ?? ""));
  finder.oninput = showList;
  all.onchange = () => {
    matches().forEach((chat) => choose(chat, all.checked));
    showList();
  };
  byId("assign-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await call("assign", [...chosen], project.value);
      dialog.close();
      await changed();
      document.getElementById(opener)?.focus();
      notify(`Moved ${count(chosen.size, "conversation")} to ${project.value.trim()}.`);
    } catch (error) {
      byId("assign-error").textContent = sentence(error);
    }
  };
}

/** Opens the dialog, with a conversation chosen and at the top if one is given. */
export function openAssign(chat?: Chat): void {
  [first, opener] = [chat, document.activeElement?.id ?? ""];
  chosen.clear();
  if (chat) {
    chosen.add(chat.chat);
  }
  finder.value = project.value = byId("assign-error").textContent = "";
  fill(byId("project-names"), Object.keys(state.summary.projects).map((value) => element("option", { value })));
  showList();
  dialog.showModal();
  (chat ? project : finder).focus();
}

function choose(chat: Chat, isChosen: boolean): void {
  if (isChosen) {
    chosen.add(chat.chat);
  } else {
    chosen.delete(chat.chat);
  }
}

function matches(): Chat[] {
  const words = finder.value.trim().toLowerCase();
  const others = state.summary.chats.filter((chat) => chat !== first && chat.memories > 0);
  return (first ? [first, ...others] : others).filter((chat) => chat.title.toLowerCase().includes(words));
}

function showList(): void {
  const found = matches();
  const rows = found.slice(0, shownChats).map((chat) => {
    const box = element("input", { type: "checkbox", checked: chosen.has(chat.chat) });
    box.onchange = () => {
      choose(chat, box.checked);
      showCounts(found);
    };
    return element("label", {}, box, prose("span", chat.title, "title"), element("span", { className: "hint" }, date(chat.time)), prose("span", chat.project, "tag"));
  });
  fill(byId("assign-list"), [...rows, found.length > shownChats && element("p", { className: "hint" }, `${number(found.length - shownChats)} more: find them by title`)]);
  showCounts(found);
}

function showCounts(found: Chat[]): void {
  all.checked = found.length > 0 && found.every((chat) => chosen.has(chat.chat));
  byId("assign-all-label").textContent = `Choose all ${number(found.length)}`;
  Object.assign(byId("assign-submit"), { disabled: chosen.size === 0, textContent: chosen.size === 0 ? "Assign" : `Assign ${count(chosen.size, "conversation")}` });
}
