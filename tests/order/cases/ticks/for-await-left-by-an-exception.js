// for await waits for return() when its body throws. When next() fails, only a sync iterator is closed.
let tick = 0;
const log = (label) => console.log(`${label} at tick ${tick}`);
(function count() {
  if (++tick < 30) Promise.resolve().then(count);
})();

async function loop(name, symbol, next) {
  const iterator = {
    next,
    return() {
      log(`${name}: return`);
      return Promise.resolve().then(() => Promise.reject("ignored"));
    },
  };
  try {
    for await (const value of { [symbol]: () => iterator }) throw value;
  } catch (error) {
    log(`${name}: caught ${error.name ?? error}`);
  }
}
loop("body", Symbol.asyncIterator, () => ({ value: "from the body" }));
loop("rejected next", Symbol.asyncIterator, () => Promise.reject("from next"));
loop("bad result", Symbol.asyncIterator, () => 0);
loop("sync next", Symbol.iterator, () => { throw "from next"; });
