// Opens the page in Chromium, for the tests and the benchmark.
import { chromium } from "playwright-core";

/** Chromium's own services are kept quiet, so that any traffic would be the page's. */
export function launch(executablePath) {
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

export async function open(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await page.waitForSelector("body.ready", { timeout: 60_000 });
  return page;
}

/** Drags files from the disk onto the page, as the system does. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await session.detach();
}
