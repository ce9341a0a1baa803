#!/usr/bin/env node
// Compares a binary with Chromium on generated programs (see README.md).
//
//   differential.mjs record --from SEED --count N --out FILE.jsonl [--runs N] [--microtasks]
//   differential.mjs check --binary PATH FILE.jsonl
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { generate } from "./generate.mjs";
import { launch, serve } from "./record.mjs";

/** @typedef {{ seed: number, program: string, expected: string }} Recording */

const PAGE_SCRIPT = fileURLToPath(new URL("differential-page.js", import.meta.url));
const BATCH = 50;
const LIMIT_MS = 10_000;

/**
 * Records seeds `from` to `from + count - 1`, keeping those on which all runs agree.
 * @param {{ from: number, count: number, runs: number, out: string, microtasks?: boolean }} options
 */
async function record({ from, count, runs, out, microtasks }) {
  const browser = await launch();
  const server = await serve(PAGE_SCRIPT, []);
  try {
    // A context for each run: separate processes, which spend most of their time waiting.
    const pages = await Promise.all(Array.from({ length: runs }, () => browser.newPage()));
    await Promise.all(pages.map((page) => page.goto(server.url)));
    writeFileSync(out, "");
    const unstable = [];
    for (let first = from; first < from + count; first += BATCH) {
      const length = Math.min(BATCH, from + count - first);
      const programs = Array.from({ length }, (_, i) => generate(first + i, { microtasks }));
      const outputs = await Promise.all(
        pages.map((page) => page.evaluate((batch) => window.runPrograms(batch), programs)),
      );
      programs.forEach((program, i) => {
        const [seed, expected] = [first + i, outputs[0][i]];
        if (!expected || outputs.some((run) => run[i] !== expected)) unstable.push(seed);
        else appendFileSync(out, `${JSON.stringify({ seed, program, expected })}\n`);
      });
    }
    console.log(`${count - unstable.length} recorded, ${unstable.length} unstable in Chromium`);
    if (unstable.length) console.log(`unstable seeds: ${unstable.join(" ")}`);
  } finally {
    server.close();
    await browser.close();
  }
}

/** @type {(expected: string, actual: string) => string} */
function firstDifference(expected, actual) {
  const [want, got] = [expected, actual].map((text) => text.split("\n"));
  let at = 0;
  while (want[at] === got[at]) at++;
  return `line ${at + 1}: expected ${want[at] || "the end"}, got ${got[at] || "the end"}`;
}

/** @type {(binary: string, path: string) => void} */
function check(binary, path) {
  /** @type {Recording[]} */
  const recordings = readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const folder = mkdtempSync(join(tmpdir(), "differential-"));
  const file = join(folder, "program.js");
  let differing = 0;
  try {
    for (const { seed, program, expected } of recordings) {
      writeFileSync(file, program);
      // Not the exit code: many programs leave a rejection unhandled on purpose.
      const { stdout, signal, error } = spawnSync(binary, ["run", file], {
        encoding: "utf8",
        timeout: LIMIT_MS,
      });
      if (error && !signal) throw error;
      if (stdout === expected && !signal) continue;
      differing++;
      console.log(`seed ${seed}: ${signal ? `ended by ${signal}` : firstDifference(expected, stdout)}`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.log(`${recordings.length - differing} of ${recordings.length} match Chromium`);
  if (differing) process.exitCode = 1;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: "string", default: "1" },
    count: { type: "string", default: "100" },
    runs: { type: "string", default: "5" },
    out: { type: "string" },
    microtasks: { type: "boolean" },
    binary: { type: "string" },
  },
});
const [command, path] = positionals;
const [from, count, runs] = [values.from, values.count, values.runs].map(Number);
const numbersValid = [from, count, runs].every(Number.isInteger) && runs > 0;
if (command === "record" && values.out && numbersValid) {
  await record({ ...values, from, count, runs });
} else if (command === "check" && values.binary && path) {
  check(values.binary, path);
} else {
  console.error(
    "usage: differential.mjs record --from SEED --count N --out FILE.jsonl [--runs N] [--microtasks]\n" +
      "       differential.mjs check --binary PATH FILE.jsonl",
  );
  process.exitCode = 2;
}
