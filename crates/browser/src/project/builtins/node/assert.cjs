// https://nodejs.org/api/assert.html. The messages are on one line, without Node's diffs.

const areEqual = require("loopglass:equality");
const { inspect } = require("node:util");

/** @typedef {string | Error | undefined} Message */

class AssertionError extends Error {
  name = "AssertionError";
  code = "ERR_ASSERTION";

  /** @param {{ message?: string, actual?: unknown, expected?: unknown, operator?: string }} details */
  constructor({ message, actual, expected, operator }) {
    super(message ?? `${inspect(actual)} ${operator} ${inspect(expected)}`);
    Object.assign(this, { actual, expected, operator, generatedMessage: message === undefined });
  }
}

/** @type {(holds: unknown, operator: string, actual: unknown, expected: unknown, message: Message) => void} */
function check(holds, operator, actual, expected, message) {
  if (!holds) throw message instanceof Error ? message : new AssertionError({ message, actual, expected, operator });
}

/** @type {Record<string, (actual: any, expected: any) => boolean>} */
const COMPARISONS = {
  equal: (a, b) => a == b || Object.is(a, b),
  strictEqual: Object.is,
  deepEqual: (a, b) => areEqual(a, b, false),
  deepStrictEqual: (a, b) => areEqual(a, b, true),
  match: (text, pattern) => typeof text === "string" && pattern.test(text),
};

/** @type {(error: any, expected: any) => boolean} */
function fits(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    const isClass = expected === Error || expected.prototype instanceof Error;
    return (expected.prototype && error instanceof expected) || (!isClass && expected(error) === true);
  }
  const names = [...Object.keys(expected ?? {}), ...(expected instanceof Error ? ["name", "message"] : [])];
  return names.every((name) =>
    expected[name] instanceof RegExp && typeof error?.[name] === "string"
      ? expected[name].test(error[name])
      : areEqual(error?.[name], expected[name], true),
  );
}

/** @type {(thrown: unknown[], isWanted: boolean, noun: string, expected?: unknown, message?: Message) => void} */
function judge(thrown, isWanted, noun, expected, message) {
  if (typeof expected === "string") return judge(thrown, isWanted, noun, undefined, expected);
  if (thrown.length > 0 && !fits(thrown[0], expected)) {
    if (!isWanted) throw thrown[0];
    check(false, "does not match", thrown[0], expected, message);
  }
  const complaint = isWanted ? `Missing expected ${noun}.` : `Got unwanted ${noun}.`;
  check(thrown.length > 0 === isWanted, noun, thrown[0], expected, message ?? complaint);
}

/** @param {Function} action */
function thrownBy(action) {
  if (typeof action !== "function") throw new TypeError('The "fn" argument must be of type function.');
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  }
}

/** @type {(action: any) => Promise<unknown[]>} */
const rejectedBy = async (action) =>
  (typeof action === "function" ? action() : action).then(
    () => [],
    (/** @type {unknown} */ error) => [error],
  );

/** @type {Record<string, (actual: any, ...rest: any[]) => unknown>} */
const members = {
  ok: (value, message) => check(value, "==", value, true, message),
  fail: (message = "Failed") => check(false, "fail", undefined, undefined, message),
  ifError: (value) => check(value === undefined || value === null, "ifError", value, null, undefined),
  throws: (action, ...rest) => judge(thrownBy(action), true, "exception", ...rest),
  doesNotThrow: (action, ...rest) => judge(thrownBy(action), false, "exception", ...rest),
  rejects: async (action, ...rest) => judge(await rejectedBy(action), true, "rejection", ...rest),
  doesNotReject: async (action, ...rest) => judge(await rejectedBy(action), false, "rejection", ...rest),
};
for (const [name, compare] of Object.entries(COMPARISONS)) {
  const opposite = `${name === "match" ? "doesNot" : "not"}${name[0].toUpperCase()}${name.slice(1)}`;
  members[name] = (actual, expected, message) => check(compare(actual, expected), name, actual, expected, message);
  members[opposite] = (actual, expected, message) => check(!compare(actual, expected), opposite, actual, expected, message);
}

const strict = Object.assign(members.ok.bind(undefined), members, {
  AssertionError,
  equal: members.strictEqual,
  notEqual: members.notStrictEqual,
  deepEqual: members.deepStrictEqual,
  notDeepEqual: members.notDeepStrictEqual,
});

module.exports = Object.assign(members.ok, members, { AssertionError, strict: Object.assign(strict, { strict }) });
