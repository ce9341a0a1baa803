/**
 * `vi.useFakeTimers` is Vitest's own. Testing Library knows only Jest's fake timers, so under Vitest's it waits for timers
 * that nothing advances. Just before such a test would time out, we start to advance the clock for it. A test that passes
 * in Vitest never gets that far.
 * @import { Host } from "./types.js"
 */

const { setTimeout, clearTimeout } = globalThis;
/** The part of its timeout that a test gets to itself. */
const OWN_SHARE = 0.8;

/**
 * The clock of `@sinonjs/fake-timers`, while it is installed.
 * @type {() => any}
 */
const fakeClock = () => /** @type {any} */ (globalThis.setTimeout)?.clock;

/** @type {(clock: any, id: number) => boolean} */
const isPending = ({ timers }, id) => (timers instanceof Map ? timers.has(id) : Boolean(timers?.[id]));

/** The fake `Intl.DateTimeFormat` binds these methods of the real one, which lacks them. */
function standInForRanges() {
  for (const name of ["formatRange", "formatRangeToParts"]) {
    if (name in Intl.DateTimeFormat.prototype) continue;
    const value = () => {
      throw new TypeError(`Intl.DateTimeFormat's ${name}() is not implemented in loopglass`);
    };
    Object.defineProperty(Intl.DateTimeFormat.prototype, name, { value, writable: true, configurable: true });
  }
}

/** Notes for a test that has timed out. */
export function explainFakeTimers() {
  const count = fakeClock()?.countTimers();
  if (!count) return [];
  const timers = count === 1 ? "1 fake timer was" : `${count} fake timers were`;
  return [`${timers} waiting for vi.advanceTimersByTime(); without vi.useFakeTimers(), waiting takes no time either`];
}

/**
 * @param {Host} host
 * @param {any} vi
 * @returns {(timeout: number) => void} To be called as each test starts, with its timeout, and with 0 as it ends.
 */
export function assistTestingLibrary(host, vi) {
  /** @type {{ clock: any, id: number }[]} */
  let waits = [];
  let patience = 0;
  /** @type {any} */
  let nextStep;

  function step() {
    nextStep = undefined;
    const clock = fakeClock();
    waits = waits.filter((wait) => wait.clock === clock && isPending(clock, wait.id));
    if (!waits.length) return;
    // The real loop gets a turn between two steps, for replies and renders.
    nextStep = setTimeout(step, 1);
    patience = 1;
    clock.next();
  }

  const { useFakeTimers } = vi;
  vi.useFakeTimers = (/** @type {unknown} */ options) => {
    standInForRanges();
    const result = useFakeTimers(options);
    const clock = fakeClock();
    for (const name of clock ? ["setTimeout", "setInterval"] : []) {
      const set = clock[name];
      clock[name] = (/** @type {unknown[]} */ ...values) => {
        const id = set.apply(clock, values);
        if (patience && host.isCalledByTestingLibrary()) {
          waits.push({ clock, id: Number(id) });
          nextStep ??= setTimeout(step, patience);
        }
        return id;
      };
    }
    return result;
  };

  return (timeout) => {
    clearTimeout(nextStep);
    [waits, nextStep, patience] = [[], undefined, Math.min(timeout * OWN_SHARE, 2 ** 30)];
  };
}
