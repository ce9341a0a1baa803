// Observers hear of marks and measures in one task, which keeps its place among timers.
const describe = (entries) => entries.map((e) => `${e.entryType} ${e.name} ${e.startTime}+${e.duration}`).join(", ");
const observe = (label, options) =>
  new PerformanceObserver((list, observer, { droppedEntriesCount }) => {
    console.log(`${label}: ${describe(list.getEntries())}; dropped ${droppedEntriesCount}`);
    queueMicrotask(() => console.log(`microtask from ${label}`));
  }).observe(options);
setTimeout(() => {
  observe("measures", { type: "measure" });
  observe("both", { entryTypes: ["mark", "measure", "unknown"] });
  setTimeout(() => console.log("timer before"), 0);
  performance.mark("b", { startTime: 9 });
  setTimeout(() => console.log("timer after"), 0);
  performance.mark("a", { startTime: 2 });
  performance.measure("between", "a", "b");
  const measure = performance.measure("back", { end: "b", duration: 4, detail: { n: 1 } });
  console.log(measure.detail.n, "detail" in measure.toJSON());
  performance.clearMarks("a");
  for (const bad of [["x", "a"], ["x", { duration: 1 }], ["x", { start: -1 }]]) {
    try {
      performance.measure(...bad);
    } catch (error) {
      console.log(error.name);
    }
  }
  console.log(describe(performance.getEntriesByType("mark")));
}, 0);
