// Starvation
setTimeout(() => console.log("the timer, at last"), 0);
let left = 1000;
function again() {
  if (left-- > 0) queueMicrotask(again);
  else console.log("the microtasks stop");
}
again();
