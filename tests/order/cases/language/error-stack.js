// The format of error.stack, and where each frame points.
const print = (error) => console.log(error.stack.replace(/[^\s(]*\//g, ""));
function attempt(action) {
  try {
    action();
  } catch (error) {
    print(error);
  }
}
function fail(message) {
  throw new RangeError(message);
}
class Shape {
  constructor(broken) {
    if (broken) fail("constructor");
  }
  area() { return 1 + fail("method"); }
  static of() { fail("static"); }
}
class Problem extends Error {
  constructor(message) {
    super(message);
    this.name = "Problem";
  }
}
const tools = { run() { fail("object"); } };
let nothing;

print(new Error());
print(Error("two\nlines"));
print(new Problem("subclass"));
attempt(() => fail(String(1)));
attempt(() => new Shape(true));
attempt(() => new Shape().area());
attempt(() => Shape.of());
attempt(() => tools.run());
attempt(() => tools["run"]());
attempt(() => [1].forEach(function each() { fail("callback"); }));
attempt(() => JSON.parse("{"));
attempt(() => tools.missing.deeper);
attempt(() => nothing[0]);
attempt(() => { nothing.field = tools; });
attempt(() => tools
  .missing(1, tools));
attempt(() => 1 + undeclared);

const target = { name: "Custom", message: "captured" };
(function outer() {
  (function inner() { Error.captureStackTrace(target, inner); })();
})();
print(target);
Error.stackTraceLimit = 1;
attempt(() => fail("one frame"));
Error.stackTraceLimit = 0;
attempt(() => fail("no frames"));
