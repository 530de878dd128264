import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";

/** Chooses the program to run, in the order that the claudeMem.path setting describes. */
export function findBinary(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration("claudeMem").get("path", "").trim();
  if (setting) return setting.replace(/^~(?=[/\\])/, homedir());

  const record = context.asAbsolutePath("binary-path.txt");
  const installer = existsSync(record) ? readFileSync(record, "utf8").trim() : "";
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "claude-mem.exe" : "claude-mem");
  return [installer, bundled].find((path) => existsSync(path)) ?? "claude-mem";
}
