// Microtasks
setTimeout(() => console.log("timer"), 0);
Promise.resolve()
  .then(() => console.log("first then"))
  .then(() => console.log("second then"));
queueMicrotask(() => console.log("queueMicrotask"));
console.log("the script ends");
