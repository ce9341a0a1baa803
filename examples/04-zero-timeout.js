// setTimeout(0)
setTimeout(() => console.log("first timer"), 0);
setTimeout(() => console.log("second timer"), 0);
console.log("the script ends");
