import * as vscode from "vscode";
import { currentPlace, type Server } from "./server";

/** Makes the status item, which counts the project's memories and opens the search. */
export function createStatusItem(server: Server, onDidChange: vscode.Event<void>): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("claude-mem.status", vscode.StatusBarAlignment.Right);
  item.name = "claude-mem";
  let latest = 0;

  async function update(): Promise<void> {
    const place = currentPlace();
    const turn = ++latest;
    if (!place) return item.hide();
    const look = await server.call("status", place).then(
      ({ project, memories, version }) => ({
        text: `$(bookmark) ${memories} ${memories === 1 ? "memory" : "memories"}`,
        tooltip: `Search the memories of ${project} (claude-mem ${version})`,
        command: "claude-mem.search",
      }),
      (error: Error) => ({ text: "$(warning) claude-mem", tooltip: error.message, command: "claude-mem.restart" }),
    );
    if (turn === latest) Object.assign(item, look).show();
  }

  void update();
  return vscode.Disposable.from(item, onDidChange(update));
}
