// Runs web-platform-tests in Chromium, on the same static site as loopglass, and updates chromium.txt.
// Started by `cargo xtask wpt --chromium`, with the site's folder as argument and the URLs on standard input.
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { launch, TYPES } from "../order/record.mjs";

const TABS = 10; // Most of a tab's time goes in waiting for tests that time out.
const LIMIT_MS = 70_000;
const PREFIX = "wpt-report ";
const RECORD = new URL("chromium.txt", import.meta.url);
const site = process.argv[2];

// As the browser's proxy it gets every request, and so the site can be http://localhost with nothing else in reach.
const proxy = createServer(async (request, response) => {
  if (!request.url.startsWith("http://localhost/")) return response.destroy();
  const { pathname } = new URL(request.url);
  const body = await readFile(join(site, pathname)).catch(() => null);
  const type = TYPES[extname(pathname)]?.split(";")[0] ?? "application/octet-stream";
  response.writeHead(body ? 200 : 404, { "content-type": body ? type : "text/plain" }).end(body ?? "not found");
});
await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
const browser = await launch();

const lines = readFileSync(RECORD, "utf8").split("\n").filter(Boolean);
const scores = new Map(
  lines.map((line) =>
    line
      .match(/^(\d+ \d+) (.*)/)
      .slice(1)
      .reverse(),
  ),
);
const urls = readFileSync(0, "utf8").split("\n");

/** The subtests that the page reports: none, if it never does. */
async function subtestsOf(page, url) {
  const predicate = (message) => message.text().startsWith(PREFIX);
  const report = page.waitForEvent("console", { predicate, timeout: LIMIT_MS });
  page.goto(`http://localhost/${url}`).catch(() => {});
  return report.then(
    (message) => JSON.parse(message.text().slice(PREFIX.length))[2],
    () => [],
  );
}

async function runTab() {
  const open = () => browser.newPage({ proxy: { server: `http://127.0.0.1:${proxy.address().port}` } });
  let page = await open();
  for (let url; (url = urls.shift());) {
    const subtests = await subtestsOf(page, url);
    const passed = subtests.filter(([, status]) => status === 0).length;
    scores.set(url, `${passed} ${Math.max(subtests.length, 1)}`);
    writeFileSync(
      RECORD,
      [...scores.keys()]
        .sort()
        .map((key) => `${scores.get(key)} ${key}\n`)
        .join(""),
    );
    // Leaving keeps a late second report from counting for the next file. A new tab is slow, so it is the last resort.
    const hasLeft = await page.goto("about:blank", { timeout: 5000 }).then(
      () => true,
      () => false,
    );
    if (!hasLeft || page.context().pages().length > 1) {
      await page.close();
      page = await open();
    }
  }
}

await Promise.all(Array.from({ length: TABS }, runTab));
await browser.close();
proxy.close();
