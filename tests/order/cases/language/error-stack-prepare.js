function inner() {
  return new Error("made").stack;
}
Error.stackTraceLimit = 2;
Error.prepareStackTrace = (error, frames) => `${frames.length} frames\n${error.stack}`;
const object = { outer: () => inner.call(undefined) };
console.log(object.outer().replace(/ \(.*/g, ""));
