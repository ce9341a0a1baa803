// The `then` of what a task returns runs in the task's scheduling state.
const then = (resolve) => {
  scheduler.yield().then(() => console.log("yielded"));
  setTimeout(() => console.log("timeout"));
  resolve();
};
scheduler.postTask(() => ({ then }), { priority: "background" });
