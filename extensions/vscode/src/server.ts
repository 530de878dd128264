import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State, type Middleware } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import type { Arguments, Commands, Place } from "./protocol";
import { withoutLinks } from "./text";

/** Runs `claude-mem lsp`, one process for all the workspace's folders. */
export class Server {
  private client?: LanguageClient;
  private starting = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("claude-mem", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();

  /** Fires when memories change, and when the server starts or stops. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {
    context.subscriptions.push(this.log, this.changed);
  }

  get running(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Starts the server afresh. A failure is shown, not thrown. */
  restart(): Promise<void> {
    this.starting = this.starting.then(async () => {
      const binary = findBinary(this.context);
      try {
        await this.stop();
        await this.start(binary);
      } catch (error) {
        void this.explainFailure(binary, error as NodeJS.ErrnoException);
      }
    });
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  async call<Name extends keyof Commands>(
    name: Name,
    args: Arguments<Name>,
    token?: vscode.CancellationToken,
  ): Promise<ReturnType<Commands[Name]>> {
    await this.starting;
    if (!this.client?.isRunning()) {
      throw new Error('claude-mem is not running. Run "claude-mem: Restart the server" to see why.');
    }
    const params = { command: `claudeMem.${name}`, arguments: [args] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params, token)) as ReturnType<Commands[Name]>;
  }

  private async start(binary: string): Promise<void> {
    // Windows looks for programs in the working folder first, so that must not be a repository.
    const options = { cwd: homedir() };
    // Asking first gives one clear message where the client would give several and retry.
    const { stdout } = await promisify(execFile)(binary, ["lsp", "--help"], { ...options, timeout: 30_000 });
    if (!stdout.includes("--stdio")) throw new Error("it has no language server, so it may be another tool of this name");

    const client = new LanguageClient(
      "claudeMem",
      "claude-mem",
      { command: binary, args: ["lsp"], options },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { showsMemories: true },
        synchronize: { configurationSection: "claudeMem" },
        middleware: this.middleware,
        outputChannel: this.log,
      },
    );
    client.onNotification("claudeMem/changed", () => this.changed.fire());
    client.onDidChangeState(({ newState }) => {
      void vscode.commands.executeCommand("setContext", "claude-mem.running", newState === State.Running);
      this.changed.fire();
    });
    this.client = client;
    await client.start();
  }

  private async explainFailure(binary: string, error: NodeJS.ErrnoException): Promise<void> {
    this.log.error(error);
    const message =
      error.code === "ENOENT"
        ? `The program ${binary} was not found. Run "claude-mem install vscode", or set its path.`
        : `${binary} did not start: ${error.message}`;
    if (await vscode.window.showErrorMessage(withoutLinks(message), "Set the path")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "claudeMem.path");
    }
  }
}

/** The file being edited, if it is on disk. */
export function activeFile(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === "file" ? editor : undefined;
}

/** The workspace folder that the user is working in, or their file when no folder is open. */
export function currentPlace(): Place | undefined {
  // No editor is active while the focus is in the panel of memories.
  const editor = activeFile() ?? vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "file");
  const file = editor?.document.uri;
  const folder = (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0];
  const uri = folder?.uri ?? file;
  return uri && { uri: uri.toString() };
}
