// After each of many arbitrary changes, every live list agrees with a fresh query.
let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const root = document.body.appendChild(document.createElement("main"));
const nodes = [root];
const lists = [
  [root.childNodes, () => { const all = []; for (let n = root.firstChild; n; n = n.nextSibling) all.push(n); return all; }],
  [root.children, () => root.querySelectorAll(":scope > *")],
  [root.getElementsByTagName("B"), () => root.querySelectorAll("b")],
  [document.getElementsByClassName("x y"), () => document.querySelectorAll(".x.y")],
];
const pick = () => nodes[random(3) ? random(nodes.length) : 0];
const changes = [
  () => nodes.push(pick().appendChild(document.createElement(random(2) ? "b" : "i"))),
  () => pick().prepend("text"),
  () => { pick().className = ["x", "x y", "y x z", ""][random(4)]; },
  () => { const node = pick(); if (node !== root) node.remove(); },
  () => {
    const [parent, node] = [pick(), pick()];
    if (node !== root && !node.contains(parent)) parent.insertBefore(node, parent.childNodes[random(40)] ?? null);
  },
];
let disagreements = 0;
for (let step = 0; step < 1500; step++) {
  changes[random(changes.length)]();
  const [live, query] = lists[random(lists.length)];
  const fresh = [...query()];
  if (live.length !== fresh.length || fresh.some((node, index) => live[index] !== node)) disagreements++;
}
console.log(disagreements, lists.map(([live]) => live.length).join());
