const p = document.body.appendChild(document.createElement("p"));
p.innerHTML = "one <b>two <i>three</i></b> four";
const range = new Range();
const show = (step) => console.log(step, JSON.stringify(`${range}`), range.startOffset, range.endOffset, p.innerHTML);
range.setStart(p.firstChild, 2);
range.setEnd(p.querySelector("i").firstChild, 3);
show("set");
p.firstChild.splitText(1);
show("split");
p.normalize();
show("normalized");
p.append(range.extractContents());
show("extracted");
range.selectNode(p.lastChild);
range.surroundContents(document.createElement("u"));
show("surrounded");

const iterator = document.createNodeIterator(p, NodeFilter.SHOW_ELEMENT);
const seen = [];
for (let node; (node = iterator.nextNode()); ) {
  seen.push(node.localName);
  if (node.localName === "b") node.remove();
}
console.log(seen.join(), document.evaluate("count(//u)", document).numberValue);

document.addEventListener("selectionchange", () => console.log("selectionchange", getSelection().type, getSelection().focusOffset));
getSelection().collapse(p, 0);
getSelection().selectAllChildren(p);
queueMicrotask(() => console.log("microtask"));
