// Uses the page as a person does. page_test.go runs one scene at a time, and checks what is downloaded.
//
//   node page.mjs SCENE CHROMIUM URL OUTPUT_FOLDER [FILE...]
import assert from "node:assert/strict";
import { join } from "node:path";
import { drop, launch, open } from "../browser.mjs";

const [scene, executable, url, output, ...files] = process.argv.slice(2);

const browser = await launch(executable);
const context = await browser.newContext({ viewport: { width: 1180, height: 820 }, timezoneId: "UTC", permissions: ["clipboard-read", "clipboard-write"] });
const requests = [];
const errors = [];
context.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
context.on("weberror", (error) => errors.push(error.error().message));
context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
const page = await open(context, url);

const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const card = (hasText) => page.locator(".card", { hasText });
const results = () => page.locator("#results").waitFor();
const settled = () => page.waitForSelector("body:not(.busy)");
const shown = async () => (await settled()) && page.locator(".card").evaluateAll((cards) => cards.map((c) => c.dataset.id));
const focused = () => page.evaluate(() => document.activeElement.textContent);

async function download() {
  const [file] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
  await file.saveAs(join(output, file.suggestedFilename()));
}

async function photograph(name) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(output, `${name}-${colorScheme}.png`) });
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} scrolls sideways`);
}

const scenes = {
  /** Prints the ids that each query finds. */
  async digest() {
    await button("Try a sample").click();
    await results();
    await drop(page, ...files);
    await page.getByText("is in the download").waitFor();
    const found = {};
    for (const query of ["never retry", "高并发", "why did we decide to keep it"]) {
      await page.keyboard.press("/");
      await page.keyboard.type(query);
      found[query] = await shown();
      await page.keyboard.press("Tab");
    }
    await download();
    console.log(JSON.stringify(found));
  },

  async curate() {
    await button("Try a sample").click();
    await results();
    const all = await shown();
    for (const [group, name] of [["Kind", /Pitfall/], ["Conversation", /Checkout/], ["Timeline", /^Mar 2026/]]) {
      await page.getByRole("radiogroup", { name: group }).getByRole("radio", { name }).check();
      const some = await shown();
      assert.ok(some.length < all.length && (await card("only one connection").count()) === 1, group);
      await button("Clear filters").click();
      assert.deepEqual(await shown(), all);
    }

    await button("Keep", card("request bodies")).press("Enter");
    await button("✓ Kept").waitFor();
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "Edit");
    await button("Drop", card("job queue")).press("Enter");
    await button("Undo").waitFor();
    assert.equal(await focused(), "Undo");

    await button("Edit", card("integer cents")).press("Enter");
    await page.keyboard.press("Control+a");
    await page.keyboard.type("Prices are whole cents.");
    await button("Save").press("Enter");
    await card("edited").waitFor();

    await button("web", card("request bodies")).press("Enter");
    await page.keyboard.type("../shop\n");
    await page.locator("#assign-error").waitFor();
    await page.getByLabel("Project name").fill("shop");
    await page.keyboard.press("Enter");
    await button("shop", card("request bodies")).waitFor();

    await button("Copy briefing").click();
    await page.getByText("Copied:").waitFor();
    const briefing = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(briefing, /Prices are whole cents/);
    assert.doesNotMatch(briefing, /job queue/);
    await page.keyboard.press("Escape");
    await download();
  },

  async cancel() {
    await drop(page, ...files);
    await page.getByText(/\d+ conversations, \d+ memories/).waitFor();
    assert.ok(await page.locator("#progress").evaluate((bar) => bar.value > 0 && bar.value < 1));
    await button("Cancel").click();
    await page.getByText("Cancelled.").waitFor();
    console.log(await page.locator("#headline").textContent());
  },

  /** Takes a foreign file, a cut zip, and a chat that is full of markup. */
  async badInput() {
    await drop(page, files[0], files[1]);
    await page.locator("#problems").waitFor();
    console.log(await page.locator("#problem-list").innerText());
    await photograph("problems");
    await page.locator("#files").setInputFiles(files[2]);
    await results();
    await page.getByText("Evidence").click();
    assert.match(await page.locator(".statement").innerText(), /<img src=/);
    assert.match(await page.locator("#chats").innerText(), /<b>Markup<\/b>/);
    assert.equal(await page.locator("main :is(img, b, a, script)").count(), 0);
  },

  /** Even code that ran in the page or its worker could not reach the page's own server. */
  async policy() {
    for (const place of [page, page.workers()[0]]) {
      assert.equal(await place.evaluate((own) => fetch(own).then(() => "sent", () => "refused"), url), "refused");
    }
    assert.ok(errors.some((error) => error.includes("Content Security Policy")));
    await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
    errors.length = 0;
  },

  async screenshots() {
    await photograph("start");
    await button("Try a sample").click();
    await results();
    await photograph("results");
    await page.getByLabel("Search the memories").fill("job queue");
    await settled();
    await page.getByText("Evidence").first().click();
    await photograph("search");
    await button("Clear filters").click();
    await settled();
    await button("Edit").first().click();
    await button("Drop").first().click();
    await button("Undo").waitFor();
    await photograph("edit");
    for (const [name, label] of [["assign", "Assign…"], ["briefing", "Copy briefing"]]) {
      await button(label).click();
      await page.locator("dialog[open]").waitFor();
      await photograph(name);
      await page.keyboard.press("Escape");
    }
    await button("Cancel").click();
    await page.setViewportSize({ width: 375, height: 820 });
    await photograph("phone");
  },
};

try {
  await scenes[scene]();
  assert.deepEqual(errors, []);
  assert.deepEqual(requests, [url], "only the page itself may be requested");
} finally {
  await browser.close();
}
