// Times the served site in Chromium: node benchmarks/site.mjs [URL]. Start `make serve` first.
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";

const { chromium } = createRequire(new URL("../web/", import.meta.url))("@playwright/test");
const url = process.argv[2] ?? "http://localhost:4173/";
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1]);

/** In the page: when its first figure shows, when that is live, and how long each key takes to redraw it. */
function watch() {
  const times = { redraws: [] };
  Object.assign(window, { times });
  addEventListener("keydown", (event) => Object.assign(times, { key: event.timeStamp }), true);
  new MutationObserver(() => {
    if (document.querySelector(".canvas svg")) times.shown ??= performance.now();
    if (document.querySelector("[data-live=true]")) times.live ??= performance.now();
    const svg = document.querySelector(".canvas svg");
    if (times.key && svg !== times.svg) times.redraws.push(performance.now() - times.key);
    times.svg = svg;
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

const browser = await chromium.launch({ executablePath });
const runs = [];
const fetched = new Set();
for (let run = 0; run < 3; run++) {
  const page = await browser.newPage(); // with an empty cache
  page.on("request", (request) => request.url().startsWith("http") && fetched.add(request.url()));
  await page.addInitScript(watch);
  await page.goto(url);
  await page.waitForSelector("summary");
  await page.locator(".cm-line").first().click();
  await page.keyboard.type(" And soon?", { delay: 300 });
  runs.push(await page.evaluate(() => ({ ...window.times, svg: null })));
  await page.close();
}
await browser.close();

let bytes = 0;
for (const address of fetched) bytes += gzipSync(await (await fetch(address)).arrayBuffer()).length;
console.log(`Figure shown: ${median(runs.map((run) => run.shown))} ms`);
console.log(`Figure live: ${median(runs.map((run) => run.live))} ms`);
console.log(`From a key to its figure: ${median(runs.flatMap((run) => run.redraws))} ms`);
console.log(`Fetched, compressed: ${(bytes / 1e6).toFixed(1)} MB`);
