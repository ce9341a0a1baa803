// A rejected argument of return() reaches the iterator behind yield* through next().
let tick = 0;
const log = (label) => console.log(`${label} at tick ${tick}`);
(function count() {
  if (++tick < 30) Promise.resolve().then(count);
})();

async function* inner() {
  try {
    log(`resumed with ${yield 1}`);
    yield 2;
  } catch (error) {
    log(`caught ${error}`);
  }
}
async function* outer() {
  yield* inner();
}
const generator = outer();
generator.next();
generator.return(Promise.reject("no")).then(
  (result) => log(JSON.stringify(result)),
  (error) => log(`rejected with ${error}`),
);
