#!/usr/bin/env node
// Records crates/render/src/css/computed.txt: each property, whether a computed style lists it (l), whether it is
// inherited (i), and its initial value.
import { readFileSync, writeFileSync } from "node:fs";
import { launch } from "../order/record.mjs";

const FOLDER = new URL("../../crates/render/src/css/", import.meta.url);
const lines = readFileSync(new URL("properties.txt", FOLDER), "utf8").trim().split("\n");
const names = lines.filter((line) => !line.includes("=")).map((line) => line.split(" ")[0]);

/** Runs in the page. @param {string[]} names */
function describe(names) {
  const samples = "none auto 7px 3 red center all both balance no-drag avoid manual evenodd under optimizeSpeed exact"
    .concat(" stroke url(#a) linearRGB allow-keywords from-image text 50% 'x' dot visual after antialiased")
    .split(" ");
  const parent = document.body.appendChild(document.createElement("div"));
  const [outer, inner] = [parent, parent.appendChild(document.createElement("span"))].map((e) => getComputedStyle(e));
  const listed = new Set(inner);
  return names.map((name) => {
    const initial = inner.getPropertyValue(name);
    const isInherited = samples.some((sample) => {
      parent.style.cssText = `${name}: ${sample}`;
      const value = inner.getPropertyValue(name);
      return value !== initial && value === outer.getPropertyValue(name);
    });
    parent.style.cssText = "";
    return `${name} ${listed.has(name) ? "l" : "-"}${isInherited ? "i" : "-"} ${initial}`.trim();
  });
}

const browser = await launch();
const page = await browser.newPage();
writeFileSync(new URL("computed.txt", FOLDER), (await page.evaluate(describe, names)).join("\n") + "\n");
await browser.close();
