// A task of 50 ms or more, microtasks included, is reported in a task that follows the timers it set.
const spin = (ms) => {
  for (const end = performance.now() + ms; performance.now() < end; );
};
setTimeout(() => {
  const since = performance.now() - 20;
  new PerformanceObserver((list, observer) => {
    const entry = list.getEntries().find(({ startTime, duration }) => startTime > since && duration >= 200);
    if (!entry) return;
    console.log(entry.entryType, entry.name, entry.attribution[0].containerType, Number.isInteger(entry.duration));
    console.log(`in the timeline: ${performance.getEntriesByType("longtask").length}`);
    observer.disconnect();
  }).observe({ type: "longtask" });
  spin(110);
  queueMicrotask(() => spin(110));
  setTimeout(() => console.log("timer"), 0);
}, 50);
