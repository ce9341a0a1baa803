import { readFileSync } from "node:fs";

/**
 * The text of the workload named on the command line.
 * @type {string}
 */
export const workload = readFileSync(process.argv[2], "utf8");
