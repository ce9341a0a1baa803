// Null resources cost one tick between them; sync and unreached ones cost none.
let tick = 0;
const log = (label) => console.log(`${label} at tick ${tick}`);
(function count() {
  if (++tick < 30) Promise.resolve().then(count);
})();

const sync = (name) => ({ [Symbol.dispose]: () => log(name) });
const run = (name, body) => body().then(() => log(`${name} done`), () => log(`${name} failed`));
run("nulls", async () => {
  await using first = null, second = null;
});
run("sync below null", async () => {
  using first = sync("below");
  await using second = null;
});
run("sync above null", async () => {
  await using first = null;
  using second = sync("above");
});
run("unreached", async () => {
  using first = sync("reached");
  if (tick) return;
  await using second = null;
});
run("throwing fallback", async () => {
  await using first = { [Symbol.dispose]() { throw new Error("no"); } };
});
run("loop", async () => {
  for (await using item of [sync("item"), null]) log("body");
});
