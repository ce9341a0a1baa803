// Each loop would take minutes if it were quadratic, and none may recurse on the depth.
const SIZE = 100000;
const innermost = document.createElement("b");
let outermost = innermost;
for (let i = 0; i < 3000; i++) {
  const parent = document.createElement("b");
  parent.append(outermost);
  outermost = parent;
}
outermost.addEventListener("ping", (event) => console.log("path", event.composedPath().length));
innermost.dispatchEvent(new Event("ping", { bubbles: true }));
console.log(outermost.cloneNode(true).isEqualNode(outermost), outermost.outerHTML.length);

const list = document.createElement("ul");
while (list.childNodes.length < SIZE) list.appendChild(document.createElement("li")).className = "item";
for (let i = list.children.length - 1; i >= 0; i -= 2) list.children[i].remove();
const items = list.getElementsByClassName("item");
while (items[0]) items[0].remove();
console.log(list.childElementCount);
