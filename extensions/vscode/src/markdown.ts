// Turns the server's Markdown into HTML in which a memory's words can only be words.

import MarkdownIt from "markdown-it";

/** Renders memories, whose text the server has escaped. linkTo gives the address of a link to a file. */
export function memoriesHtml(markdown: string, linkTo: (file: string) => string): string {
  const renderer = new MarkdownIt("zero").enable(["hr", "list", "emphasis", "backticks", "escape", "entity", "link"]);
  renderer.normalizeLink = (url) => (url.startsWith("file:///") ? linkTo(url) : "");
  renderer.validateLink = (url) => url !== "";
  return renderer.render(markdown);
}

/** Renders a briefing. It is written for a model and not escaped, so only its outline and its code are markup. */
export function briefingHtml(markdown: string): string {
  const renderer = new MarkdownIt("zero").enable(["heading", "list", "backticks"]);
  const withoutTags = markdown.replace(/^<\/?claude-mem\b[^>\n]*>$/gm, "");
  return renderer.render(withoutTags).replace(/ \((id \w+, [^<\n]*)\)<\/li>/g, "<small>$1</small></li>");
}
