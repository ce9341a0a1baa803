// Opens a page in 50 tabs of loopglass and of Chromium, and compares the proportional set size of all their processes.
// Usage: node bench/tabs.mjs BINARY PAGE...
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TABS = 50;
const SETTLE_MS = 10_000;
const [binary, ...pages] = process.argv.slice(2);

/** Of all processes below this one, in MB. */
function descendantsMemory() {
  const table = execFileSync("ps", ["-eo", "pid=,ppid=,comm="], { encoding: "utf8" }).trim().split("\n");
  const rows = table.map((row) => row.trim().split(/\s+/)).filter(([, , name]) => name !== "ps");
  const family = new Set([String(process.pid)]);
  for (const parent of family) for (const [pid, ppid] of rows) if (ppid === parent) family.add(pid);
  const pids = [...family].slice(1);
  const kilobytes = pids.map((pid) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0),
  );
  return { processes: pids.length, megabytes: kilobytes.reduce((sum, size) => sum + size) / 1000 };
}

/** @param {string} page */
async function inLoopglass(page) {
  // A script in one more tab keeps the others open.
  const targets = [...Array(TABS).fill(page), "-"];
  const run = spawn(binary, ["run", ...targets, "--clock", "real"], { stdio: ["pipe", "ignore", "inherit"] });
  run.stdin.end(`setTimeout(() => {}, ${SETTLE_MS + 2000})`);
  await sleep(SETTLE_MS);
  const memory = descendantsMemory();
  const [code] = await once(run, "exit");
  if (code !== 0) throw new Error(`loopglass exited with ${code}`);
  return memory;
}

/** @param {string} page */
async function inChromium(page) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const context = await browser.newContext({ viewport: { width: 800, height: 600 } });
  await context.route("**", (route) =>
    route.fulfill({ path: join(dirname(page), new URL(route.request().url()).pathname) }).catch(() => route.abort()),
  );
  for (let tab = 0; tab < TABS; tab++) await (await context.newPage()).goto(`http://localhost/${basename(page)}`);
  await sleep(SETTLE_MS);
  const memory = descendantsMemory();
  await browser.close();
  return memory;
}

console.log("| page | loopglass | Chromium | share |\n| --- | ---: | ---: | ---: |");
for (const page of pages) {
  const [ours, theirs] = [await inLoopglass(page), await inChromium(page)];
  const cells = [ours, theirs].map(
    ({ megabytes, processes }) => `${megabytes.toFixed(0)} MB in ${processes} processes`,
  );
  console.log(
    `| ${basename(page)} | ${cells.join(" | ")} | ${((100 * ours.megabytes) / theirs.megabytes).toFixed(1)}% |`,
  );
}
