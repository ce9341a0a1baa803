// https://nodejs.org/api/process.html. It has no `version`, so that libraries take their paths for browsers.

const { env, mode, root, system, testEnv } = require("loopglass:environment");

const { queueMicrotask, performance } = globalThis;
const now = performance.now.bind(performance);

/** @param {unknown} value */
const toText = (value) => (typeof value === "boolean" ? (value ? "1" : "") : String(value));
const variables = {
  ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, toText(value)])),
  ...(mode === "test" ? { NODE_ENV: "test", TEST: "true", VITEST: "true" } : { NODE_ENV: "development" }),
  ...Object.fromEntries(Object.entries(testEnv ?? {}).map(([name, value]) => [name, String(value)])),
};

/** @param {(text: string) => void} print */
const stream = (print) => ({
  isTTY: false,
  write(/** @type {string | Uint8Array} */ chunk) {
    print((typeof chunk === "string" ? chunk : new TextDecoder().decode(chunk)).replace(/\n$/, ""));
    return true;
  },
});

/** @param {[number, number]} [since] */
function hrtime([seconds, nanoseconds] = [0, 0]) {
  const elapsed = Math.round(now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

const process = {
  arch: { x86_64: "x64", aarch64: "arm64" }[/** @type {"x86_64"} */ (system[1])] ?? system[1],
  argv: ["loopglass", "test"],
  cwd: () => root,
  emitWarning: (/** @type {unknown} */ warning) => console.warn(warning),
  env: variables,
  exit(/** @type {number} */ code) {
    throw new Error(`process.exit unexpectedly called with "${code}"`);
  },
  hrtime,
  /** @type {(callback: Function, ...rest: unknown[]) => void} */
  nextTick: (callback, ...rest) => queueMicrotask(() => callback(...rest)),
  platform: system[0] === "macos" ? "darwin" : system[0],
  stderr: stream(console.error),
  stdout: stream(console.log),
  uptime: () => now() / 1000,
  versions: {},
};

/** @type {import("node:events").EventEmitter | undefined} */
let emitter;

/** A listener for what nothing has handled takes it over, as in Node. */
function createEmitter() {
  const created = new (require("node:events"))();
  /** @type {(event: Event, name: string, ...rest: unknown[]) => unknown} */
  const pass = (event, name, ...rest) => created.emit(name, ...rest) && event.preventDefault();
  addEventListener("unhandledrejection", (event) => pass(event, "unhandledRejection", event.reason, event.promise));
  const onError = (/** @type {ErrorEvent} */ event) => pass(event, "uncaughtException", event.error);
  // The runner leaves errors to any listener on the window, so ours is there only while it is wanted.
  created.on("newListener", (name) => name === "uncaughtException" && addEventListener("error", onError));
  created.on("removeListener", () => created.listenerCount("uncaughtException") || removeEventListener("error", onError));
  return created;
}

const EMITTER_METHODS =
  "on once off emit addListener prependListener removeListener removeAllListeners listeners listenerCount setMaxListeners";
for (const name of EMITTER_METHODS.split(" ")) {
  Reflect.set(process, name, (/** @type {unknown[]} */ ...rest) => {
    emitter ??= createEmitter();
    const result = Reflect.get(emitter, name).apply(emitter, rest);
    return result === emitter ? process : result;
  });
}

module.exports = process;
