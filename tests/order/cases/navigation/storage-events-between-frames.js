// A frame hears of sessionStorage in a task queued at once, and of localStorage later.
const L = (...words) => console.log(words.join(" "));
const M = (name) => {
  L(name);
  queueMicrotask(() => L(name, "microtask"));
};
const T = (name) => {
  M(name);
  setTimeout(() => L(name, "timer"));
};
const add = (html) => {
  document.body.insertAdjacentHTML("beforeend", html);
  return document.body.lastElementChild;
};
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

onload = () =>
  setTimeout(async () => {
    const w = add("<iframe></iframe>").contentWindow;
    w.onstorage = (e) => M("storage " + e.key);
    localStorage.first = Math.random();
    await once(w, "storage");
    await sleep(0);
    T("before");
    localStorage.local = Math.random();
    sessionStorage.session = Math.random();
    T("after");
  }, 40);
