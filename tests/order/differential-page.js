// Runs in Chromium for differential.mjs: many programs in one page, one after another.
// Its wrappers only count what is outstanding. They add no tasks or microtasks to a program.
(() => {
  const QUIET_ROUNDS = 2;
  const LIMIT_MS = 5000;
  const { setTimeout, setInterval, clearTimeout, addEventListener, MessageChannel } = window;
  const postTask = scheduler.postTask.bind(scheduler);
  const timers = new Set();
  const channels = [];
  let lines, listeners, busyUntil;

  console.log = (line) => void lines.push(`${line}\n`);
  window.setTimeout = (callback, ...rest) => {
    const id = setTimeout((...values) => (timers.delete(id), callback(...values)), ...rest);
    timers.add(id);
    return id;
  };
  window.setInterval = (...values) => {
    const id = setInterval(...values);
    timers.add(id);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => (timers.delete(id), clearTimeout(id));
  window.addEventListener = (type, listener) => addEventListener(type, listener, { signal: listeners.signal });
  window.MessageChannel = function () {
    channels.push(new MessageChannel());
    return channels.at(-1);
  };
  scheduler.postTask = (callback, options) => {
    if (options?.delay) busyUntil = Math.max(busyUntil, performance.now() + options.delay);
    return postTask(callback, options);
  };
  // Reporting each rejection to the debugger is slow enough to make timers late.
  addEventListener("unhandledrejection", (event) => event.preventDefault());

  // The lowest priority, so it runs only when the program has nothing more urgent.
  const pause = () => postTask(() => {}, { priority: "background", delay: 1 });

  /** The program's output, or null if it does not end. */
  async function run(program) {
    [lines, listeners, busyUntil] = [[], new AbortController(), 0];
    const script = Object.assign(document.createElement("script"), { text: program });
    // Started from a message, the program inherits no timer nesting and no scheduler priority.
    await new Promise((started) => {
      const { port1, port2 } = new window.MessageChannel();
      port1.onmessage = () => (document.head.append(script), started());
      port2.postMessage(null);
    });
    const deadline = performance.now() + LIMIT_MS;
    let quiet = 0;
    while (quiet < QUIET_ROUNDS && performance.now() < deadline) {
      const before = lines.length;
      await pause();
      const idle = lines.length === before && !timers.size && performance.now() > busyUntil;
      quiet = idle ? quiet + 1 : 0;
    }
    script.remove();
    listeners.abort();
    timers.forEach((id) => window.clearTimeout(id));
    for (const { port1, port2 } of channels.splice(0)) for (const port of [port1, port2]) port.close();
    return quiet === QUIET_ROUNDS ? lines.join("") : null;
  }

  window.runPrograms = async (programs) => {
    const outputs = [];
    for (const program of programs) outputs.push(await run(program));
    return outputs;
  };
})();
