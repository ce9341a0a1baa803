// Node's deep equality. https://nodejs.org/api/assert.html#comparison-details

const { kindOf } = require("loopglass:host");

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === "object" && value !== null;
const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);

/**
 * @param {any} a
 * @param {any} b
 * @param {boolean} isStrict
 * @param {[object, object][]} [open] The pairs that are being compared, which a cycle comes back to.
 * @returns {boolean}
 */
function areEqual(a, b, isStrict, open = []) {
  if (Object.is(a, b)) return true;
  if (!isObject(a) || !isObject(b)) return !isStrict && !isObject(a) && !isObject(b) && a == b;
  if (tagOf(a) !== tagOf(b) || (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))) return false;
  if (open.some(([left, right]) => left === a && right === b)) return true;

  /** @type {(left: unknown, right: unknown) => boolean} */
  const same = (left, right) => areEqual(left, right, isStrict, [...open, [a, b]]);
  const sameMembers = () => {
    const unmatched = [...b];
    const match = (/** @type {unknown} */ member) => {
      const index = unmatched.findIndex((other) => same(member, other));
      return index >= 0 && unmatched.splice(index, 1);
    };
    return a.size === b.size && [...a].every(match);
  };
  /** @type {Record<string, () => boolean>} */
  const insides = {
    Array: () => a.length === b.length,
    ArrayBuffer: () => same(new Uint8Array(a), new Uint8Array(b)),
    Boxed: () => Object.is(a.valueOf(), b.valueOf()),
    Date: () => Object.is(a.getTime(), b.getTime()),
    Error: () => a.name === b.name && a.message === b.message && same(a.cause, b.cause),
    Map: sameMembers,
    Native: () => !(a instanceof URL) || a.href === b.href,
    RegExp: () => String(a) === String(b),
    Set: sameMembers,
  };
  const keysOf = (/** @type {object} */ object) =>
    Reflect.ownKeys(object).filter(
      (key) => (isStrict || typeof key === "string") && Object.prototype.propertyIsEnumerable.call(object, key),
    );
  const keys = keysOf(a);
  return (
    (insides[kindOf(a)]?.() ?? true) &&
    keys.length === keysOf(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key]))
  );
}

module.exports = areEqual;
