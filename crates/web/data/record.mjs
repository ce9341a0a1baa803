#!/usr/bin/env node
// Writes missing.txt: the names that Chromium has and loopglass lacks, for src/html/scripting/hints.
//
//   node crates/web/data/record.mjs target/debug/loopglass
//
// A line is a holder, then its names. A holder is `window`, `worker`, or the path to an object that we do have, such
// as `URL` or `Element.prototype`. Needs chromium on PATH (or CHROMIUM).
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

/** @typedef {[holder: string, ...names: string[]][]} Names */

/**
 * Runs in Chromium.
 * @param {string} global
 * @returns {Names}
 */
function listNames(global) {
  const own = (/** @type {object} */ object) =>
    Object.getOwnPropertyNames(object).filter((name) => /^[a-z]\w*$/i.test(name));
  const inherited = [];
  for (let object = globalThis; object; object = Object.getPrototypeOf(object)) inherited.push(...own(object));
  /** @type {Names} */
  const lines = [[global, ...new Set(inherited)]];
  for (const name of own(globalThis)) {
    // Interfaces and namespaces are data properties. Attributes, which are not, hold instances of the interfaces.
    const { value, enumerable } = Object.getOwnPropertyDescriptor(globalThis, name) ?? {};
    if (enumerable || value !== Object(value) || value === globalThis) continue;
    lines.push([name, ...own(value)]);
    if (value.prototype?.constructor.name === name) lines.push([`${name}.prototype`, ...own(value.prototype)]);
  }
  return lines;
}

/**
 * Runs in loopglass.
 * @param {Names} lines
 */
function printMissing([[global, ...globals], ...members]) {
  console.log(global, ...globals.filter((name) => !(name in globalThis)).sort());
  for (const [path, ...names] of members) {
    const holder = path.split(".").reduce((object, name) => object && Reflect.get(object, name), globalThis);
    const missing = holder ? names.filter((name) => !(name in holder)) : [];
    if (missing.length) console.log(path, ...missing.sort());
  }
}

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
// On localhost, so that it is a secure context, as our pages are.
await page.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
await page.goto("http://localhost/");
const inWindow = await page.evaluate(listNames, "window");
const [worker] = await Promise.all([
  page.waitForEvent("worker"),
  page.evaluate(() => Object.assign(self, { worker: new Worker(URL.createObjectURL(new Blob([""]))) }) && null),
]);
const inWorker = await worker.evaluate(listNames, "worker");
await browser.close();

const folder = mkdtempSync(join(tmpdir(), "loopglass-"));
const call = (/** @type {Names} */ lines) => `(${printMissing})(${JSON.stringify(lines)});`;
writeFileSync(join(folder, "page.js"), `${call(inWindow)} new Worker("worker.js");`);
writeFileSync(
  join(folder, "worker.js"),
  call(inWorker.filter(([name]) => !inWindow.some(([other]) => other === name))),
);
const output = execFileSync(process.argv[2], ["run", join(folder, "page.js")], { encoding: "utf8" });
rmSync(folder, { recursive: true });
writeFileSync(new URL("missing.txt", import.meta.url), `${output.trim().split("\n").sort().join("\n")}\n`);
