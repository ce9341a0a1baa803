// An image that is there already is fetched again for an element with crossOrigin.
const L = (...words) => console.log(words.join(" "));
const M = (name) => {
  L(name);
  queueMicrotask(() => L(name, "microtask"));
};
const T = (name) => {
  M(name);
  setTimeout(() => L(name, "timer"));
};
const on = (target, types, mark = M, name = "") =>
  types.split(" ").forEach((type) => target.addEventListener(type, () => mark(name + type)));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

onload = () =>
  setTimeout(async () => {
    const i = new Image();
    i.src = "assets/square.svg";
    await once(i, "load");
    await sleep(10);
    const j = new Image();
    on(j, "load");
    j.crossOrigin = "anonymous";
    j.src = i.src;
    L(j.complete);
    T("set");
  }, 40);
