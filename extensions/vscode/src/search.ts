import * as vscode from "vscode";
import type { Memory, Place } from "./protocol";
import type { Server } from "./server";
import { describe, iconOf, labelOf, withoutIcons } from "./text";

const typingPauseMs = 80;
const shownResults = 50;

interface Item extends vscode.QuickPickItem {
  memory?: Memory;
}

/** Searches as the user types, and gives the memory chosen. */
export function pickMemory(server: Server, place: Place): Promise<Memory | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  pick.placeholder = "Search this project's memories";
  // The server's order is the ranking. VS Code honours this field, though its types leave it out.
  Object.assign(pick, { sortByLabel: false });

  let timer: NodeJS.Timeout | undefined;
  let request = new vscode.CancellationTokenSource();
  // Enter before the results have come means the best of them, and not of the ones before.
  let onResults: ((items: Item[]) => void) | undefined;

  async function update(query: string, token: vscode.CancellationToken): Promise<void> {
    const items = await find(server, place, query, token);
    if (token.isCancellationRequested) return;
    pick.items = items;
    pick.busy = false;
    onResults?.(items);
  }

  function cancel(): void {
    clearTimeout(timer);
    request.cancel();
  }

  function schedule(query: string): void {
    cancel();
    onResults = undefined;
    request = new vscode.CancellationTokenSource();
    pick.busy = true;
    timer = setTimeout(() => void update(query.trim(), request.token), typingPauseMs);
  }

  return new Promise((resolve) => {
    function choose([item]: readonly Item[]): void {
      if (!item?.memory) return;
      resolve(item.memory);
      pick.hide();
    }

    pick.onDidChangeValue(schedule);
    pick.onDidAccept(() => {
      if (pick.busy) onResults = choose;
      else choose(pick.selectedItems);
    });
    pick.onDidHide(() => {
      cancel();
      pick.dispose();
      resolve(undefined);
    });
    schedule("");
    pick.show();
  });
}

async function find(server: Server, place: Place, query: string, token: vscode.CancellationToken): Promise<Item[]> {
  try {
    const memories = query
      ? await server.call("search", { ...place, query, top: shownResults }, token)
      : await server.call("list", { ...place, top: shownResults }, token);
    if (memories.length > 0) return memories.map(itemOf);
    return [{ label: query ? "No memory matches." : "No memories yet. Digest conversations first.", alwaysShow: true }];
  } catch (error) {
    return [{ label: `$(error) ${withoutIcons((error as Error).message)}`, alwaysShow: true }];
  }
}

function itemOf(memory: Memory): Item {
  return {
    memory,
    label: withoutIcons(labelOf(memory)),
    detail: withoutIcons(describe(memory)),
    iconPath: iconOf(memory.kind),
    alwaysShow: true,
  };
}
