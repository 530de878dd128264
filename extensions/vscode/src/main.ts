import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { Commands } from "./commands";
import type { Arguments } from "./protocol";
import { Reader } from "./reader";
import { Server } from "./server";
import { createStatusItem } from "./status";
import { withoutLinks } from "./text";
import { Tree, type Entry } from "./tree";

let server: Server;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context, {
    // Lenses and code actions name the server's commands. Three of them need the user.
    executeCommand(command, args, next) {
      switch (command) {
        case "claudeMem.show":
          return report(commands.show(args[0] as Arguments<"show">));
        case "claudeMem.remember":
          return report(commands.remember(args[0] as Arguments<"remember">));
        case "claudeMem.forget":
          return report(commands.forget(args[0] as Arguments<"forget">));
        default:
          return next(command, args) as unknown;
      }
    },
  });
  const commands = new Commands(server, new Reader(context));
  void server.restart();

  const handlers: Record<string, (entry: Entry) => Promise<void>> = {
    recall: () => commands.recall(),
    search: () => commands.search(),
    remember: () => commands.rememberSelection(),
    digest: () => commands.digest(),
    restart: () => server.restart(),
    reveal: (entry) => commands.reveal(entry),
    edit: (entry) => commands.edit(entry),
    pin: (entry) => commands.pin(entry),
    forget: ({ place, memory }) => commands.forget({ ...place, id: memory.id }),
  };
  const outdated = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, run]) =>
      vscode.commands.registerCommand(`claude-mem.${name}`, (entry: Entry) => report(run(entry))),
    ),
    outdated,
    server.onDidChange(() => outdated.fire()),
    vscode.window.onDidChangeActiveTextEditor(() => outdated.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => outdated.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("claudeMem.path")) void server.restart();
    }),
    vscode.window.registerTreeDataProvider("claude-mem.memories", new Tree(server, outdated.event)),
    createStatusItem(server, outdated.event),
  );
}

export function deactivate(): Promise<void> {
  return server.stop();
}

/** Shows why a command failed, unless the user cancelled it. */
async function report(work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) return;
    void vscode.window.showErrorMessage(withoutLinks((error as Error).message));
  }
}
