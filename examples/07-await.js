// async and await
async function save() {
  console.log("save starts at once");
  await null;
  console.log("save goes on in a microtask");
  await new Promise((resolve) => setTimeout(resolve, 100));
  console.log("save ends in the timer's task");
}
save();
setTimeout(() => console.log("another timer"), 0);
console.log("the caller goes on");
