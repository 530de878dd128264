import MarkdownIt from "markdown-it";
import * as vscode from "vscode";

const openCommand = "claude-mem.reader.open";
const copyCommand = "claude-mem.reader.copy";

/** Shows the server's Markdown in one panel beside the code. The page runs no script and loads nothing. */
export class Reader {
  private panel?: vscode.WebviewPanel;
  private markdown = "";
  private readonly renderer = new MarkdownIt({ html: false }).disable("image");

  constructor(context: vscode.ExtensionContext) {
    // A page cannot open a file by itself, so links to files go through a command. The
    // address travels in hex so that its percent signs survive the decoding of arguments.
    this.renderer.normalizeLink = (url) =>
      url.startsWith("file:") ? `command:${openCommand}?%22${Buffer.from(url).toString("hex")}%22` : url;
    context.subscriptions.push(
      vscode.commands.registerCommand(openCommand, (encoded: string) => this.open(encoded)),
      vscode.commands.registerCommand(copyCommand, () => this.copy()),
      { dispose: () => void this.panel?.dispose() },
    );
  }

  show(title: string, markdown: string): void {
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
    // A briefing's outer tags are for the model, so they are copied but not shown.
    this.panel.webview.html = page(this.renderer.render(markdown.replace(/^<\/?claude-mem\b[^>\n]*>$/gm, "")));
    this.panel.reveal(undefined, true);
  }

  private async open(encoded: string): Promise<void> {
    const uri = vscode.Uri.parse(Buffer.from(encoded, "hex").toString());
    // A file on another host is a network request, which a memory may not cause.
    if (uri.scheme !== "file" || uri.authority) return;
    await vscode.commands.executeCommand("vscode.open", uri, vscode.window.visibleTextEditors[0]?.viewColumn);
  }

  private async copy(): Promise<void> {
    await vscode.env.clipboard.writeText(this.markdown);
    vscode.window.setStatusBarMessage("$(check) Copied", 3000);
  }
}

function page(body: string): string {
  return `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { max-width: 50em; font-size: 14px; line-height: 1.55; overflow-wrap: anywhere; }
  nav { float: right; margin-left: 1em; font-size: 12px; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.15em; }
  li { margin: 0.4em 0; }
  hr { border: 0; border-top: 1px solid var(--vscode-panel-border); }
  main { margin-top: 1em; }
</style>
<main><nav><a href="command:${copyCommand}">Copy as Markdown</a></nav>${body}</main>`;
}
