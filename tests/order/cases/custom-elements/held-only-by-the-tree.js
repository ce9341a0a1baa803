// An element that no variable holds still hears that it was removed, and observers get that same object.
customElements.define("x-item", class extends HTMLElement {
  mark = "marked";
  disconnectedCallback() { console.log(`disconnected ${this.mark}`); }
});
document.body.innerHTML = "<x-item></x-item><p><x-item></x-item></p><i></i>";
document.body.lastChild.mark = "plain";
new MutationObserver(([{ removedNodes }]) => console.log([...removedNodes].map(({ mark }) => mark).join()))
  .observe(document.body, { childList: true });
document.body.textContent = "";
