// Web Locks: the order of grants, and the microtasks around a lock's callback and its release.
const log = (what) => (value) => console.log(what, value?.name ?? value);
const ticks = async (what) => {
  for (let tick = 1; tick <= 4; tick++) console.log(what, await tick);
};
const { locks } = navigator;

async function main() {
  const first = locks.request("a", (lock) => (ticks("after the callback"), `${lock.name} ${lock.mode}`));
  first.then(log("first"));
  await locks.request("a", async () => "second").then(log("async"));
  await locks.request("a", () => { throw new RangeError(); }).catch(log("thrown"));

  let release;
  await new Promise((granted) => {
    locks.request("b", { mode: "shared" }, () => new Promise((done) => granted((release = done)))).catch(log("holder"));
  });
  await locks.request("b", { mode: "shared" }, log("shared too"));
  await locks.request("b", { ifAvailable: true }, log("if available"));
  const controller = new AbortController();
  const waiting = locks.request("b", { signal: controller.signal }, log("never")).catch(log("aborted"));
  const { held, pending } = await locks.query();
  console.log(held.map((lock) => lock.mode).join(), pending.map((lock) => lock.mode).join());
  controller.abort();
  await waiting;
  await locks.request("-", () => {}).catch(log("bad name"));
  release();
  await locks.request("b", log("exclusive at last"));
}
main();
