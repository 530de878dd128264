import * as vscode from "vscode";
import type { Arguments, Place } from "./protocol";
import { openBesideReader, type Reader } from "./reader";
import { pickMemory } from "./search";
import { activeFile, currentPlace, type Server } from "./server";
import { oneLine, withoutLinks } from "./text";
import type { Entry } from "./tree";

/** What the user can ask for, from the palette, the view, a lens or a code action. */
export class Commands {
  constructor(
    private readonly server: Server,
    private readonly reader: Reader,
  ) {}

  async recall(): Promise<void> {
    const { project, markdown } = await this.server.call("recall", requirePlace());
    this.reader.showBriefing(project, markdown);
  }

  async search(): Promise<void> {
    const place = requirePlace();
    const memory = await pickMemory(this.server, place);
    if (memory) await this.reveal({ place, memory });
  }

  /** Goes to a memory's code, where it has any, and shows the memory beside it. */
  async reveal({ place, memory }: Entry): Promise<void> {
    // The code may have moved since the memory was listed.
    const { markdown, memories } = await this.server.call("show", { ...place, ids: [memory.id] });
    const location = memories[0]?.location;
    if (location) await openBesideReader(vscode.Uri.parse(location.uri), location.line);
    this.reader.showMemories(markdown);
  }

  async show(args: Arguments<"show">): Promise<void> {
    const { markdown } = await this.server.call("show", args);
    this.reader.showMemories(markdown);
  }

  async rememberSelection(): Promise<void> {
    const editor = activeFile();
    if (!editor) return this.remember(requirePlace());
    const { document, selection } = editor;
    const plain = ({ line, character }: vscode.Position) => ({ line, character });
    const range = { start: plain(selection.start), end: plain(selection.end) };
    // Selected prose is likely to be the memory itself; selected code is what it is about.
    const isProse = ["markdown", "plaintext"].includes(document.languageId);
    return this.remember({ uri: document.uri.toString(), range }, isProse ? oneLine(document.getText(selection)) : "");
  }

  async remember(args: Arguments<"remember">, suggestion = ""): Promise<void> {
    const text =
      args.text ||
      (await vscode.window.showInputBox({
        title: "Remember",
        prompt: "Say what was decided or learned, and why.",
        value: suggestion,
        ignoreFocusOut: true,
      }));
    if (!text?.trim()) return;
    const { kind } = await this.server.call("remember", { ...args, text });
    vscode.window.setStatusBarMessage(`$(check) Remembered (${kind})`, 5000);
  }

  async digest(): Promise<void> {
    const place = requirePlace();
    const { summary } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Digesting conversations", cancellable: true },
      (_, token) => this.server.call("digest", place, token),
    );
    void vscode.window.showInformationMessage(withoutLinks(summary));
  }

  async edit({ memory }: Entry): Promise<void> {
    await vscode.window.showTextDocument(vscode.Uri.file(memory.path));
  }

  async pin({ place, memory }: Entry): Promise<void> {
    await this.server.call("pin", { ...place, id: memory.id });
  }

  async forget({ uri, id }: Arguments<"forget">): Promise<void> {
    const { memories } = await this.server.call("show", { uri, ids: [id] });
    const options = { modal: true, detail: memories[0]?.text };
    if (await vscode.window.showWarningMessage("Forget this memory for good?", options, "Forget")) {
      await this.server.call("forget", { uri, id });
    }
  }
}

function requirePlace(): Place {
  const place = currentPlace();
  if (!place) throw new Error("Open a folder first: memories belong to a project.");
  return place;
}
