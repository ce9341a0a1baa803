// A style element fires load after a removal and after each new child.
const L = (...words) => console.log(words.join(" "));
const M = (name) => {
  L(name);
  queueMicrotask(() => L(name, "microtask"));
};
const on = (target, types, mark = M, name = "") =>
  types.split(" ").forEach((type) => target.addEventListener(type, () => mark(name + type)));
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

onload = () =>
  setTimeout(async () => {
    const s = make("style");
    on(s, "load error");
    const step = async (n, f) => {
      L(n);
      f();
      await sleep(15);
    };
    await step("insert empty", () => document.head.append(s));
    await step("text", () => (s.textContent = "a{}"));
    await step("text again", () => (s.textContent = "b{}"));
    await step("same", () => (s.textContent = "b{}"));
    await step("append", () => s.append("c{}"));
    await step("append two", () => s.append("c{}", "d{}"));
    await step("html", () => (s.innerHTML = "e{}"));
    await step("html", () => (s.innerHTML = "f{}"));
    await step("data", () => (s.firstChild.data = "g{}"));
    await step("replaceChildren", () => s.replaceChildren("h{}"));
    await step("clear", () => (s.textContent = ""));
    await step("append and remove", () => {
      s.append("a{}");
      s.remove();
    });
  }, 40);
