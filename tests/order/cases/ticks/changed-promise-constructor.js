// then() and await must notice each way of changing a promise's constructor or species.
class Other extends Promise {}
const species = Object.getOwnPropertyDescriptor(Promise, Symbol.species);
const changes = {
  nothing() {},
  "own constructor": (promise) => (promise.constructor = Other),
  "own then": (promise) => (promise.then = Promise.prototype.then),
  prototype: (promise) => Object.setPrototypeOf(promise, Other.prototype),
  "shared constructor": () => (Promise.prototype.constructor = Other),
  "no constructor": () => delete Promise.prototype.constructor,
  "constructor getter": () => Object.defineProperty(Promise.prototype, "constructor", { get: () => (console.log("read"), Promise) }),
  "species value": () => Object.defineProperty(Promise, Symbol.species, { value: Other }),
  "species getter": () => Object.defineProperty(Promise, Symbol.species, { get: () => Other }),
  "no species": () => delete Promise[Symbol.species],
};
for (const [name, change] of Object.entries(changes)) {
  setTimeout(() => {
    const promise = Promise.resolve();
    let ticks = 0;
    change(promise);
    const isOther = promise.then() instanceof Other;
    (async () => {
      await promise;
      console.log(name, isOther, ticks);
    })();
    Object.defineProperty(Promise.prototype, "constructor", { value: Promise, writable: true, configurable: true });
    Object.defineProperty(Promise, Symbol.species, species);
    const count = () => ++ticks < 5 && queueMicrotask(count);
    queueMicrotask(count);
  });
}
