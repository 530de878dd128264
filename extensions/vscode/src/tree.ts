import * as vscode from "vscode";
import type { Memory, Place } from "./protocol";
import { activeFile, currentPlace, type Server } from "./server";
import { describe, headingOf, iconOf, labelOf } from "./text";

/** A memory, with the place that chooses its project. */
export interface Entry {
  place: Place;
  memory: Memory;
}

interface Group {
  id: string;
  label: string;
  children: Entry[];
}

/** The Memories view: those of the current file, then the project's by kind. */
export class Tree implements vscode.TreeDataProvider<Group | Entry> {
  /** Each folder's memories, kept so that a change of editor asks only for the file's. */
  private readonly listed = new Map<string, Promise<Memory[]>>();

  constructor(
    private readonly server: Server,
    readonly onDidChangeTreeData: vscode.Event<void>,
  ) {
    server.onDidChange(() => this.listed.clear());
  }

  async getChildren(node?: Group | Entry): Promise<(Group | Entry)[]> {
    if (node) return "children" in node ? node.children : [];
    const place = currentPlace();
    if (!place || !this.server.running) return [];

    const file = activeFile()?.document.uri.toString();
    const [ofProject, ofFile] = await Promise.all([
      this.ofProject(place),
      file ? this.server.call("list", { uri: file, fileOnly: true }) : [],
    ]);
    const group = (id: string, label: string, memories: Memory[]): Group => ({
      id,
      label,
      children: memories.map((memory) => ({ place, memory })),
    });
    const kinds = [...new Set(ofProject.map((memory) => memory.kind))].sort();
    return [
      group("file", "This file", ofFile),
      ...kinds.map((kind) => group(kind, headingOf(kind), ofProject.filter((memory) => memory.kind === kind))),
    ].filter(({ children }) => children.length > 0);
  }

  getTreeItem(node: Group | Entry): vscode.TreeItem {
    if ("children" in node) {
      const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
      const isFile = node.id === "file";
      return {
        id: node.id,
        label: node.label,
        description: String(node.children.length),
        iconPath: isFile ? new vscode.ThemeIcon("file-code") : iconOf(node.id),
        collapsibleState: isFile ? Expanded : Collapsed,
      };
    }
    const { memory } = node;
    return {
      label: labelOf(memory),
      tooltip: [memory.text, memory.reason, describe(memory)].filter(Boolean).join("\n\n"),
      iconPath: memory.pinned ? new vscode.ThemeIcon("pinned") : iconOf(memory.kind),
      contextValue: "memory",
      command: { command: "claude-mem.reveal", title: "Show", arguments: [node] },
    };
  }

  private ofProject(place: Place): Promise<Memory[]> {
    const memories = this.listed.get(place.uri) ?? this.server.call("list", place);
    this.listed.set(place.uri, memories);
    memories.catch(() => this.listed.delete(place.uri));
    return memories;
  }
}
