// What kind of property error.stack is, and when its first line is fixed.
const first = (error) => error.stack.split("\n")[0];
const changed = new Error("before");
changed.message = "after";
changed.name = "Renamed";
console.log(first(changed));
changed.message = "again";
console.log(first(changed));

class Plain extends Error {}
class Named extends Error {
  constructor(message) {
    super(message);
    Error.captureStackTrace(this, Named);
    this.name = "Other";
  }
}
class Computed extends Error {
  get name() { return "Getter"; }
}
console.log([new Plain("a"), new Named("b"), new Computed("c")].map(first).join());
const target = { message: "before" };
Error.captureStackTrace(target);
target.message = "after";
console.log(first(target), Object.keys(target).join());

const error = new TypeError("text", { cause: 1 });
console.log(Object.getOwnPropertyNames(error).join(), "stack" in Error.prototype);
console.log(Object.create(error).stack);
error.stack = 5;
console.log(error.stack, JSON.stringify(error));
error.stack = "\nmine";
console.log(JSON.stringify(error.stack));
console.log(delete error.stack, error.stack);
try {
  null.a;
} catch (thrown) {
  console.log(Object.getOwnPropertyNames(thrown).join());
}

Error.prepareStackTrace = (error, frames) => `${error.message} ${frames[0].getFunctionName()} ${frames[0].getLineNumber()}`;
console.log((function maker() { return new Error("prepared").stack; })());
