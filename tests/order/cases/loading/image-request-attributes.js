// A new crossOrigin fetches the image again, and a new referrerPolicy only fires load again.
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
const add = (html) => {
  document.body.insertAdjacentHTML("beforeend", html);
  return document.body.lastElementChild;
};
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

onload = () =>
  setTimeout(async () => {
    const i = add("<img src=assets/square.svg>");
    await once(i, "load");
    on(i, "load error");
    await sleep(10);
    i.crossOrigin = "anonymous";
    L(i.complete);
    T("crossOrigin");
    await once(i, "load");
    await sleep(20);
    i.referrerPolicy = "no-referrer";
    L(i.complete);
    T("referrerPolicy");
  }, 40);
