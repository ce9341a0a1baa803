#!/usr/bin/env node
// Writes locales.txt: Chromium's locales, and what ICU4X has no data for.
//
//   node crates/intl/data/record.mjs
//
// A line is some locales, then `key=value` fields, all separated by tabs. A locale has only the
// values that differ from those of its tag without the last subtag, or from those of `und`.
// An empty value means none.
// Needs chromium on PATH (or CHROMIUM) and playwright-core resolvable from the working directory.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const { chromium } = createRequire(`${process.cwd()}/`)("playwright-core");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
const probe = readFileSync(new URL("probe.js", import.meta.url), "utf8");
/** @type {Record<string, Record<string, string>>} */
const locales = await page.evaluate(
  `${probe}; Object.fromEntries(availableLocales().map((tag) => [tag, describe(tag)]))`,
);
await browser.close();

/** The value that most languages have. @param {string} key */
function commonest(key) {
  const counts = new Map();
  for (const { [key]: value = "" } of languages) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0][0];
}
const languages = Object.keys(locales)
  .filter((tag) => !tag.includes("-"))
  .map((tag) => locales[tag]);
const root = Object.fromEntries(Object.keys(Object.assign({}, ...languages)).map((key) => [key, commonest(key)]));

/** @type {Map<string, string[]>} */
const tagsByFields = new Map();
for (const tag of ["und", ...Object.keys(locales).sort()]) {
  /** @type {Record<string, string>[]} */
  const [values, parent] = tag === "und" ? [root, {}] : [locales[tag], locales[tag.replace(/-?[^-]+$/, "")] ?? root];
  const fields = Object.keys({ ...values, ...parent })
    .filter((key) => (values[key] ?? "") !== (parent[key] ?? ""))
    .map((key) => `\t${key}=${values[key] ?? ""}`)
    .join("");
  tagsByFields.set(fields, [...(tagsByFields.get(fields) ?? []), tag]);
}
const lines = [...tagsByFields].map(([fields, tags]) => `${tags.join(" ")}${fields}\n`);
writeFileSync(new URL("locales.txt", import.meta.url), lines.join(""));
