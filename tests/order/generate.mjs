#!/usr/bin/env node
// Writes a random program whose output is the order of its callbacks (see README.md).
//
//   generate.mjs [--microtasks] SEED
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { MICROTASK_STATEMENTS } from "./generator/microtasks.mjs";
import { TASK_STATEMENTS, rejectionListeners } from "./generator/tasks.mjs";
import { Writer } from "./generator/writer.mjs";

// Errors are shown by name only, so that wording cannot hide a difference in order.
const PRELUDE = [
  "let tick = 0;",
  "const show = (key, v) => (v instanceof Error ? v.name : v);",
  'const log = (label, v) => console.log(`${label} @${tick} ${JSON.stringify(v, show) ?? ""}`.trim());',
];

// Stamps each line with its microtask tick, which shows a lost or extra one even with no rival.
const TICKER = "(function count() { if (++tick < 60) queueMicrotask(count); })();";

/**
 * The same seed and options always give the same program.
 * @param {number} seed
 * @param {{ microtasks?: boolean }} [options] `microtasks` leaves out every API that queues a task.
 * @returns {string} A classic script.
 */
export function generate(seed, { microtasks = false } = {}) {
  const rules = microtasks ? MICROTASK_STATEMENTS : [...MICROTASK_STATEMENTS, ...TASK_STATEMENTS];
  const w = new Writer(seed, rules);
  const statements = microtasks ? [] : rejectionListeners(w);
  if (microtasks || w.oneIn(2)) statements.push(TICKER);
  while (w.fuel > 0) {
    statements.push(w.expand(rules, { depth: 0, timers: 1, kind: "plain", once: true }));
  }
  const lines = [...PRELUDE, ...w.declarations.values(), ...statements, 'log("end");'];
  // Starting in a timer keeps the tasks of page loading out of the order.
  return `setTimeout(() => {\n${lines.join("\n")}\n});\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { microtasks: { type: "boolean" } },
  });
  process.stdout.write(generate(Number(positionals[0] ?? 1), values));
}
