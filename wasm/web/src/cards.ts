// The memories, each as a card that can be kept, edited or dropped.
import { type Card, type Kind, kinds, type Mark } from "../../js/types.js";
import { openAssign } from "./assign.js";
import { byId, type Child, element, fill, prose } from "./dom.js";
import { call } from "./engine.js";
import { changed, filter, showMore, state, watch } from "./state.js";
import { count, date, kindNames, number, sentence, sum } from "./words.js";

/** These outlive a redraw: the cards whose evidence is open, and the forms being filled in. */
const opened = new Set<string>();
const forms = new Map<string, HTMLFormElement>();

export function startCards(): void {
  byId("more").onclick = async () => {
    const next = state.page.cards.length;
    await showMore();
    byId("cards").children[next]?.querySelector<HTMLElement>("summary, button")?.focus();
  };
  watch(showCards);
}

function showCards(): void {
  const { page, query, summary } = state;
  const isFiltered = Object.values(query).some(Boolean);
  const order = page.literal ? "holding these letters" : query.text?.trim() ? "the best first" : "the newest first";
  byId("headline").textContent = `${count(sum(summary.projects), "memory")} from ${count(summary.chats.length, "conversation")}`;
  byId("dropped").textContent = summary.dropped > 0 ? `${number(summary.dropped)} dropped.` : "";
  byId("status").textContent = page.total === 0 ? "No memory matches." : count(page.total, "memory") + (page.total > 1 || page.literal ? `, ${order}` : "");
  byId("clear").hidden = !isFiltered;
  byId("more").hidden = page.cards.length >= page.total;
  fill(byId("cards"), page.cards.map(cardOf));
}

function cardOf(card: Card): HTMLElement {
  const body = card.dropped ? dropped(card) : [forms.get(card.id) ?? element("div", {}, ...content(card))];
  const made = element("li", { className: `card ${card.kind}${card.dropped ? " dropped" : ""}` }, ...body);
  made.dataset.id = card.id;
  return made;
}

function button(id: string, label: Child, onclick: () => unknown, className = "quiet"): HTMLButtonElement {
  return element("button", { type: "button", id, className, onclick }, label);
}

async function mark(card: Card, as: Mark): Promise<void> {
  await call("mark", card.id, as);
  await changed();
}

/** Undo has the id of Drop, so that the focus stays in its place. */
function dropped(card: Card): Child[] {
  return [prose("s", card.text), button(`drop:${card.id}`, "Undo", () => mark(card, "none"))];
}

function content(card: Card): Child[] {
  const keep = button(`keep:${card.id}`, card.reviewed ? "✓ Kept" : "Keep", () => mark(card, card.reviewed ? "none" : "kept"));
  keep.ariaPressed = String(card.reviewed === true);
  const facts = [date(card.time), card.stated > 1 && `said ${number(card.stated)} times`, card.edited && "edited"].filter(Boolean).join(" · ");
  const sections: [string, string][] = [
    ["Why", card.reason],
    ["Action", card.action],
    ["Context", card.context],
    ...(card.history ?? []).slice(0, 3).map((old): [string, string] => ["Replaces", old.text]),
    ["Code", card.anchors.map(({ file, symbol }) => "`" + [file, symbol].filter(Boolean).join(":") + "`").join(" ")],
  ];
  const rows = sections.filter(([, text]) => text).flatMap(([name, text]) => [element("dt", {}, name), prose("dd", text, name.toLowerCase())]);
  return [
    element("header", {}, element("span", { className: `kind ${card.kind}` }, kindNames[card.kind]), element("span", { className: "hint" }, facts)),
    prose("p", card.text, "statement"),
    rows.length > 0 && element("dl", {}, ...rows),
    evidence(card),
    element(
      "footer",
      {},
      origin(card),
      element("span", { className: "actions" }, keep, button(`edit:${card.id}`, "Edit", () => edit(card)), button(`drop:${card.id}`, "Drop", () => mark(card, "dropped"))),
    ),
  ];
}

function evidence(card: Card): Child {
  const details = element(
    "details",
    { open: opened.has(card.id), ontoggle: () => (details.open ? opened.add(card.id) : opened.delete(card.id)) },
    element("summary", { id: `evidence:${card.id}` }, "Evidence"),
    card.question !== undefined && element("p", { className: "hint" }, "Asked: ", prose("span", card.question)),
    ...[...new Set([...(card.evidence ?? []), ...(card.restatements ?? []).slice(0, 3).map((ref) => ref.text)])].map((quote) => prose("blockquote", quote)),
  );
  return details;
}

function origin(card: Card): Child {
  const chat = state.chats.get(card.sources[0]?.chat ?? "");
  if (!chat) {
    return undefined;
  }
  const project = button(`project-of:${card.id}`, prose("span", card.project), () => openAssign(chat), "tag");
  const source = button(`chat-of:${card.id}`, prose("span", chat.title), () => filter({ chat: chat.chat }), "link");
  project.title = "Assign this conversation to a project";
  source.title = "Show only this conversation";
  return element("span", { className: "origin" }, project, source);
}

function edit(card: Card): void {
  const kind = element("select", { id: `kind-of:${card.id}` }, ...kinds.map((value) => element("option", { value, selected: value === card.kind }, kindNames[value])));
  const text = element("textarea", { id: `text:${card.id}`, value: card.text, rows: 3, required: true });
  const reason = element("textarea", { id: `reason:${card.id}`, value: card.reason, rows: 2 });
  const error = element("p", { className: "error", role: "alert" });
  const close = () => {
    forms.delete(card.id);
    showCards();
    document.getElementById(`edit:${card.id}`)?.focus();
  };
  const form = element(
    "form",
    {},
    element("label", {}, "Memory", text),
    element("label", {}, "Why", reason),
    error,
    element(
      "footer",
      {},
      element("label", {}, element("span", { className: "unseen" }, "Kind"), kind),
      element("span", { className: "actions" }, button(`cancel:${card.id}`, "Cancel", close), element("button", { className: "primary" }, "Save")),
    ),
  );
  form.onkeydown = (event) => {
    if (event.key === "Escape" && !event.isComposing) {
      close();
    }
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await call("edit", card.id, { text: text.value, reason: reason.value, kind: kind.value as Kind });
      await changed();
      close();
    } catch (cause) {
      error.textContent = sentence(cause);
    }
  };
  forms.set(card.id, form);
  showCards();
  text.focus();
}
