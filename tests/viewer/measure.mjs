// Prints how long the viewer takes to open, to step and to show an edit. Run it on an idle machine:
//   LOOPGLASS=target/release/loopglass node tests/viewer/measure.mjs

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BINARY, folder, launch, open, serve, settled } from "./support.mjs";

const MILLION_STEPS = `function add(a, b) { return a + b; }
async function round(number) {
  for (let i = 0; i < 45; i++) add(i, number);
  await null;
  console.log(number);
  if (number < 10500) setTimeout(round, 5, number + 1);
}
round(0);`;

const cleanups = [];
const t = { after: (cleanup) => cleanups.push(cleanup) };
const browser = await launch();

function report(what, times) {
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor((times.length - 1) * share)].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length}`);
}

/** Returns a function that gives the processor time of the page's thread, which other programs do not add to. */
async function processorClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value * 1000;
}

/** From the start of navigation to the frame after the picture. */
const openingTime = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => resolve(Math.round(performance.now())))));

try {
  const cwd = folder(t, { "long.js": MILLION_STEPS });
  const served = await open(t, browser, await serve(t, ["long.js"], { cwd }));
  console.log(`running and opening: ${await openingTime(served)} ms`);
  await served.close();
  await cleanups.splice(1).reduce((done, cleanup) => done.then(cleanup), Promise.resolve());

  execFileSync(BINARY, ["view", "long.js", "--out", "long.html"], { cwd });
  const file = join(cwd, "long.html");
  const page = await open(t, browser, pathToFileURL(file).href, { reducedMotion: "no-preference" });
  console.log(`opening a file of ${(statSync(file).size / 1e6).toFixed(0)} MB: ${await openingTime(page)} ms`);
  const clock = await processorClock(page);
  const before = await clock();
  await page.reload();
  await settled(page);
  console.log(`  processor time: ${((await clock()) - before).toFixed(0)} ms`);
  console.log(`steps: ${await page.locator(".position").textContent()}`);
  await page.getByLabel("Step", { exact: true }).fill("900000");
  for (const key of ["ArrowRight", "ArrowLeft", "t"]) {
    const start = await clock();
    const times = await page.evaluate(async (key) => {
      const times = [];
      while (times.length < 100) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        dispatchEvent(new KeyboardEvent("keydown", { key }));
        document.body.getBoundingClientRect();
        times.push(performance.now() - start);
      }
      return times;
    }, key);
    report(`a step by ${key}, with layout`, times);
    console.log(`  processor time, with the frame: ${(((await clock()) - start) / times.length).toFixed(1)} ms`);
  }
  await page.close();

  const editor = await open(t, browser, `${await serve(t)}#05-microtasks`);
  const edits = await editor.evaluate(async () => {
    const [field, main, times] = [document.querySelector("textarea"), document.querySelector("main"), []];
    while (times.length < 30) {
      await new Promise((resolve) => setTimeout(resolve, 200));
      const start = performance.now();
      field.value += " ";
      field.dispatchEvent(new Event("input"));
      await new Promise((resolve) => new MutationObserver(resolve).observe(main, { attributeFilter: ["aria-busy"] }));
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  });
  report("edit to picture", edits);
} finally {
  await browser.close();
  for (const cleanup of cleanups.reverse()) await cleanup();
}
