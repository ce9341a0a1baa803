// https://nodejs.org/api/util.html

const { kindOf } = require("loopglass:host");

const CUSTOM = Symbol.for("nodejs.util.promisify.custom");

/** @type {(value: unknown, options?: object) => string} */
const inspect = (value, options) => require("loopglass:inspect")(value, options);
Reflect.set(inspect, "custom", Symbol.for("nodejs.util.inspect.custom"));

/** @type {Record<string, (value: any) => string>} */
const PLACEHOLDERS = {
  s: (value) =>
    typeof value === "bigint" || (typeof value === "object" && value && /\[native code]/.test(value.toString ?? "[native code]"))
      ? inspect(value, { depth: 0 })
      : String(value),
  d: (value) => inspect(typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : Number(value)),
  i: (value) => inspect(typeof value === "bigint" ? value : parseInt(String(value))),
  f: (value) => inspect(parseFloat(String(value))),
  j: (value) => String(JSON.stringify(value)),
  o: (value) => inspect(value, { depth: 4 }),
  O: inspect,
  c: () => "",
};

/** @param {unknown[]} values */
function format(...values) {
  if (typeof values[0] === "string" && values.length > 1) {
    /** @type {(text: string, letter: string) => string} */
    const fill = (text, letter) =>
      letter === "%" ? "%" : values.length > 1 ? PLACEHOLDERS[letter](values.splice(1, 1)[0]) : text;
    values[0] = values[0].replace(/%([%sdifjoOc])/g, fill);
  }
  return values.map((value) => (typeof value === "string" ? value : inspect(value))).join(" ");
}

/** @param {any} original */
function promisify(original) {
  if (typeof original !== "function") throw new TypeError('The "original" argument must be of type function.');
  const timer = /** @type {const} */ (["setTimeout", "setImmediate"]).find((name) => original === globalThis[name]);
  if (original[CUSTOM] || timer) return original[CUSTOM] ?? require("node:timers").promises[timer ?? "setTimeout"];
  /** @type {(this: unknown, ...values: unknown[]) => Promise<unknown>} */
  return function (...values) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, value: unknown) => void} */
      const settle = (error, value) => (error ? reject(error) : resolve(value));
      original.call(this, ...values, settle);
    });
  };
}
promisify.custom = CUSTOM;

/** @type {(original: Function) => (this: unknown, ...values: any[]) => void} */
const callbackify = (original) =>
  function (...values) {
    const callback = values.pop();
    original.apply(this, values).then(
      (/** @type {unknown} */ value) => process.nextTick(callback, null, value),
      (/** @type {unknown} */ error) => process.nextTick(callback, error),
    );
  };

/** @type {(original: Function, message: string) => Function} */
function deprecate(original, message) {
  let hasWarned = false;
  const warn = () => (hasWarned ||= (console.warn(`DeprecationWarning: ${message}`), true));
  return new Proxy(original, {
    apply: (...rest) => (warn(), Reflect.apply(...rest)),
    construct: (...rest) => (warn(), Reflect.construct(...rest)),
  });
}

/** @type {(child: Function, parent: Function) => void} */
function inherits(child, parent) {
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const hasKind = (/** @type {string} */ kind) => (/** @type {unknown} */ value) => kindOf(value) === kind;
const hasTag = (/** @type {RegExp} */ tag) => (/** @type {any} */ value) => tag.test(value?.[Symbol.toStringTag] ?? "");

const types = {
  isAnyArrayBuffer: hasKind("ArrayBuffer"),
  isArrayBuffer: hasKind("ArrayBuffer"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: hasTag(/^Async(Generator)?Function$/),
  isBoxedPrimitive: hasKind("Boxed"),
  isDataView: hasTag(/^DataView$/),
  isDate: hasKind("Date"),
  isGeneratorFunction: hasTag(/GeneratorFunction$/),
  isMap: hasKind("Map"),
  isNativeError: hasKind("Error"),
  isPromise: hasKind("Promise"),
  isProxy: hasKind("Proxy"),
  isRegExp: hasKind("RegExp"),
  isSet: hasKind("Set"),
  isTypedArray: (/** @type {unknown} */ value) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isUint8Array: hasTag(/^Uint8Array$/),
  isWeakMap: hasTag(/^WeakMap$/),
  isWeakSet: hasTag(/^WeakSet$/),
};

module.exports = {
  TextDecoder,
  TextEncoder,
  callbackify,
  /** @param {string} section */
  debuglog: (section) => {
    const isOn = process.env.NODE_DEBUG?.toLowerCase().split(",").includes(section.toLowerCase());
    return (/** @type {unknown[]} */ ...values) => void (isOn && console.error(`${section.toUpperCase()}:`, format(...values)));
  },
  deprecate,
  format,
  inherits,
  inspect,
  /** @type {(a: unknown, b: unknown) => boolean} */
  isDeepStrictEqual: (a, b) => require("loopglass:equality")(a, b, true),
  promisify,
  // oxlint-disable-next-line no-control-regex
  stripVTControlCharacters: (/** @type {string} */ text) => text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, ""),
  types,
};
