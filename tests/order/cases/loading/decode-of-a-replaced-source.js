// A new source rejects decode() in a microtask.
const L = (...words) => console.log(words.join(" "));
const ticks = async (count) => {
  for (let tick = 1; tick <= count; tick++) {
    await 0;
    L("tick", tick);
  }
};
const watch = (name, promise) =>
  promise.then(
    () => L(name, "fulfilled"),
    (error) => L(name, "rejected", error?.name),
  );

onload = () =>
  setTimeout(async () => {
    const j = new Image();
    watch("before any source", j.decode());
    j.src = "assets/square.svg";
    await ticks(3);
    const k = new Image();
    k.src = "assets/square.svg?1";
    watch("source changed", k.decode());
    await 0;
    await 0;
    k.src = "assets/square.svg?2";
    ticks(3);
  }, 40);
