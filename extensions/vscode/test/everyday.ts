// Uses the extension on the example, from an empty store, and leaves screenshots in the working folder.
// vscode_test.go gives the browser's path, VS Code's address and its settings file.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { chromium, errors } from "playwright-core";

const [executablePath, address = "", settingsFile = ""] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
page.setDefaultTimeout(120_000);

const input = page.locator(".quick-input-box input");
const results = page.locator(".quick-input-list .monaco-list-row");
const lenses = page.locator(".codelens-decoration a");
const hovers = page.locator(".monaco-editor .monaco-hover:visible");
const reader = page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("main");
const status = page.locator('[id="claude-mem.claude-mem.claude-mem.status"]');

const screenshot = (name: string) => page.screenshot({ path: `${name}.png`, animations: "disabled" });
const word = (name: string) => page.locator(".view-line", { hasText: `func ${name}` }).getByText(name);

/** Repeats a gesture that VS Code drops when it is still starting, or when something takes the focus. */
async function insist<Result>(gesture: (soon: { timeout: number }) => Promise<Result>): Promise<Result> {
  for (let timeout = 5000; ; timeout *= 2) {
    try {
      return await gesture({ timeout });
    } catch (error) {
      if (!(error instanceof errors.TimeoutError) || timeout > 60_000) throw error;
      await page.keyboard.press("Escape");
    }
  }
}

function run(command: string): Promise<void> {
  return insist(async (soon) => {
    await page.keyboard.press("F1");
    await input.fill(`>${command}`, soon);
    await results.filter({ hasText: command }).first().click(soon);
  });
}

function hover(name: string, expected: string): Promise<string> {
  return insist(async (soon) => {
    await page.mouse.move(0, 0);
    await word(name).hover(soon);
    return hovers.filter({ hasText: expected }).innerText(soon);
  });
}

/** Takes the picture for the manual: a lens, its function and the hover, at twice the size. */
async function takePicture(name: string): Promise<void> {
  const [lens, box] = [await lenses.last().boundingBox(), await hovers.boundingBox()];
  assert.ok(lens && box);
  const [x, y] = [lens.x - 56, lens.y - 22];
  const clip = { x, y, width: box.x + box.width + 2 - x, height: box.y + box.height + 6 - y, scale: 2 };
  const { data } = await (await page.context().newCDPSession(page)).send("Page.captureScreenshot", { clip });
  writeFileSync(name, data, "base64");
}

async function closeReader(): Promise<void> {
  await page.getByRole("tab", { name: /^(Memories|Recall)/ }).click({ button: "middle" });
  await page.locator("iframe.webview").waitFor({ state: "detached" });
}

function configure(settings: object): void {
  writeFileSync(settingsFile, JSON.stringify(settings));
}

async function digestAndHover(): Promise<void> {
  await page.getByRole("treeitem", { name: "payment.go" }).click();
  await status.filter({ hasText: "0 memories" }).waitFor();
  await run("Digest new conversations now");
  await lenses.filter({ hasText: "decision" }).first().waitFor();
  await status.filter({ hasText: /[1-9]\d* memories/ }).waitFor();
  await run("Clear All Notifications");

  assert.match(await hover("ChargeCard", "idempotency key"), /2026-04-21/);
  await screenshot("hover");
  await takePicture("manual.png");
  await page.keyboard.press("Escape");
}

async function clickLens(): Promise<void> {
  await lenses.filter({ hasText: "decision" }).last().click();
  await reader.filter({ hasText: "declined card" }).waitFor();
  await screenshot("lens");
  await reader.getByRole("link", { name: "memory", exact: true }).first().click();
  await page.getByRole("tab", { name: /\.md/ }).waitFor();
  await closeReader();
}

async function recall(): Promise<void> {
  await run("Recall memories for this project");
  await reader.filter({ hasText: "10 connections" }).waitFor();
  await screenshot("recall");
}

async function search(): Promise<void> {
  await run("Search memories");
  await page.getByPlaceholder("Search this project's memories").pressSequentially("折扣");
  await results.filter({ hasText: "OpenPool" }).first().waitFor({ state: "detached" });
  await results.first().filter({ hasText: "ApplyDiscount" }).waitFor();
  await screenshot("search");
  await page.keyboard.press("Enter");
  await reader.filter({ hasText: "float64" }).waitFor();
  await word("ApplyDiscount").waitFor();
  await closeReader();
}

async function remember(): Promise<void> {
  const text = "Receipts show <b>no</b> currency sign $(bug) ![x](x.png), because the printer has none.";
  await lenses.first().waitFor();
  const before = await lenses.count();
  await word("FormatPrice").dblclick();
  await run("Remember something about the selection");
  await page.locator(".quick-input-title", { hasText: "Remember" }).waitFor();
  await input.fill(text);
  await page.keyboard.press("Enter");
  await lenses.nth(before).waitFor();
  assert.ok((await hover("FormatPrice", "currency sign")).includes("<b>no</b> currency sign $(bug) ![x](x.png)"));
  await page.keyboard.press("Escape");

  await run("Recall memories for this project");
  await reader.filter({ hasText: "currency sign $(bug) ![x](x.png)" }).waitFor();
  assert.equal(await reader.locator("b, img").count(), 0);
  await closeReader();
}

async function forgetInView(): Promise<void> {
  await page.getByRole("button", { name: "Memories Section" }).click();
  const item = page.getByRole("treeitem", { name: "currency sign" }).first();
  await item.hover();
  await screenshot("view");
  await item.getByRole("button", { name: "Forget" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await item.waitFor({ state: "detached" });
}

async function changeSettings(): Promise<void> {
  await lenses.first().waitFor();
  configure({ "claudeMem.lenses": false });
  await lenses.first().waitFor({ state: "detached" });

  configure({ "claudeMem.path": "/absent/claude-mem" });
  await page.locator(".notification-toast", { hasText: "/absent/claude-mem was not found" }).waitFor();
  await screenshot("missing");
}

try {
  await page.goto(address);
  for (const step of [digestAndHover, clickLens, recall, search, remember, forgetInView, changeSettings]) {
    console.log(`${step.name}, at ${Math.round(process.uptime())} s`);
    await step();
  }
} catch (error) {
  await screenshot("failure");
  throw error;
} finally {
  await browser.close();
}
