// disposeAsync() spends one await on each resource, whether or not it fails.
let tick = 0;
const log = (label) => console.log(`${label} at tick ${tick}`);
(function count() {
  if (++tick < 30) Promise.resolve().then(count);
})();

const stack = new AsyncDisposableStack();
stack.defer(() => log("deferred"));
stack.use(null);
stack.adopt("value", async (value) => { log(`adopted ${value}`); throw "second"; });
stack.defer(() => { log("throws"); throw "first"; });
stack.use({ async [Symbol.asyncDispose]() { log("used"); } });
stack.disposeAsync().catch((error) => log(`${error.error} suppressed ${error.suppressed}`));

const nulls = new AsyncDisposableStack();
nulls.use(null);
nulls.use(undefined);
nulls.disposeAsync().then(() => log("nulls"));
new AsyncDisposableStack().disposeAsync().then(() => log("empty"));
