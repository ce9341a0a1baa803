// Each kind of reflected attribute, read from markup and written back.
const read = (tag, property, attribute, values) => {
  const element = document.createElement(tag);
  const results = [element[property]];
  for (const value of values) {
    element.setAttribute(attribute, value);
    results.push(element[property]);
  }
  console.log(tag, property, JSON.stringify(results).replaceAll(location.origin, ""));
};
const write = (tag, property, values) => {
  const element = document.createElement(tag);
  const results = values.map((value) => {
    try { element[property] = value; } catch (error) { return error.name; }
    return element.attributes[0]?.value ?? null;
  });
  console.log(tag, property, "=", JSON.stringify(results));
};
const numbers = [" 7x", "+0", "-2", "2000", "2147483648", "x"];
for (const [tag, property] of [["ol", "start"], ["td", "colSpan"], ["td", "rowSpan"], ["canvas", "width"], ["div", "tabIndex"], ["button", "tabIndex"]]) {
  read(tag, property, property, numbers);
  write(tag, property, [3.9, 0, -1, 2 ** 31]);
}
read("q", "cite", "cite", ["a b", "http://["]);
read("div", "dir", "dir", ["RTL", "up"]);
read("track", "kind", "kind", ["Captions", "x"]);
read("video", "crossOrigin", "crossorigin", ["", "use-credentials", "x"]);
read("div", "popover", "popover", ["", "HINT"]);
for (const property of ["hidden", "translate", "spellcheck", "draggable", "contentEditable", "autocapitalize", "autocorrect", "writingSuggestions"]) {
  read("div", property, property, ["", "until-found", "no", "false", "true", "off", "on"]);
  write("div", property, [true, "until-found", "", false, null, "inherit"]);
}
write("body", "bgColor", [null, undefined]);
write("div", "title", [null]);
write("div", "ariaLabel", ["a", null, "b", undefined]);
write("div", "inert", [1, 0]);

document.body.innerHTML = `<p id=a aria-labelledby="b x c" data-user-id=1 data-x-1=2></p><p id=b></p><p id=c></p>`;
console.log(a.ariaLabelledByElements.map(({ id }) => id).join(), a.ariaLabelledByElements === a.ariaLabelledByElements);
a.ariaActiveDescendantElement = b;
console.log(a.getAttribute("aria-activedescendant") === "", a.ariaActiveDescendantElement === b);
a.setAttribute("aria-activedescendant", "c");
console.log(a.ariaActiveDescendantElement === c);
a.dataset.longName = 5;
a.dataset.toString = "shadowed";
delete a.dataset.userId;
console.log(JSON.stringify(a.dataset), a.getAttribute("data-long-name"), "long-name" in a.dataset, a.dataset === a.dataset);
try { a.dataset["a-b"] = 1; } catch (error) { console.log(error.name); }
b.innerText = "one\r\ntwo\n";
console.log(b.innerHTML, JSON.stringify(b.innerText));
document.body.innerHTML = "x<i></i>z";
document.body.firstElementChild.outerText = "y";
console.log(document.body.childNodes.length, document.body.innerHTML);

const name = (element) => element.constructor.name;
console.log(["h2", "nav", "xmp", "blink", "x-y", "foo"].map((tag) => name(document.createElement(tag))).join());
document.body.innerHTML = `<svg class=a><circle/><linearGradient/><use href="#a"/><foo/></svg><math><mi>`;
console.log([...document.body.querySelectorAll("*")].map(name).join());
const svg = document.body.firstChild;
svg.className.baseVal += " b";
console.log(svg.getAttribute("class"), svg.firstChild.ownerSVGElement === svg, svg.children[2].href.baseVal);
