// Drops a file on the built page, and prints its timings for cmd/bench. Memory is read from Linux's /proc.
//
//   node bench.mjs CHROMIUM FILE
import { readFileSync } from "node:fs";
import { drop, launch, open } from "./browser.mjs";

const [executable, file] = process.argv.slice(2);

function megabytes(pid, table, field) {
  try {
    return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/${table}`, "utf8"))[1]) * 1024) / 1e6;
  } catch {
    return 0; // The process has ended, or this is another system.
  }
}

/** Resolves with the milliseconds from the drop to the cards, and the longest between two frames. */
function watchFrames() {
  globalThis.timed = new Promise((resolve) => {
    document.addEventListener("drop", () => {
      const start = performance.now();
      let [last, stall] = [start, 0];
      const frame = (wasShown) => {
        [last, stall] = [performance.now(), Math.max(stall, performance.now() - last)];
        const isShown = document.body.dataset.screen !== "reading";
        return wasShown ? resolve({ digest: last - start, stall }) : requestAnimationFrame(() => frame(isShown));
      };
      frame(false);
    });
  });
}

/** Resolves with the milliseconds from a change of the query to its cards. */
async function timeQuery(text) {
  const start = performance.now();
  const drawn = new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById("status"), { childList: true }));
  Object.assign(document.getElementById("search"), { value: text }).dispatchEvent(new Event("input"));
  await drawn;
  return performance.now() - start;
}

const browser = await launch(executable);
try {
  const [context, system] = [await browser.newContext(), await browser.newBrowserCDPSession()];
  const processes = async () => (await system.send("SystemInfo.getProcessInfo")).processInfo;
  const weightOf = (all) => all.reduce((sum, { id }) => sum + megabytes(id, "smaps_rollup", "Pss"), 0);
  const blank = await context.newPage();
  const blankMB = weightOf(await processes());
  await blank.close();
  const page = await open(context, new URL("dist/index.html", import.meta.url).href);
  const processInfo = await processes();
  let browserMB = 0;
  const weigh = () => (browserMB = Math.max(browserMB, weightOf(processInfo)));
  const weighing = setInterval(weigh, 1000).unref();
  await page.evaluate(watchFrames);
  await drop(page, file);
  const times = await page.evaluate(() => globalThis.timed);
  await page.evaluate(timeQuery, "index"); // This one waits for the index to be built.
  let query = 0;
  for (const text of ["never retry", "why did we decide to share it", "高并发", "de"]) {
    query = Math.max(query, await page.evaluate(timeQuery, text));
  }
  clearInterval(weighing);
  weigh();
  const tabMB = Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => megabytes(id, "status", "VmHWM")));
  console.log(JSON.stringify({ ...times, query, tabMB, browserMB, blankMB, headline: await page.locator("#headline").textContent() }));
} finally {
  await browser.close();
}
