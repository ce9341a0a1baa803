/**
 * Vitest sets a timer for each test and hook, and these are the timers that it gets. A timeout that the user stated is an
 * ordinary one. When the default one runs out, the test goes into overtime: see `../overtime.rs`.
 * @import { Host, Standing } from "./types.js"
 */
import { explainFakeTimers } from "./fake-timers.js";

const { setTimeout, clearTimeout } = globalThis;
const { stringify } = JSON;

/** Vitest compares it with the time that a test took, and prints it. */
class DefaultTimeout {
  /** @param {number} ms */
  constructor(ms) {
    this.ms = ms;
  }
  valueOf() {
    return Number.MAX_SAFE_INTEGER;
  }
  toString() {
    return String(this.ms);
  }
}

/** @type {(host: Host, ms: number) => number | DefaultTimeout} */
export const defaultTimeout = (host, ms) => (host.waitsAreFree ? new DefaultTimeout(ms) : ms);

/**
 * How things stood when a timer last ran out, by its length, which is all that Vitest's error tells of it.
 * @type {Map<number, Standing>}
 */
const standings = new Map();

/** @param {number} ms */
export const standingAt = (ms) => standings.get(ms);

/** @param {Host} host */
export function runnerTimers(host) {
  /** @type {Map<unknown, () => void>} */
  const overtimes = new Map();
  const standing = () => ({ ...host.standing(), notes: explainFakeTimers() });

  /** @type {(expire: () => void, ms: number, timer: unknown) => void} */
  function goIntoOvertime(expire, ms, timer) {
    const atFirst = standing();
    const end = host.overtime(() => {
      overtimes.delete(timer);
      const atLast = standing();
      // What was pending at the timeout has run since, and is still the best clue to what the test hoped for.
      const hasMoved = stringify(atFirst.awaiting) !== stringify(atLast.awaiting);
      const outcome = atLast.pending.length
        ? "it was given more time, but its work only kept repeating"
        : "it was given time for all of that to run, and still did not finish";
      if (atFirst.pending.length) atLast.notes.push(outcome);
      standings.set(ms, hasMoved && atLast.pending.length ? atLast : { ...atLast, pending: atFirst.pending });
      expire();
    });
    overtimes.set(timer, end);
  }

  return {
    /** @type {(callback: (...values: any[]) => void, timeout?: number | DefaultTimeout, ...values: any[]) => unknown} */
    setTimeout(callback, timeout, ...values) {
      if (timeout instanceof DefaultTimeout) {
        const timer = setTimeout(() => goIntoOvertime(callback, timeout.ms, timer), timeout.ms);
        return timer;
      }
      if (!timeout) return setTimeout(callback, timeout, ...values);
      return setTimeout(() => {
        standings.set(timeout, standing());
        callback(...values);
      }, timeout);
    },

    /** @param {any} timer */
    clearTimeout(timer) {
      clearTimeout(timer);
      overtimes.get(timer)?.();
      overtimes.delete(timer);
    },
  };
}
