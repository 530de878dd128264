// The commands that `claude-mem lsp` takes, and what it answers.

import type { Range } from "vscode-languageclient";

export interface Memory {
  id: string;
  kind: string;
  /** The memory's Markdown file. */
  path: string;
  text: string;
  reason: string;
  pinned: boolean;
  time?: string;
  anchors: { file: string; symbol: string }[];
  /** Where the memory's code is today. Lines count from 0. */
  location?: { uri: string; line: number };
}

/** Any file or folder of a workspace. It chooses the project. */
export interface Place {
  uri: string;
}

export interface Commands {
  recall(args: Place): { project: string; markdown: string };
  search(args: Place & { query: string; top?: number }): Memory[];
  list(args: Place & { fileOnly?: boolean; top?: number }): Memory[];
  show(args: Place & { ids: string[] }): { markdown: string; memories: Memory[] };
  remember(args: Place & { range?: Range; text?: string }): Memory;
  pin(args: Place & { id: string }): unknown;
  forget(args: Place & { id: string }): unknown;
  digest(args: Place): { summary: string };
  status(args: Place): { project: string; memories: number; version: string };
}

export type Arguments<Name extends keyof Commands> = Parameters<Commands[Name]>[0];
