// Every way to make, move and copy a custom element, with the callbacks that each brings.
const logging = (Base) => class extends Base {
  static observedAttributes = ["a", "style"];
  constructor() { super(); console.log(`  constructor ${this.localName}`); }
  connectedCallback() { console.log("  connected"); }
  disconnectedCallback() { console.log("  disconnected"); }
  adoptedCallback(from) { console.log(`  adopted ${from === document}`); }
  attributeChangedCallback(...values) { console.log(`  attribute ${JSON.stringify(values)}`); }
};
customElements.define("x-a", logging(HTMLElement));
customElements.define("x-p", class extends logging(HTMLParagraphElement) {
  connectedMoveCallback() { console.log("  moved"); }
}, { extends: "p" });
const { body } = document;
const template = Object.assign(document.createElement("template"), { innerHTML: "<x-a a=t></x-a>" });
const steps = {
  innerHTML: () => (body.innerHTML = "<x-a a=1></x-a><p is=x-p></p>"),
  clone: () => body.cloneNode(true),
  cloneTemplate: () => template.content.cloneNode(true),
  importTemplate: () => document.importNode(template.content, true),
  upgrade: () => customElements.upgrade(document.adoptNode(template.content.firstChild)),
  createBuiltIn: () => console.log(document.createElement("p", { is: "x-p" }).outerHTML),
  style: () => (body.firstChild.style.top = "1px"),
  moveBefore: () => [...body.children].forEach((child) => body.moveBefore(child, null)),
  adopt: () => document.implementation.createHTMLDocument().body.append(body.firstChild),
};
for (const [name, step] of Object.entries(steps)) {
  console.log(name);
  step();
}
