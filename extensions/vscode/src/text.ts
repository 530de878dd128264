// How a memory reads in a list, and how its words are kept from being taken as markup.

import * as vscode from "vscode";
import type { Memory } from "./protocol";

const kinds: Record<string, { heading: string; icon: string }> = {
  decision: { heading: "Decisions", icon: "law" },
  architecture: { heading: "Architecture", icon: "layers" },
  pitfall: { heading: "Pitfalls", icon: "bug" },
  convention: { heading: "Conventions", icon: "symbol-ruler" },
  preference: { heading: "Preferences", icon: "account" },
  todo: { heading: "To-dos", icon: "tasklist" },
  risk: { heading: "Risks", icon: "warning" },
};

export function iconOf(kind: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(kinds[kind]?.icon ?? "bookmark");
}

export function headingOf(kind: string): string {
  return kinds[kind]?.heading ?? kind;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** Gives the statement for a list, which does not draw code spans. */
export function labelOf(memory: Memory): string {
  return oneLine(memory.text).replace(/`([^`]+)`/g, "$1");
}

/** Gives the kind, the date and the code, such as "pitfall · 2026-04-30 · db/pool.go OpenPool". */
export function describe({ kind, time, anchors }: Memory): string {
  const anchor = anchors.find(({ file, symbol }) => file && symbol) ?? anchors[0];
  const code = anchor && [anchor.file, anchor.symbol].filter(Boolean).join(" ");
  return [kind, time?.slice(0, 10), code].filter(Boolean).join(" · ");
}

/** Lists and the status bar draw $(name) as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\((?=[\w~-]+\))/g, "\\$&");
}

/** Notifications make [text](command:name) a link that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
