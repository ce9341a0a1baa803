// Node's globals, for tests and configs.

const environment = require("loopglass:environment");

/** @type {(name: string, value: unknown) => unknown} */
const define = (name, value) => Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });

/** @type {(name: string, make: () => unknown) => void} */
function defineLazily(name, make) {
  const get = () => Reflect.get(/** @type {object} */ (define(name, make())), name);
  const set = (/** @type {unknown} */ value) => void define(name, value);
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}

const { setImmediate, clearImmediate } = require("node:timers");
define("global", globalThis);
define("process", require("node:process"));
define("setImmediate", setImmediate);
define("clearImmediate", clearImmediate);
defineLazily("Buffer", () => require("node:buffer").Buffer);
defineLazily("__vitest_mocker__", () => require("loopglass:mocks").mocker);
environment.applyDefinitions(process.env);
