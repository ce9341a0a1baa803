// Why timers are late
const start = Date.now();
setTimeout(() => console.log("10 ms timer, late:", Date.now() - start >= 200), 10);
while (Date.now() < start + 200);
setTimeout(() => console.log("0 ms timer"), 0);
