// Starts loopglass and Chromium. LOOPGLASS and CHROMIUM name other binaries than the debug build and the one on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(process.env.LOOPGLASS ?? join(ROOT, "target/debug/loopglass"));

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** A temporary folder with these files. `t` is the test, or anything else with an `after`. */
export function folder(t, files = {}) {
  const path = mkdtempSync(join(tmpdir(), "viewer-test-"));
  t.after(() => rmSync(path, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

/** The lines of standard output, until the caller stops reading. */
export async function* outputOf(args, { input = "", ...options } = {}) {
  const child = spawn(BINARY, args, { stdio: ["pipe", "pipe", "inherit"], ...options });
  const exit = once(child, "exit");
  child.stdin.end(input);
  try {
    yield* createInterface(child.stdout);
  } finally {
    child.kill();
    child.stdout.destroy();
    await exit;
  }
}

/** Serves until the test ends, and returns the address. */
export async function serve(t, args = [], options = {}) {
  const output = outputOf(["view", "--no-open", ...args], options);
  t.after(() => output.return());
  return (await output.next()).value;
}

export const settled = (page) => page.waitForSelector("main:not([aria-busy=true]) .sentence:not(:empty)");

/** The test fails if the page logs an error or throws. */
export async function open(t, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce", ...options });
  const errors = [];
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  const close = page.close.bind(page);
  page.close = async () => {
    // By the time that the test's own hooks run, its server has gone.
    assert.deepEqual(errors, []);
    await close();
  };
  t.after(close);
  await page.goto(url);
  await settled(page);
  return page;
}

export const texts = (page, panel, selector) => page.locator(`[data-panel=${panel}] ${selector}`).allTextContents();

export async function edit(page, tab, text) {
  await page.getByRole("button", { name: tab, exact: true }).click();
  await page.locator("textarea").fill(text);
  await settled(page);
  await page.keyboard.press("Escape");
}

/** Steps on until the sentence matches. */
export async function stepTo(page, pattern) {
  const found = await page.evaluate((source) => {
    const slider = document.querySelector("[type=range]");
    const matches = () => new RegExp(source).test(document.querySelector(".sentence").textContent);
    do dispatchEvent(new KeyboardEvent("keydown", { key: "c" }));
    while (!matches() && slider.value !== slider.max);
    return matches();
  }, pattern.source);
  assert.ok(found, `no step says ${pattern}`);
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    [],
  );
}
