#!/usr/bin/env node
// Compares every element's box with the one that Chromium gave it. See README.md beside this file.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "tailwindcss";
import { launch, serve } from "../order/record.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    binary: { type: "string", default: "target/debug/loopglass" },
    record: { type: "boolean" },
    screenshots: { type: "string" },
    show: { type: "string", default: "5" },
  },
});
const PAGES = join(import.meta.dirname, "pages");
const VIEWPORT = { width: 1024, height: 768 };
const TARGET = 0.985;
const { resolve } = createRequire(import.meta.url);
const names = positionals.length ? positionals : readdirSync(PAGES).map((file) => basename(file, ".html"));
const recording = (/** @type {string} */ name) => join(import.meta.dirname, "boxes", `${name}.txt`);

/** Runs in the page. Elements without a box in Chromium count only if we give them one. */
function printBoxes() {
  const lines = [...document.querySelectorAll("html, body, body :not(script, svg *)")].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [element.localName, ...[x, y, width, height].map((length) => Number(length.toFixed(2)))].join(" ");
  });
  console.log(lines.join("\n"));
}

/** Copies the pages with their libraries, and has each print its boxes. @param {string} folder */
async function buildSite(folder) {
  cpSync(resolve("bootstrap/dist/css/bootstrap.min.css"), join(folder, "bootstrap.css"));
  for (const name of names) {
    const html = readFileSync(join(PAGES, `${name}.html`), "utf8");
    writeFileSync(join(folder, `${name}.html`), `${html}<script>onload = ${printBoxes}</script>`);
    if (!name.startsWith("tailwind")) continue;
    const tailwind = await compile(readFileSync(resolve("tailwindcss/index.css"), "utf8"));
    writeFileSync(join(folder, `${name}.css`), tailwind.build(html.split(/[\s"]+/)));
  }
}

/** Leaves Chromium only the fonts that loopglass bundles. @param {string} folder */
function useBundledFonts(folder) {
  const host = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
  const command = ["metadata", "--format-version=1", "--filter-platform", host];
  const { packages } = JSON.parse(execFileSync("cargo", command, { encoding: "utf8", maxBuffer: 1e8 }));
  const fonts = packages.find((/** @type {{name: string}} */ { name }) => name === "oxml-layout").manifest_path;
  const aliases = Object.entries({
    Sans: ["sans", "sans-serif", "system-ui", "Arial", "Helvetica"],
    Serif: ["serif", "Times", "Times New Roman"],
    Mono: ["monospace", "Courier", "Courier New"],
  }).flatMap(([style, families]) =>
    families.map(
      (name) =>
        `<alias binding="same"><family>${name}</family><prefer><family>Liberation ${style}</family></prefer></alias>`,
    ),
  );
  // Desktops hint slightly, which leaves the widths of glyphs alone.
  const defaults = `<edit name="hintstyle"><const>hintslight</const></edit>
    <edit name="family" mode="append_last"><string>Liberation Sans</string></edit>`;
  process.env.FONTCONFIG_FILE = join(folder, "fonts.conf");
  const folders = `<dir>${join(dirname(fonts), "fonts")}</dir><cachedir>${folder}</cachedir>`;
  writeFileSync(
    process.env.FONTCONFIG_FILE,
    `<fontconfig>${folders}${aliases.join("")}<match>${defaults}</match></fontconfig>`,
  );
}

/** @param {string} folder */
async function runChromium(folder) {
  useBundledFonts(folder);
  const [browser, site] = await Promise.all([launch(), serve(join(folder, "index.html"), [])]);
  const page = await browser.newPage({ viewport: VIEWPORT });
  for (const name of names) {
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(new URL(`${name}.html`, site.url).href);
    const boxes = (await printed).text();
    if (options.record) writeFileSync(recording(name), `${boxes}\n`);
    if (options.screenshots) await page.screenshot({ path: join(options.screenshots, `${name}.chromium.png`) });
  }
  site.close();
  await browser.close();
}

/** @param {string} folder @param {string} name */
function compare(folder, name) {
  const screenshot = options.screenshots ? ["--screenshot", join(options.screenshots, `${name}.png`)] : [];
  const command = [
    "run",
    join(folder, `${name}.html`),
    "--viewport",
    `${VIEWPORT.width}x${VIEWPORT.height}`,
    ...screenshot,
  ];
  const ours = execFileSync(options.binary, command, { encoding: "utf8" }).trim().split("\n");
  const pairs = readFileSync(recording(name), "utf8")
    .trim()
    .split("\n")
    .map((expected, index) => ({ index, expected, actual: ours[index] ?? "" }))
    .filter(({ expected, actual }) => expected !== actual || !expected.endsWith(" 0 0 0 0"));
  const wrong = pairs.filter(({ expected, actual }) => {
    const [want, got] = [expected, actual].map((line) => line.split(" ").slice(1).map(Number));
    return !want.every((length, side) => Math.abs(length - got[side]) <= 1);
  });
  console.log(`${name}: ${pairs.length - wrong.length} of ${pairs.length}`);
  for (const { index, expected, actual } of wrong.slice(0, Number(options.show))) {
    console.log(`  element ${index}: ${actual}, but Chromium has ${expected}`);
  }
  return { all: pairs.length, right: pairs.length - wrong.length };
}

const folder = mkdtempSync(join(tmpdir(), "loopglass-layout-"));
try {
  await buildSite(folder);
  if (options.record || options.screenshots) await runChromium(folder);
  const results = names.map((name) => compare(folder, name));
  const all = results.reduce((sum, result) => sum + result.all, 0);
  const right = results.reduce((sum, result) => sum + result.right, 0);
  console.log(`${right} of ${all} boxes (${((100 * right) / all).toFixed(1)}%) are within 1 px of Chromium's`);
  process.exitCode = right >= all * TARGET ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
