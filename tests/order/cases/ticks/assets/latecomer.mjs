import "./imports-awaits.mjs";
console.log("latecomer");
