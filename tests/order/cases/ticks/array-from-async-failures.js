// Array.fromAsync closes its iterator after any failure, and never after a normal end.
let tick = 0;
const log = (label) => console.log(`${label} at tick ${tick}`);
(function count() {
  if (++tick < 30) Promise.resolve().then(count);
})();

const report = (name, promise) =>
  promise.then(
    (array) => log(`${name}: [${array}]`),
    (error) => log(`${name}: ${error.name ?? error}`),
  );
function iterate(name, next, close = () => ({})) {
  let closes = 0;
  const iterator = { next, return: () => (log(`${name}: return`), close(closes++)) };
  report(name, Array.fromAsync({ [Symbol.asyncIterator]: () => iterator }, () => { throw "map"; }));
}
iterate("ends", () => ({ done: true }));
iterate("map throws", () => ({ value: 1 }));
iterate("next rejects", () => Promise.reject("next"));
iterate("return rejects", () => ({ value: 1 }), (closes) => (closes ? {} : Promise.reject("close")));
iterate("return throws", () => ({ value: 1 }), () => { throw "close"; });
report("array-like", Array.fromAsync({ length: 2, 0: Promise.resolve(1), 1: 2 }, async (n) => n * 2));
report("bad map", Array.fromAsync([], 0));
report("null", Array.fromAsync(null));
