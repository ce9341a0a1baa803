/** @import { Host } from "./types.js" */
import { standingAt } from "./timeouts.js";

const { stringify } = JSON;
const MOST_CAUSES = 8;
const TIMED_OUT = /^(?:Test|Hook|The \w+ phase of "\w+" hook|Loading the file) timed out (?:in|after) ([\d.]+)ms/;
// oxlint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value.replace(COLOUR, "") : undefined);

/** @param {object} thrown */
function describeObject(thrown) {
  try {
    return stringify(thrown);
  } catch {
    return `An object was thrown, with the keys ${Object.keys(thrown).join(", ")}`;
  }
}

/**
 * A `TestError`, from whatever was thrown, as Vitest has processed it.
 * @param {Host} host
 * @param {any} error
 * @param {unknown[]} effects The errors that it is a cause of.
 * @returns {object}
 */
export function describeError(host, error, effects = []) {
  if (typeof error !== "object" || error === null) return { name: "Error", message: String(error) };
  const message = plain(error.message) ?? describeObject(error);
  const timedOut = TIMED_OUT.exec(message);
  const diff = plain(error.diff) || undefined;
  const chain = [...effects, error];
  const hasCause = error.cause != null && !chain.includes(error.cause) && chain.length < MOST_CAUSES;
  return {
    name: plain(error.name) ?? "Error",
    message,
    stack: host.frames(plain(error.stack) ?? ""),
    diff,
    expected: diff && plain(error.expected),
    actual: diff && plain(error.actual),
    timeout: timedOut && (standingAt(Number(timedOut[1])) ?? {}),
    cause: hasCause ? describeError(host, error.cause, chain) : undefined,
  };
}
