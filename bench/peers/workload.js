import { readFileSync } from "node:fs";

/**
 * The workload named on the command line: a script, or an app's page.
 * @type {string}
 */
export const path = process.argv[2];

/** Its text. */
export const workload = readFileSync(path, "utf8");

export const isApp = path.endsWith(".html");
