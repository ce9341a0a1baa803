// One thread and its stack
function square(n) {
  console.log("square");
  return n * n;
}
function report(n) {
  console.log("report starts");
  console.log(square(n));
  console.log("report ends");
}
report(4);
