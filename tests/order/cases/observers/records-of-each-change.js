const root = document.body.appendChild(document.createElement("div"));
const observer = new MutationObserver(() => {});
const names = (nodes) => [...nodes].map((node) => node?.localName ?? node?.data ?? "-").join();
const describe = (r) => r.type === "childList"
  ? `${r.target.nodeName} +${names(r.addedNodes)} -${names(r.removedNodes)} (${names([r.previousSibling, r.nextSibling])})`
  : `${r.attributeName ?? "data"} was ${r.oldValue}`;
const three = "<a></a><b></b><i></i>";
for (const [markup, change] of [
  ["same", () => { root.textContent = "same"; }],
  ["old", () => { root.textContent = "new"; }],
  ["", () => { root.textContent = ""; }],
  ["same", () => { root.innerHTML = "same"; }],
  ["old", () => { root.innerHTML = three; }],
  ["same", () => { root.firstChild.data = "same"; }],
  [three, (a, b) => root.append(b, "x", a)],
  [three, (a, b, i) => root.appendChild(i)],
  [three, (a, b) => root.insertBefore(a, b)],
  [three, (a, b) => root.insertBefore(b, b)],
  [three, (a, b) => root.replaceChild(a, b)],
  [three, (a, b) => root.replaceChild(b, b)],
  [three, (a, b) => root.replaceChildren(b)],
  [three, (a, b) => root.replaceChildren(b, a)],
  [three, (a, b) => b.replaceWith("x", a)],
  [three, (a, b, i) => b.before(i, "x")],
  [three, (a, b) => { b.outerHTML = "x"; }],
  ["x<b></b>z", (x, b) => { b.outerHTML = "y"; }],
  [three, (a, b, i) => root.moveBefore(i, a)],
  ["<a class='x  y'></a>", (a) => { a.classList.add("x"); a.classList.toggle("y", true); a.classList.remove("z"); }],
  [three, (a) => { a.classList.remove("z"); a.removeAttribute("id"); a.toggleAttribute("hidden"); }],
  ["xyz", (text) => { text.splitText(1).splitText(1); root.normalize(); }],
]) {
  root.innerHTML = markup;
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  change(...root.childNodes);
  console.log(`${change}`, "=>", observer.takeRecords().map(describe).join("; "));
  observer.disconnect();
}
