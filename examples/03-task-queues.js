// Web APIs and task queues
setTimeout(() => console.log("the timer fires"), 1000);
fetch("data:,hello").then(() => console.log("the reply has come"));
console.log("the script ends");
