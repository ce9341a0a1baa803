// The edges of the interpreter's short cuts.
const show = (value) => (Object.is(value, -0) ? "-0" : String(value));
const numbers = [0, -0, 1, -1, 7, 0.5, 2 ** 31, -(2 ** 31), 2 ** 53 + 2, 2 ** 63, 1e300, Infinity, NaN];
for (const a of numbers) {
  console.log(numbers.map((b) => show(a % b)).join());
  console.log(numbers.map((b) => [a < b, a <= b, a > b, a >= b, a == b, a != b, a === b, a !== b].map(Number).join("")).join());
}

console.log(JSON.stringify({ a: 1, get b() { return 2; }, a: 3, b: 4, 0: 5 }));
class Given { constructor(object) { return object; } }
class Stamp extends Given { length = 1; }
for (const object of [{ length: 0 }, [], Object.freeze({}), new Proxy({}, { defineProperty: () => false })]) {
  try {
    console.log(new Stamp(object).length);
  } catch (error) {
    console.log(error.name);
  }
}

const values = [undefined, null, true, false, 0, 1, 1n, "", "a", Symbol.iterator, Object, {}, NaN];
for (const a of values) {
  console.log(values.map((b) => `${+(a === b)}${+(a !== b)}${a === b ? "y" : "n"}${a !== b ? "y" : "n"}${+(a == b)}`).join());
}
for (const start of [1, "1", 1n, 2 ** 31 - 1, null, { valueOf: () => 5 }]) {
  let local = start, captured = start;
  const step = () => { captured--; captured--; captured = captured * captured; };
  local++;
  step();
  console.log(typeof local, String(local), typeof captured, String(captured));
}
for (const assign of [() => { early = 1; let early; }, () => { early++; let early; }, () => { const set = () => { early = 1; }; set(); let early; }]) {
  try {
    assign();
  } catch (error) {
    console.log(error.message);
  }
}
