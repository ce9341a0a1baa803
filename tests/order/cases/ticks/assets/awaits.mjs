await 0;
console.log("awaits");
