/** @import { Host } from "./types.js" */
import { standingAt } from "./timeouts.js";

const MOST_CAUSES = 5;
const TIMED_OUT = /^(?:Test|Hook|The \w+ phase of "\w+" hook|Loading the file) timed out (?:in|after) ([\d.]+)ms/;
// oxlint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value.replace(COLOUR, "") : undefined);

/**
 * A `TestError`, from whatever was thrown, as Vitest has processed it.
 * @param {Host} host
 * @param {any} error
 * @returns {object}
 */
export function describeError(host, error, depth = 0) {
  if (typeof error !== "object" || error === null) return { name: "Error", message: String(error) };
  const message = plain(error.message) ?? JSON.stringify(error);
  const timedOut = TIMED_OUT.exec(message);
  const diff = plain(error.diff) || undefined;
  return {
    name: plain(error.name) ?? "Error",
    message,
    stack: host.frames(plain(error.stack) ?? ""),
    diff,
    expected: diff && plain(error.expected),
    actual: diff && plain(error.actual),
    timeout: timedOut && (standingAt(Number(timedOut[1])) ?? {}),
    cause: error.cause != null && depth < MOST_CAUSES ? describeError(host, error.cause, depth + 1) : undefined,
  };
}
