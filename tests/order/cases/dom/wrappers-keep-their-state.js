// Nothing but the tree holds these nodes while they are moved, removed and reported.
const churn = () => { for (let i = 0; i < 2000; i++) document.createElement("p").append(document.createElement("b"), "x"); };
const marked = (mark) => Object.assign(document.createElement("i"), { mark });
const fragment = new DocumentFragment();
fragment.append(marked("from a fragment"));
document.body.replaceChildren(fragment);
churn();
console.log(document.body.firstChild.mark);

let leaf = marked("root").appendChild(marked("middle")).appendChild(marked("leaf"));
leaf.parentNode.append(marked("sibling"));
churn();
console.log(leaf.getRootNode().mark, leaf.parentNode.mark, leaf.nextSibling.mark);

const attribute = (() => { const owner = marked("owner"); owner.id = "a"; return owner.attributes[0]; })();
const contents = Object.assign(document.createElement("template"), { innerHTML: "<p>in a template" }).content;
const foreign = Object.assign(document.implementation.createHTMLDocument(), { mark: "document" }).createElement("p");
churn();
console.log(attribute.ownerElement.mark, contents.textContent, foreign.ownerDocument.mark);

new MutationObserver(([record]) => console.log("removed:", record.removedNodes[0].mark)).observe(document.body, { childList: true });
document.body.textContent = "";
churn();
