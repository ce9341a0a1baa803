// Starvation
setTimeout(() => console.log("the timer, at last"), 0);
const end = Date.now() + 100;
function again() {
  if (Date.now() < end) queueMicrotask(again);
  else console.log("the microtasks stop");
}
again();
