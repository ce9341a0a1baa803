// Importing a data URL takes one task, and a module script with one takes more.
const L = (...words) => console.log(words.join(" "));
const M = (name) => {
  L(name);
  queueMicrotask(() => L(name, "microtask"));
};
const T = (name) => {
  M(name);
  setTimeout(() => L(name, "timer"));
};
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const watch = (name, promise) =>
  promise.then(
    () => L(name, "fulfilled"),
    (error) => L(name, "rejected", error?.name),
  );

onload = () =>
  setTimeout(async () => {
    T("b");
    watch("import", import("data:text/javascript,M('module')"));
    T("c");
    await sleep(30);
    T("d");
    document.head.append(make("script", { type: "module", src: "data:text/javascript,M('ran')" }));
    T("e");
  }, 40);
