// Priorities
scheduler.postTask(() => console.log("background"), { priority: "background" });
setTimeout(() => console.log("timer"), 0);
scheduler.postTask(() => console.log("user-visible"));
scheduler.postTask(() => console.log("user-blocking"), { priority: "user-blocking" });
