// The search box, and the lists that narrow the cards.
import { kinds } from "../../js/types.js";
import { byId, choice, element, fill, prose } from "./dom.js";
import { clearFilters, filter, state, watch } from "./state.js";
import { kindNames, number, sum } from "./words.js";

const shownChats = 12;

export function startFilters(): void {
  const search = byId<HTMLInputElement>("search");
  // Pinyin that is still being composed is no query.
  search.oninput = (event) => (event as InputEvent).isComposing || filter({ text: search.value });
  search.addEventListener("compositionend", () => filter({ text: search.value }));
  document.onkeydown = (event) => {
    if (event.key === "/" && !(event.target as Element).matches("textarea, select, input:not([type=radio]), dialog *")) {
      event.preventDefault();
      search.focus();
      search.select();
    }
  };
  byId("clear").onclick = () => {
    clearFilters();
    search.value = "";
    search.focus();
  };
  byId("find-chat").oninput = showChats;
  const wide = matchMedia("(min-width: 56rem)");
  const foldSources = () => (byId<HTMLDetailsElement>("sources").open = wide.matches);
  wide.onchange = foldSources;
  foldSources();
  watch(() => {
    if (document.activeElement !== search) {
      search.value = state.query.text ?? "";
    }
    showKinds();
    showProjects();
    showChats();
  });
}

function tally(n: number): HTMLElement {
  return element("span", { className: "tally" }, number(n));
}

function showKinds(): void {
  const { query, page } = state;
  fill(byId("kinds"), [
    choice("kind", "", !query.kind, () => filter({ kind: undefined }), element("span", {}, "All"), tally(sum(page.kinds))),
    ...kinds
      .filter((kind) => page.kinds[kind] || kind === query.kind)
      .map((kind) =>
        choice("kind", kind, kind === query.kind, () => filter({ kind }), element("span", { className: `kind ${kind}` }, kindNames[kind]), tally(page.kinds[kind] ?? 0)),
      ),
  ]);
}

function showProjects(): void {
  const { query, summary } = state;
  const option = (project: string | undefined, n: number) =>
    choice("project", project ?? "", project === query.project, () => filter({ project, chat: undefined }), prose("span", project ?? "All"), tally(n));
  fill(byId("projects"), [option(undefined, sum(summary.projects)), ...Object.entries(summary.projects).map(([name, n]) => option(name, n))]);
}

function showChats(): void {
  const { query, summary } = state;
  const finder = byId<HTMLInputElement>("find-chat");
  const inProject = summary.chats.filter((chat) => chat.memories > 0 && (!query.project || chat.project === query.project));
  const found = inProject.filter((chat) => chat.title.toLowerCase().includes(finder.value.trim().toLowerCase()));
  const shown = found.slice(0, shownChats);
  const chosen = state.chats.get(query.chat ?? "");
  if (chosen && !shown.includes(chosen)) {
    shown.unshift(chosen);
  }
  finder.hidden = inProject.length <= shownChats && finder.value === "";
  fill(byId("chats"), [
    choice("chat", "", !chosen, () => filter({ chat: undefined }), element("span", {}, "All")),
    ...shown.map(({ chat, title, memories }) =>
      choice("chat", chat, chat === query.chat, () => filter({ chat }), Object.assign(prose("span", title), { title }), tally(memories)),
    ),
    found.length > shownChats && element("p", { className: "hint" }, `${number(found.length - shownChats)} more: find them by title`),
  ]);
}
