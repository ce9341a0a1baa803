// Only promises still call the functions of a removed frame, whose console is silent.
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

onload = () =>
  setTimeout(async () => {
    window.log = L;
    const f = add("<iframe></iframe>"),
      w = f.contentWindow;
    w.eval(
      "const log=parent.log;queueMicrotask(()=>log('queueMicrotask'));Promise.resolve().then(()=>log('then'));(async()=>{await 0;log('await')})();window.say=(word)=>()=>{log(word);console.log('own console')}",
    );
    const say = w.say;
    Promise.resolve().then(say("then, queued before"));
    queueMicrotask(say("microtask, queued before"));
    setTimeout(say("timer"));
    const b = add("<b></b>");
    b.onclick = say("handler");
    b.addEventListener("click", say("listener"));
    f.remove();
    b.click();
    say("direct call")();
    Promise.resolve().then(say("then, queued after"));
    T("removed");
  }, 40);
