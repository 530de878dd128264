import * as vscode from "vscode";
import { briefingHtml, memoriesHtml } from "./markdown";

const openCommand = "claude-mem.reader.open";
const copyCommand = "claude-mem.reader.copy";

/** Shows the server's Markdown in one panel beside the code. The page runs no script and loads nothing. */
export class Reader {
  private panel?: vscode.WebviewPanel;
  private markdown = "";

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      vscode.commands.registerCommand(openCommand, (encoded: string) => this.open(encoded)),
      vscode.commands.registerCommand(copyCommand, () => this.copy()),
      { dispose: () => void this.panel?.dispose() },
    );
  }

  showMemories(markdown: string): void {
    // A page cannot open a file by itself, so links go through a command. The address
    // travels in hex so that its percent signs survive the decoding of arguments.
    const linkTo = (file: string) => `command:${openCommand}?%22${Buffer.from(file).toString("hex")}%22`;
    this.show("Memories", markdown, memoriesHtml(markdown, linkTo));
  }

  showBriefing(project: string, markdown: string): void {
    this.show(`Recall: ${project}`, markdown, briefingHtml(markdown));
  }

  private show(title: string, markdown: string, html: string): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(
        "claude-mem.reader",
        title,
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { enableCommandUris: [openCommand, copyCommand], enableFindWidget: true, localResourceRoots: [] },
      );
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.markdown = markdown;
    this.panel.title = title;
    this.panel.webview.html = page(html);
    this.panel.reveal(undefined, true);
  }

  private async open(encoded: string): Promise<void> {
    const uri = vscode.Uri.parse(Buffer.from(encoded, "hex").toString());
    // A file on another host is a network request, which a memory may not cause.
    if (uri.scheme !== "file" || uri.authority) return;
    await openBesideReader(uri.with({ fragment: "" }), Math.max(Number(/^L(\d+)$/.exec(uri.fragment)?.[1] ?? 1) - 1, 0));
  }

  private async copy(): Promise<void> {
    await vscode.env.clipboard.writeText(this.markdown);
    vscode.window.setStatusBarMessage("$(check) Copied", 3000);
  }
}

/** Opens a file at a line, counted from 0, where code is shown, so that it does not cover the panel. */
export async function openBesideReader(uri: vscode.Uri, line: number): Promise<void> {
  await vscode.window.showTextDocument(uri, {
    selection: new vscode.Range(line, 0, line, 0),
    viewColumn: vscode.window.visibleTextEditors[0]?.viewColumn,
  });
}

function page(body: string): string {
  return `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { max-width: 50em; font-size: 14px; line-height: 1.55; overflow-wrap: anywhere; }
  nav { text-align: right; font-size: 12px; }
  a { text-decoration: none; }
  small { display: block; color: var(--vscode-descriptionForeground); }
  ul { padding-left: 1.2em; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.15em; }
  li { margin: 0.4em 0; }
  hr { border: 0; border-top: 1px solid var(--vscode-panel-border); }
  main { margin-top: 0.5em; }
  p { margin: 0.5em 0; }
</style>
<main><nav><a href="command:${copyCommand}">Copy as Markdown</a></nav>${body}</main>`;
}
