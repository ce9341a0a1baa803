// A listener that removes its own frame runs to its end, and the next one is not called.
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

onload = () =>
  setTimeout(async () => {
    const f = add("<iframe></iframe>"),
      w = f.contentWindow;
    window.log = L;
    w.eval(
      "const log=parent.log;addEventListener('message',()=>{log('first listener');Promise.resolve().then(()=>log('then'));frameElement.remove();log('still running');console.log('own console')});addEventListener('message',()=>log('second listener'))",
    );
    w.postMessage(1, "*");
    await sleep(20);
    T("later");
  }, 40);
