// Each panel, the controls and an exported file, as a user drives them.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, assertAccessible, folder, launch, open, serve, stepTo, texts } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const PAGE = `<p id="out">before</p>
<script>
function inner() { console.log("sync"); }
async function outer() {
  inner();
  await fetch("data.txt");
  console.log("fetched");
}
outer();
setTimeout(() => console.log("timer"), 200);
scheduler.postTask(() => console.log("urgent"), { priority: "user-blocking" });
postMessage("");
addEventListener("message", () => console.log("message"), { once: true });
queueMicrotask(() => console.log("microtask"));
requestAnimationFrame(() => { out.textContent = "after"; });
new Worker("worker.js").onmessage = () => {};
const end = Date.now() + 60; while (Date.now() < end);
</script>`;
const FILES = { "index.html": PAGE, "data.txt": "", "worker.js": "function work() { postMessage(1); }\nwork();" };

function exported(t, files, ...args) {
  const cwd = folder(t, files);
  execFileSync(BINARY, ["view", ...args, "--out", "out.html"], { cwd });
  return pathToFileURL(join(cwd, "out.html")).href;
}

test("an exported file shows every panel, offline", async (t) => {
  const page = await open(t, browser, exported(t, FILES, "index.html"), { offline: true });
  await stepTo(page, /prints sync/);
  assert.deepEqual(await texts(page, "stack", ".title"), ["inner", "outer", "index.html"]);
  assert.deepEqual(await texts(page, "stack", ".aside"), ["line 3", "line 5", "line 9"]);
  assert.deepEqual(await texts(page, "source", ".current"), [PAGE.split("\n")[2]]);
  assert.deepEqual(await texts(page, "page", "[data-tag=p]"), ["before"]);

  await stepTo(page, /A frame is due, but/);
  const pending = await texts(page, "pending", ".title");
  for (const title of ["rest of outer", "200 ms timer", "message listener"]) assert.ok(pending.includes(title), title);
  assert.match((await texts(page, "pending", ".card")).join(), /200 ms timer.*in 1\d\d ms/);
  assert.deepEqual(await texts(page, "microtasks", ".code"), ['console.log("microtask")']);
  const lanes = await texts(page, "tasks", ".label");
  assert.deepEqual(lanes.slice(0, 2), ["schedulerhigh priority", "window messagesnormal priority"]);
  assert.match((await texts(page, "rendering", ".note"))[0], /kept waiting/);
  assert.deepEqual(await texts(page, "rendering", ".title"), ["animation frame callback", "frame"]);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }

  await page.locator("[data-panel=microtasks] .card").click();
  assert.match(await page.locator("dialog").textContent(), /queued on line 14.*guaranteed microtask comes after sync/);
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await stepTo(page, /work is called/);
  assert.deepEqual(await texts(page, "workers", ".title"), ["work", "worker.js"]);
  assert.deepEqual(await texts(page, "source", ".current"), [FILES["worker.js"].split("\n")[0]]);

  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, "page", "[data-tag=p]"), ["after"]);
  assert.deepEqual(await texts(page, "pending", ".aside"), ["line 16"]);
  await page.locator(".line", { hasText: "fetched" }).click();
  await page.locator(".causes button").last().click();
  assert.deepEqual(await texts(page, "stack", ".title"), ["outer"]);

  const span = () => page.locator("canvas").getAttribute("aria-label");
  const whole = await span();
  await page.getByLabel("Zoom in").click();
  assert.notEqual(await span(), whole);
  await page.getByLabel("Zoom out").click();
  assert.equal(await span(), whole);
  await page.locator("canvas").click({ position: { x: 200, y: 25 } });
  assert.deepEqual(await texts(page, "stack", ".title"), ["index.html"]);

  await page.setViewportSize({ width: 390, height: 844 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await assertAccessible(page);
  await page.close();
});

test("keys step by call, microtask and task, and cards fly unless motion is reduced", async (t) => {
  const code = "setTimeout(function late() {});\nqueueMicrotask(function soon() {});";
  const page = await open(t, browser, exported(t, {}, "-e", code), { reducedMotion: "no-preference" });
  const topAfter = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return (await texts(page, "stack", ".title")).join();
  };
  assert.equal(await topAfter("t"), "[eval]");
  assert.equal(await topAfter("t"), "late");
  assert.equal(await topAfter("Shift+M"), "soon");
  assert.equal(await topAfter("ArrowLeft"), "");
  const flightsOnNext = () =>
    page.evaluate(() => {
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      return [...document.querySelectorAll(".flying .title")].map((title) => title.textContent);
    });
  assert.deepEqual(await flightsOnNext(), ["soon"]);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.keyboard.press("Shift+C");
  assert.deepEqual(await flightsOnNext(), []);

  await topAfter("Home", "+", "+", "+", "Space");
  assert.equal(await page.getByLabel("Speed").inputValue(), "16×");
  await page.getByRole("button", { name: "Replay" }).waitFor();
  assert.equal(await page.locator(".sentence").textContent(), "The run is over.");
  await page.close();
});

test("a target is shown in its own text, and rerun when a file that it loads changes", async (t) => {
  const main = 'import { word } from "./word.js";\nconst text: string = word;\nconsole.log(text);';
  const cwd = folder(t, { "main.ts": main, "word.js": 'export const word = "one";' });
  const page = await open(t, browser, await serve(t, ["main.ts"], { cwd }));
  await stepTo(page, /The module main.ts runs next/);
  await stepTo(page, /prints one/);
  assert.deepEqual(await texts(page, "source", ".lines > div"), main.split("\n"));
  await page.keyboard.press("End");
  writeFileSync(join(cwd, "word.js"), 'export const word = "two";');
  await page.locator(".line", { hasText: "two" }).waitFor();
  await page.close();
});

test("a schedule shows the good and the bad run from where they part", async (t) => {
  const race = `let data;
    fetch("race.js").then(() => { data = { name: "ready" }; });
    setTimeout(() => console.log(data.name), 100);`;
  const cwd = folder(t, { "race.js": race });
  spawnSync(BINARY, ["explore", "race.js", "--first", "--save", "saved"], { cwd });
  const schedule = join(cwd, "saved", readdirSync(join(cwd, "saved"))[0]);
  const page = await open(t, browser, await serve(t, ["race.js", "--schedule", schedule], { cwd }));
  assert.match(await page.locator(".notice").textContent(), /the reply for \/race.js.*later.*They part at step/);
  const [good, bad] = await page.locator(".sentence").allTextContents();
  assert.match(good, /The reply for \/race.js .* arrives/);
  assert.match(bad, /The 100 ms timer from line 3 is due/);
  await page.keyboard.press("End");
  const consoles = await texts(page, "console", ".body");
  assert.match(consoles[0], /^ready/);
  assert.match(consoles[1], /^Uncaught TypeError/);
  await assertAccessible(page);
  await page.close();
});
