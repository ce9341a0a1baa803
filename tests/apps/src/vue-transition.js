import { Transition, TransitionGroup, createApp, h, ref } from "vue";

const [step, items] = [ref(1), ref(["tea", "milk"])];
const hook = (name) => [`on${name}`, (element) => console.log(name, element.textContent, `[${element.className}]`)];
const hooks = Object.fromEntries(["Enter", "AfterEnter", "Leave", "AfterLeave"].map(hook));

// The end of a fade races Vue's fallback timer, so only moves are told.
document.addEventListener("transitionend", ({ target, propertyName }) => {
  if (propertyName === "transform") console.log(`${target.textContent} has moved`);
});

createApp(() => [
  h("button", { id: "next", onClick: () => step.value++ }, "Next"),
  h("button", { id: "swap", onClick: () => items.value.reverse() }, "Swap"),
  h(Transition, { name: "fade", mode: "out-in", ...hooks }, () => h("p", { key: step.value }, `Step ${step.value}`)),
  h(TransitionGroup, { name: "list", tag: "ul" }, () => items.value.map((item) => h("li", { key: item }, item))),
]).mount("#app");
