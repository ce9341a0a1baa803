// Runs each scenario alone, and prints after how many tasks and microtask ticks its promises settle.
// `prepare` may take its time; the function that it returns starts the count.
export async function count(scenarios) {
  for (const [name, prepare] of Object.entries(scenarios)) {
    const start = await prepare();
    await new Promise((resolve) => setTimeout(resolve, 60));
    let tasks = 0;
    let ticks = 0;
    const events = [];
    const log = (text) => events.push(`${text} ${tasks || ticks === 30 ? `task ${tasks}` : `tick ${ticks}`}`);
    const tick = () => ++ticks < 30 && queueMicrotask(tick);
    const task = () => ++tasks < 8 && scheduler.postTask(task) && undefined;
    queueMicrotask(tick);
    scheduler.postTask(task);
    const watch = (promise, index) =>
      promise.then(() => log(`#${index} fulfilled`), (error) => log(`#${index} ${error.name ?? error}`));
    await Promise.all([start()].flat().map(watch));
    console.log(`${name}: ${events.join(", ")}`);
  }
}

export async function drain(stream) {
  for (const reader = stream.getReader(); !(await reader.read()).done; );
}
