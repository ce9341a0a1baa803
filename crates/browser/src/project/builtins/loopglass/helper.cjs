// The loop of a helper. helper.rs is the other side.

const host = require("loopglass:host");

const { log } = console;

/** @type {(name: string, value: unknown) => unknown} */
function describe(_, value) {
  if (value instanceof RegExp) return { $regexp: value.source, flags: value.flags };
  if (typeof value === "function") return { $function: value.name };
  return value === Infinity ? Number.MAX_SAFE_INTEGER : value;
}

/** @type {(name: string, mark: string) => Promise<void>} */
module.exports = async (name, mark) => {
  require("loopglass:globals");
  for (let count = 0; ; count++) {
    const input = JSON.parse(new TextDecoder().decode(host.work(count)));
    log("%s", mark + JSON.stringify(await require(name)(input), describe));
    // Each piece of work has a task's budget.
    await host.waitFor(name);
  }
};
