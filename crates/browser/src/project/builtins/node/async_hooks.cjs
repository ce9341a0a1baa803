// https://nodejs.org/api/async_context.html. Promise reactions and tasks carry a map from each storage to its store.

const { asyncContext, setAsyncContext } = require("loopglass:host");

/** @type {() => Map<AsyncLocalStorage, unknown>} */
function stores() {
  const context = asyncContext();
  return context instanceof Map ? context : new Map();
}

/** @type {(context: unknown, callback: Function, ...rest: unknown[]) => unknown} */
function runIn(context, callback, ...rest) {
  const outer = setAsyncContext(context);
  try {
    return callback(...rest);
  } finally {
    setAsyncContext(outer);
  }
}

class AsyncLocalStorage {
  #isEnabled = false;

  static snapshot() {
    return runIn.bind(undefined, asyncContext());
  }

  /** @param {Function} callback */
  static bind(callback) {
    return runIn.bind(undefined, asyncContext(), callback);
  }

  /** @param {unknown} store */
  #with(store) {
    this.#isEnabled = true;
    return new Map(stores()).set(this, store);
  }

  getStore() {
    return this.#isEnabled ? stores().get(this) : undefined;
  }

  /** @type {(store: unknown, callback: Function, ...rest: unknown[]) => unknown} */
  run(store, callback, ...rest) {
    return runIn(this.#with(store), callback, ...rest);
  }

  /** @type {(callback: Function, ...rest: unknown[]) => unknown} */
  exit(callback, ...rest) {
    return this.run(undefined, callback, ...rest);
  }

  /** @param {unknown} store */
  enterWith(store) {
    setAsyncContext(this.#with(store));
  }

  disable() {
    this.#isEnabled = false;
  }
}

module.exports = { AsyncLocalStorage };
