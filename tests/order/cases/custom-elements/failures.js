// What is thrown and what is only reported, when a definition or a constructor is at fault.
addEventListener("error", (event) => { console.log(`reported ${event.error.name}`); event.preventDefault(); });
const attempt = (action) => { try { action(); } catch (error) { console.log(`thrown ${error.name}`); } };
class Plain extends HTMLElement {}
attempt(() => new Plain());
attempt(() => customElements.define("plain", Plain));
customElements.define("x-plain", Plain);
attempt(() => customElements.define("x-other", Plain));
attempt(() => customElements.define("x-blink", class {}, { extends: "blink" }));
attempt(() => customElements.define("x-reenter", class { static get formAssociated() { customElements.define("x-in", class {}); } }));
console.log(new Plain().localName, customElements.getName(Plain));
customElements.define("x-eager", class extends HTMLElement { constructor() { super(); this.id = "a"; } });
const eager = document.createElement("x-eager");
console.log(eager.constructor.name, eager.matches(":defined"));
document.body.innerHTML = "<x-fails a=1></x-fails>";
customElements.define("x-fails", class extends HTMLElement {
  constructor() { super(); throw new RangeError(); }
  connectedCallback() { console.log("never"); }
});
console.log(document.body.firstChild.matches(":defined"));
customElements.define("x-wrong", class extends HTMLDivElement {}, { extends: "p" });
console.log(document.createElement("p", { is: "x-wrong" }).constructor.name);
