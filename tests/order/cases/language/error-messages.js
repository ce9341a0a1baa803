// The wording of common errors from the language and its library.
"use strict";
function report(...attempts) {
  for (const attempt of attempts) {
    try {
      attempt();
      console.log("no error");
    } catch (error) {
      console.log(`${error.name}: ${error.message}`);
    }
  }
}

const fixed = 1;
const frozen = Object.freeze({ a: 1 });
class Point {
  #x;
  get x() { return this.#x; }
  static read(point) { return point.#x; }
}
let nothing;
report(
  () => nothing.a,
  () => null[0],
  () => nothing[Symbol.iterator],
  () => (nothing.a = 1),
  () => (null["b"] = 1),
  () => missing,
  () => (fixed = 2),
  () => { const local = 1; local++; },
  () => { early; let early; },
  () => new (class extends Point { constructor() { this.a = 1; } })(),
  () => new (class extends Point { constructor() {} })(),
  () => Point(),
  () => Map(),
  () => Point.read({}),
  () => (frozen.a = 2),
  () => (frozen.b = 2),
  () => delete frozen.a,
  () => (new Point().x = 1),
  () => Object.freeze([]).push(1),
  () => Object.defineProperty(frozen, "a", { value: 2 }),
  () => "a" in nothing,
  () => "a" in "text",
  () => frozen instanceof nothing,
  () => frozen instanceof frozen,
  () => Object.keys(null),
  () => `${Symbol()}`,
  () => +Symbol(),
  () => `${Object.create(null)}`,
  () => +1n,
  () => 1n + 1,
  () => 1n / 0n,
  () => new Array(-1),
  () => ([].length = 1.5),
  () => "a".repeat(-1),
  () => "ab".repeat(2 ** 30),
  () => [].reduce((a) => a),
  () => (1).toFixed(101),
  () => (1).toPrecision(0),
  () => (1).toString(1),
  () => new Date(NaN).toISOString(),
  () => decodeURIComponent("%"),
  () => new WeakMap().set(1, 1),
);
Promise.any([]).catch((error) => console.log(`${error}`));
const cycle = Promise.resolve().then(() => cycle);
cycle.catch((error) => console.log(`${error}`));
