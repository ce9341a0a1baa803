// https://nodejs.org/api/timers.html. Timeouts and intervals are the page's, so their handles are numbers.

const host = require("loopglass:host");

const { setTimeout, clearTimeout, setInterval, clearInterval } = globalThis;

class Immediate {
  isCleared = false;
  #hasRef = true;

  ref() {
    this.#hasRef = true;
    return this;
  }

  unref() {
    this.#hasRef = false;
    return this;
  }

  hasRef() {
    return this.#hasRef;
  }
}

/** @type {(callback: Function, ...rest: unknown[]) => Immediate} */
function setImmediate(callback, ...rest) {
  if (typeof callback !== "function") throw new TypeError('The "callback" argument must be of type function.');
  const immediate = new Immediate();
  host.setImmediate(() => immediate.isCleared || callback(...rest));
  return immediate;
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate.isCleared = true;
}

const promises = {
  /** @type {(delay?: number, value?: unknown, options?: { signal?: AbortSignal }) => Promise<unknown>} */
  setTimeout: (delay, value, { signal } = {}) =>
    new Promise((resolve, reject) => {
      const abort = () => reject(Object.assign(new Error("The operation was aborted"), { name: "AbortError" }));
      if (signal?.aborted) return abort();
      const timer = setTimeout(resolve, delay, value);
      signal?.addEventListener("abort", () => (clearTimeout(timer), abort()));
    }),
  setImmediate: (/** @type {unknown} */ value) => new Promise((resolve) => setImmediate(resolve, value)),
};

const bound = Object.entries({ setTimeout, clearTimeout, setInterval, clearInterval }).map(([name, method]) => [
  name,
  /** @type {Function} */ (method).bind(globalThis),
]);

module.exports = { ...Object.fromEntries(bound), setImmediate, clearImmediate, promises };
