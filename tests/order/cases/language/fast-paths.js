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
