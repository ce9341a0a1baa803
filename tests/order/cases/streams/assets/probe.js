// Runs each scenario alone, and prints one line for it: what happened, and in which microtask tick.
export async function probe(scenarios) {
  for (const [name, scenario] of Object.entries(scenarios)) {
    await scheduler.postTask(() => {});
    let tick = 0;
    const events = [];
    const log = (text) => void events.push(`${text}@${tick}`);
    const show = (value) =>
      ArrayBuffer.isView(value) ? `[${value}]`
      : value instanceof Error ? value.name
      : value instanceof Object && "done" in value ? `${value.done ? "done " : ""}${show(value.value)}`
      : String(value);
    const watch = (label, promise) =>
      promise.then((value) => log(`${label}=${show(value)}`), (error) => log(`${label}!${show(error)}`));
    const count = () => ++tick < 99 && queueMicrotask(count);
    queueMicrotask(count);
    try {
      scenario(log, watch)?.catch?.((error) => log(`failed ${show(error)}`));
    } catch (error) {
      log(`threw ${show(error)}`);
    }
    await scheduler.postTask(() => {});
    console.log(`${name}: ${events.join(", ")}`);
  }
}

/** An underlying source, sink or transformer whose methods log their calls. */
export const spy = (log, names, methods = {}) => ({
  ...methods,
  ...Object.fromEntries(
    names.split(" ").map((name) => [name, (...args) => (log(name), methods[name]?.(...args))]),
  ),
});

export const streamOf = (chunks, type) =>
  new ReadableStream({
    type,
    start(controller) {
      chunks.forEach((chunk) => controller.enqueue(chunk));
      controller.close();
    },
  });

export const bytes = (...values) => new Uint8Array(values);
