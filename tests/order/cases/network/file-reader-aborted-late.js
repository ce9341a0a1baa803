// Aborting works until the last progress event, and leaves a finished result alone.
const L = (...words) => console.log(words.join(" "));
const M = (name) => {
  L(name);
  queueMicrotask(() => L(name, "microtask"));
};
const on = (target, types, mark = M, name = "") =>
  types.split(" ").forEach((type) => target.addEventListener(type, () => mark(name + type)));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

onload = () =>
  setTimeout(async () => {
    for (const t of ["loadstart", "progress", "load"]) {
      const f = new FileReader();
      on(f, "loadstart progress abort load loadend", (n) => L(n, f.readyState, f.result));
      f.addEventListener(t, () => {
        f.abort();
        L("aborted", f.readyState);
      });
      f.readAsText(new Blob(["abc"]));
      await sleep(40);
    }
  }, 40);
