// Rules for everything whose order the event loop decides.
import { handler, observe, value } from "./microtasks.mjs";

/** @typedef {import("./writer.mjs").Writer} Writer */
/** @typedef {import("./writer.mjs").Scope} Scope */
/** @typedef {import("./writer.mjs").Rule} Rule */
/** @typedef {(w: Writer, scope: Scope) => string | false} Write */

// Two waits that end close together race on a real clock. So a program uses each delay once,
// never inside another, and only one chain of timers nests deeply enough to be clamped to 4 ms.
const DELAYS = [30, 60, 90];
const UNCLAMPED_LEVELS = 5;

/** @type {(scope: Scope, levels?: number) => Scope} */
const inTimer = (scope, levels = 1) => ({ ...scope, timers: scope.timers + levels });
/** @type {(scope: Scope) => Scope} */
const repeated = (scope) => ({ ...scope, once: false });
/** @type {(w: Writer) => string} */
const priority = (w) => `"${w.pick("user-blocking", "user-visible", "background")}"`;
/** @type {(w: Writer) => string} */
const timerIds = (w) => w.declare("timers", () => "const timers = [];");

/** @type {(w: Writer, scope: Scope) => number | undefined} */
const delay = (w, scope) => (scope.once ? DELAYS.find((ms) => w.claim(ms)) : undefined);

/** @type {Write} */
function timeout(w, scope) {
  if (scope.timers >= UNCLAMPED_LEVELS) return false;
  const ms = w.oneIn(10) && delay(w, scope);
  const callback = w.callback("timeout", inTimer(ms ? repeated(scope) : scope));
  const call = `setTimeout(${callback}${ms ? `, ${ms}` : w.pick("", ", 0", ", 0", ", -1")})`;
  return w.oneIn(3) ? `${timerIds(w)}.push(${call});` : `${call};`;
}

/** @type {Write} */
function interval(w, scope) {
  const beats = 1 + w.below(3);
  if (scope.timers + beats > UNCLAMPED_LEVELS) return false;
  const [id, count] = [w.name("interval"), w.name("beats")];
  const last = `if (++${count} === ${beats}) clearInterval(${id});`;
  const callback = w.callback("beat", inTimer(repeated(scope), beats), { last });
  return `let ${count} = 0; const ${id} = setInterval(${callback}, 0);`;
}

/** @type {Write} */
function clampedChain(w, scope) {
  if (!scope.once || !w.oneIn(3) || !w.claim(clampedChain)) return false;
  const name = w.name("chain");
  const again = `if (n < 7) setTimeout(${name}, 0, n + 1);`;
  return `(function ${name}(n) { ${w.log("link", "n")}; ${again} })(${scope.timers});`;
}

/** @type {Write} */
function windowMessage(w, scope) {
  w.declare("onmessage", () => `addEventListener("message", (e) => inbox[e.data]());`);
  w.declare("inbox", () => "const inbox = [];");
  return `postMessage(inbox.push(${w.callback("message", scope)}) - 1, "*");`;
}

/** One of the program's channels. Its `port2` may stay silent until something starts it. */
function channel(/** @type {Writer} */ w) {
  const name = w.pick("red", "red", "green", "blue");
  w.declare("inbox", () => "const inbox = [];");
  return w.declare(name, () => {
    const listener = "(e) => inbox[e.data](e.target)";
    const second = w.oneIn(4) ? `addEventListener("message", ${listener})` : `onmessage = ${listener}`;
    const ports = `${name}.port1.onmessage = ${listener}; ${name}.port2.${second};`;
    return `const ${name} = new MessageChannel(); ${ports}`;
  });
}

/** @type {(w: Writer) => string} */
const port = (w) => `${channel(w)}.${w.pick("port1", "port1", "port2")}`;

/** @type {Write} */
function portMessages(w, scope) {
  const sender = port(w);
  const post = () => {
    const reply = w.oneIn(4) && `port.postMessage(inbox.push(${w.callback("reply", scope)}) - 1);`;
    const steps = [`${w.log("port")};`, w.body({ ...scope, kind: "plain" }), reply];
    return `${sender}.postMessage(inbox.push((port) => { ${steps.filter(Boolean).join(" ")} }) - 1);`;
  };
  return w.some(1, w.oneIn(3) ? 4 : 1, post).join(" ");
}

/** @type {(w: Writer) => string} */
function controller(w) {
  const name = w.pick("boss", "boss", "chief");
  return w.declare(name, () => `const ${name} = new TaskController({ priority: ${priority(w)} });`);
}

/** @type {Write} */
function postTask(w, scope) {
  const ms = w.oneIn(16) && delay(w, scope);
  const inner = ms ? repeated(scope) : scope;
  const options = [
    w.oneIn(2) && `priority: ${priority(w)}`,
    w.oneIn(2) && `signal: ${controller(w)}.signal`,
    ms && `delay: ${ms}`,
  ];
  const yielding = () => {
    const rest = w.body({ ...inner, kind: "async" });
    return `async () => { ${w.log("task")}; await scheduler.yield(); ${w.log("continued")}; ${rest} }`;
  };
  const callback = w.oneIn(3) ? yielding() : handler(w, inner, "task");
  const call = `scheduler.postTask(${callback}, { ${options.filter(Boolean).join(", ")} })`;
  return `${w.oneIn(2) ? observe(w, call) : call};`;
}

/** A rejection that gets its handler in a later task, before or after it is reported. */
function lateHandler(/** @type {Writer} */ w, /** @type {Scope} */ scope) {
  if (scope.timers + 2 > UNCLAMPED_LEVELS) return false;
  const name = w.name("late");
  const attach = `setTimeout(() => ${name}.catch((v) => ${w.log("handled", "v")}))`;
  const when = w.oneIn(2) ? attach : `setTimeout(() => ${attach})`;
  return `const ${name} = Promise.reject("${name}"); ${when};`;
}

/** @type {Write} */
function awaitTask(w, scope) {
  if (scope.kind === "plain") return false;
  const sleep = () => `new Promise((ok) => setTimeout(ok, 0, ${value(w, scope)}))`;
  const canSleep = scope.timers < UNCLAMPED_LEVELS - 2;
  return `await ${canSleep && w.oneIn(2) ? sleep() : "scheduler.yield()"}; ${w.log("woke")};`;
}

/** @type {Rule[]} */
export const TASK_STATEMENTS = [
  [12, timeout],
  [2, interval],
  [1, clampedChain],
  [2, (w) => `clearTimeout(${timerIds(w)}.${w.pick("pop", "shift")}());`],
  [6, windowMessage],
  [9, portMessages],
  [2, (w) => `${channel(w)}.port2.start();`],
  [1, (w) => `${port(w)}.close();`],
  [10, postTask],
  [1, (w) => `${controller(w)}.abort("${w.name("abort")}");`],
  [2, (w) => `${controller(w)}.setPriority(${priority(w)});`],
  [2, (w, s) => `scheduler.yield().then(${w.callback("yielded", s)});`],
  [2, lateHandler],
  [12, awaitTask],
];

/** Listeners that half of the programs start with. @type {(w: Writer) => string[]} */
export function rejectionListeners(w) {
  if (w.oneIn(2)) return [];
  return ["unhandledrejection", "rejectionhandled"].map(
    (type) => `addEventListener("${type}", (e) => { e.preventDefault(); log("${type}", e.reason); });`,
  );
}
