// Elements are made from nodes and strings alone. The policy forbids parsing HTML, so no chat can become markup.

export type Child = Node | string | false | undefined;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

/** Replaces an element's children. The focus goes to the new element with the id that had it. */
export function fill(parent: HTMLElement, children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...present(children));
  if (focused) {
    document.getElementById(focused)?.focus({ preventScroll: true });
  }
}

/** Shows words from a chat: in the fonts of their language, and with `code` set apart. */
export function prose<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text: string, className = ""): HTMLElement {
  const parts = text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 === 1 ? element("code", {}, part) : part));
  const made: HTMLElement = element(tag, {}, ...parts);
  const lang = /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? "ja" : /\p{sc=Han}/u.test(text) ? "zh" : "en";
  return Object.assign(made, { className, lang, dir: "auto" });
}

/** A radio button with its label. Arrow keys move within a group, which is one stop for Tab. */
export function choice(group: string, value: string, checked: boolean, choose: () => void, ...label: Child[]): HTMLLabelElement {
  return element("label", { className: "choice" }, element("input", { type: "radio", name: group, id: `${group}:${value}`, checked, onchange: choose }), ...label);
}

let noticeTimer = 0;

/** Says for a while what just happened. */
export function notify(text: string): void {
  const notice = byId("notice");
  fill(notice, [prose("p", text)]);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 10_000);
}
