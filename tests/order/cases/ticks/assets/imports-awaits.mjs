import "./awaits.mjs";
console.log("imports-awaits");
