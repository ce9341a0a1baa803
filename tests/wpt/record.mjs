// Runs web-platform-tests in Chromium, on the same site as loopglass, and updates chromium.txt and second-host.txt.
// Started by `cargo xtask wpt --chromium`, with the URLs on standard input. Its arguments are the static site's folder
// and then, for tests that run on the suite's own server, each HOST:PORT of that server.
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { launch, TYPES } from "../order/record.mjs";

const [site, ...hosts] = process.argv.slice(2);
const TABS = hosts.length ? 4 : 10; // On the static site most of a tab's time goes in waiting for tests that time out.
const LIMIT_MS = 70_000;
const PREFIX = "wpt-report ";
const SCORES = new URL("chromium.txt", import.meta.url);
const SECOND_HOST = new URL("second-host.txt", import.meta.url);

const readLines = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean);
const scores = new Map(readLines(SCORES).map((line) => [line.replace(/^\d+ \d+ /, ""), line]));
const secondHost = new Set(readLines(SECOND_HOST));
const urls = readLines(0);
const browser = await launch();

/**
 * A tab's proxy gets every request that is not for `hosts`. So the static site can be http://localhost, and nothing
 * else is in reach.
 */
async function startProxy(onRefusal) {
  const refuse = (connection) => (onRefusal(), connection.destroy());
  const proxy = createServer(async (request, response) => {
    if (hosts.length || !request.url.startsWith("http://localhost/")) return refuse(response);
    const { pathname } = new URL(request.url);
    const body = await readFile(join(site, pathname)).catch(() => null);
    const type = TYPES[extname(pathname)]?.split(";")[0] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": body ? type : "text/plain" }).end(body ?? "not found");
  });
  proxy.on("connect", (_, socket) => refuse(socket));
  await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
  return proxy;
}

/** The subtests that the page reports: none, if it never does. */
async function subtestsOf(page, url) {
  const predicate = (message) => message.text().startsWith(PREFIX);
  const report = page.waitForEvent("console", { predicate, timeout: LIMIT_MS });
  page.goto(`http://${hosts[0] ?? "localhost"}/${url}`).catch(() => {});
  return report.then(
    (message) => JSON.parse(message.text().slice(PREFIX.length))[2],
    () => [],
  );
}

function save() {
  const write = (file, keys, line) => writeFileSync(file, [...keys].sort().map(line).join(""));
  write(SCORES, scores.keys(), (url) => `${scores.get(url)}\n`);
  write(SECOND_HOST, secondHost, (url) => `${url}\n`);
}

async function runTab() {
  let wasRefused;
  const proxy = await startProxy(() => (wasRefused = true));
  // The first rule takes back Chromium's own exception for loopback.
  const bypass = ["<-loopback>", ...hosts].join(",");
  const open = () => browser.newPage({ proxy: { server: `http://127.0.0.1:${proxy.address().port}`, bypass } });
  let page = await open();
  for (let url; (url = urls.shift());) {
    wasRefused = false;
    const subtests = await subtestsOf(page, url);
    const passed = subtests.filter(([, status]) => status === 0).length;
    scores.set(url, `${passed} ${Math.max(subtests.length, 1)} ${url}`);
    if (hosts.length && wasRefused) secondHost.add(url);
    else secondHost.delete(url);
    save();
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
  await page.close();
  proxy.close();
}

await Promise.all(Array.from({ length: TABS }, runTab));
await browser.close();
