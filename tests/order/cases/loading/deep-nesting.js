// The parser nests elements no deeper than Chromium's limit, and loses none.
document.write("<div>".repeat(100_000));
let depth = 0;
for (let node = document.body; node; node = node.lastElementChild) depth++;
console.log(document.querySelectorAll("div").length, depth);
document.body.remove();
