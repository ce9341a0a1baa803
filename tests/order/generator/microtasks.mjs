// Rules for everything whose order the JavaScript engine decides.

/** @typedef {import("./writer.mjs").Writer} Writer */
/** @typedef {import("./writer.mjs").Scope} Scope */
/** @typedef {import("./writer.mjs").Rule} Rule */
/** @typedef {(w: Writer, scope: Scope) => string} Write */

/** @type {(scope: Scope) => Scope} */
const plain = (scope) => ({ ...scope, kind: "plain" });
/** @type {(scope: Scope) => Scope} */
const repeated = (scope) => ({ ...scope, once: false });
/** @type {(w: Writer) => string} */
const reason = (w) => `"${w.name("e")}"`;

/** A promise that any part of the program may settle or wait for. @type {(w: Writer) => string} */
function deferred(w) {
  const name = w.pick("left", "right");
  return w.declare(name, () => `const ${name} = Promise.withResolvers();`);
}

/** @type {(w: Writer) => string} */
const constructor = (w) => (w.oneIn(8) ? w.declare("Sub", () => "class Sub extends Promise {}") : "Promise");

/** Anything that can be awaited. @type {Write} */
export const value = (w, scope) => w.expand(VALUES, scope) ?? w.choose(SIMPLE_VALUES, scope);

/** @type {Write} */
const promise = (w, scope) => w.expand(PROMISES, scope) ?? `Promise.resolve(${w.below(9)})`;

/** @type {Write} */
const list = (w, scope) => `[${w.some(0, 3, () => value(w, scope)).join(", ")}]`;

/** The last statement of a function. @type {Write} */
function ending(w, scope) {
  if (w.oneIn(7)) return `throw ${reason(w)};`;
  return w.oneIn(2) ? `return ${value(w, scope)};` : w.pick("", "", "return;");
}

/** @type {(w: Writer, scope: Scope, prefix: string) => string} */
export const handler = (w, scope, prefix) => w.callback(prefix, scope, { shows: "v", last: ending(w, plain(scope)) });

/** @type {(w: Writer, scope: Scope, kind: Scope["kind"]) => string} */
function asyncBody(w, scope, kind) {
  const inner = { ...scope, kind };
  const first = kind === "generator" ? `yield ${value(w, inner)};` : "";
  const parts = [w.body(inner, 3), w.oneIn(2) && first, ending(w, inner)];
  return `{ ${w.log(kind)}; ${parts.filter(Boolean).join(" ")} }`;
}

/** @type {Write} */
function thenable(w, scope) {
  const settle = () => `${w.pick("ok", "ok", "ok", "no")}(${value(w, plain(scope))})`;
  const action = w.pick(
    () => `${settle()};`,
    () => `${settle()}; ${settle()};`,
    () => `queueMicrotask(() => ${settle()});`,
    () => `throw ${reason(w)};`,
  );
  return `({ then(ok, no) { ${w.log("thenable")}; ${action()} } })`;
}

/** An iterator written out by hand, which may lack methods or break the protocol. */
function handmadeIterator(/** @type {Writer} */ w, /** @type {Scope} */ scope, isAsync = true) {
  const method = (/** @type {string} */ name, /** @type {string} */ done) => {
    const result = `{ value: ${value(w, repeated(plain(scope)))}, done: ${done} }`;
    const faults = [`throw ${reason(w)};`, "return 0;", `return Promise.reject(${reason(w)});`];
    // A sync iterator that returns promises is never done.
    const last = w.oneIn(6) ? faults[w.below(isAsync ? 3 : 2)] : `return ${result};`;
    // Chromium's Array.fromAsync calls return() for as long as it rejects.
    const guard = name === "return" ? "if (this.closes++) return { done: true }; " : "";
    const prefix = isAsync && w.oneIn(2) ? "async " : "";
    return `${prefix}${name}(v) { ${w.log(name, "v")}; ${guard}${last} }`;
  };
  const members = [
    `n: 0, closes: 0, [Symbol.${isAsync ? "asyncIterator" : "iterator"}]() { return this; }`,
    method("next", `++this.n > ${w.below(3)}`),
    !w.oneIn(4) && method("return", w.pick("true", "true", "false")),
    w.oneIn(2) && method("throw", w.pick("true", "false")),
  ];
  return `({ ${members.filter(Boolean).join(", ")} })`;
}

/** @type {Write} */
const asyncGenerator = (w, scope) => `(async function* () ${asyncBody(w, scope, "generator")})()`;

/** @type {Write} */
function syncGenerator(w, scope) {
  const yields = w.some(1, 2, () => `yield ${value(w, plain(scope))};`).join(" ");
  return `(function* () { try { ${yields} } finally { ${w.log("closed")}; } })()`;
}

/** @type {Rule[]} */
const ITERABLES = [
  [5, asyncGenerator],
  [2, syncGenerator],
  [2, list],
  [2, (w, scope) => handmadeIterator(w, scope)],
  [2, (w, scope) => handmadeIterator(w, scope, false)],
];

/** @type {Write} */
const iterable = (w, scope) => w.expand(ITERABLES, scope) ?? list(w, scope);

/** @type {Write} */
function fromAsync(w, scope) {
  const arrayLike = () => `{ length: 2, 0: ${value(w, scope)}, 1: ${value(w, scope)} }`;
  const items = w.oneIn(4) ? arrayLike() : iterable(w, scope);
  return `Array.fromAsync(${items}${w.oneIn(2) ? `, ${handler(w, repeated(scope), "map")}` : ""})`;
}

/** @type {(w: Writer, scope: Scope, isAsync: boolean) => string} */
function resource(w, scope, isAsync) {
  if (w.oneIn(4)) return "null";
  if (isAsync && w.oneIn(8)) return asyncGenerator(w, scope);
  const symbol = isAsync && !w.oneIn(3) ? "asyncDispose" : "dispose";
  return `{ [Symbol.${symbol}]: ${handler(w, scope, symbol)} }`;
}

/** @type {Write} */
function disposeStack(w, scope) {
  const inner = plain(scope);
  const entries = w.some(0, 3, () =>
    w.oneIn(3) ? `s.defer(${handler(w, inner, "defer")});` : `s.use(${resource(w, inner, true)});`,
  );
  return `((s) => { ${entries.join(" ")} return s.disposeAsync(); })(new AsyncDisposableStack())`;
}

/** @type {Rule[]} */
const PROMISES = [
  [4, (w, s) => `${constructor(w)}.resolve(${value(w, s)})`],
  [2, (w) => `${constructor(w)}.reject(${reason(w)})`],
  [2, (w, s) => `new ${constructor(w)}((ok) => ok(${value(w, plain(s))}))`],
  [2, (w) => `${deferred(w)}.promise`],
  [6, (w, s) => `${promise(w, s)}.then(${handler(w, s, "then")})`],
  [2, (w, s) => `${promise(w, s)}.catch(${handler(w, s, "catch")})`],
  [2, (w, s) => `${promise(w, s)}.finally(${handler(w, s, "finally")})`],
  [4, (w, s) => `${constructor(w)}.${w.pick("all", "allSettled", "any", "race")}(${list(w, s)})`],
  [1, (w, s) => `${constructor(w)}.try(${handler(w, s, "try")})`],
  [8, (w, s) => `(async () => ${asyncBody(w, s, "async")})()`],
  [2, fromAsync],
  [1, disposeStack],
];

/** @type {Rule[]} */
const SIMPLE_VALUES = [
  [4, (w) => `${w.below(9)}`],
  [3, (w) => `Promise.resolve(${w.below(9)})`],
  [1, (w) => `Promise.reject(${reason(w)})`],
];

/** @type {Rule[]} */
const VALUES = [...SIMPLE_VALUES, [4, (w, s) => w.choose(PROMISES, s)], [2, thenable]];

/** Logs how the promise `source` settles; some rejections are left unhandled. */
export function observe(/** @type {Writer} */ w, /** @type {string} */ source) {
  const onRejected = w.oneIn(4) ? "" : `, (v) => ${w.log("rejected", "v")}`;
  return `${source}.then((v) => ${w.log("fulfilled", "v")}${onRejected})`;
}

/** Requests to one async generator, some queued at once and some after an earlier one settles. */
function driveGenerator(/** @type {Writer} */ w, /** @type {Scope} */ scope) {
  const name = w.name("g");
  const request = () => {
    const method = w.pick("next", "next", "next", "return", "throw");
    const argument = method === "return" ? value(w, plain(scope)) : w.below(9);
    return observe(w, `${name}.${method}(${argument})`);
  };
  const step = () => (w.oneIn(3) ? `${request()}.finally(() => ${request()});` : `${request()};`);
  return `const ${name} = ${asyncGenerator(w, scope)}; ${w.some(1, 4, step).join(" ")}`;
}

/** @type {Write} */
function forAwait(w, scope) {
  const source = iterable(w, scope);
  const exit = w.pick("", "", "", "break;", "continue;", "return 1;", `throw ${reason(w)};`);
  const body = `${w.log("item", "v")}; ${w.body(repeated(scope))} ${exit}`;
  return `for await (const v of ${source}) { ${body} } ${w.log("looped")};`;
}

/** @type {Write} */
function usingBlock(w, scope) {
  const declarations = w.some(1, 3, () => {
    const isAsync = !w.oneIn(3);
    return `${isAsync ? "await " : ""}using ${w.name("r")} = ${resource(w, scope, isAsync)};`;
  });
  const rest = `${w.body(scope, 1)} ${w.oneIn(4) ? ending(w, scope) : ""}`;
  return `{ ${declarations.join(" ")} ${rest} } ${w.log("disposed")};`;
}

/** @type {Write} */
function tryBlock(w, scope) {
  const body = w.body(scope, 3);
  const clause = w.oneIn(2) ? `catch (v) { ${w.log("caught", "v")}` : `finally { ${w.log("left")}`;
  return `try { ${body} } ${clause}; ${w.body(scope)} }`;
}

/** @type {Rule[]} */
export const MICROTASK_STATEMENTS = [
  [8, (w, s) => `${observe(w, w.choose(PROMISES, s))};`],
  [2, (w, s) => `queueMicrotask(${w.callback("microtask", s)});`],
  [2, (w, s) => `${deferred(w)}.${w.pick("resolve", "resolve", "reject")}(${value(w, s)});`],
  [3, driveGenerator],
  [8, (w, s) => s.kind !== "plain" && `${w.log("awaited", `await ${value(w, s)}`)};`],
  [7, (w, s) => s.kind !== "plain" && forAwait(w, s)],
  [4, (w, s) => s.kind !== "plain" && usingBlock(w, s)],
  [6, (w, s) => s.kind !== "plain" && tryBlock(w, s)],
  [12, (w, s) => s.kind === "generator" && `${w.log("resumed", `yield ${value(w, s)}`)};`],
  [14, (w, s) => s.kind === "generator" && `${w.log("delegated", `yield* ${iterable(w, s)}`)};`],
];
