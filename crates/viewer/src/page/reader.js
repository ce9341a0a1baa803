// What a run looks like at a step. It depends on the step alone, so going back is exact.

/** @import { Run } from "./types.js" */
import { NONE } from "./types.js";

const BLOCK = 256;

/**
 * @typedef {object} ThreadState
 * @property {number} frame the top of its stack
 * @property {number} place
 * @property {number[]} pending
 * @property {number[]} microtasks
 * @property {number[]} tasks
 * @property {number[]} rendering frames that have been asked for, and their callbacks
 */

/**
 * How many of the first `length` positions pass a test that holds up to some point.
 * @param {number} length
 * @param {(position: number) => boolean} test
 */
export function countWhile(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {number} from
 * @param {number} step
 */
const hasReached = (from, step) => from !== NONE && from <= step;

export class Reader {
  /**
   * @param {Run} run
   * @param {string} home the file whose lines go by their number alone
   */
  constructor(run, home) {
    this.run = run;
    this.home = home;
    this.hasTabs = run.tabs.some((first) => first > 0);
    this.last = run.steps.length - 1;
    /** @type {number[][]} */
    this.stepsOfThread = run.threads.map(() => []);
    run.steps.thread.forEach((thread, step) => this.stepsOfThread[thread].push(step));
    // For each block of items, the steps between which any of them exists.
    const blocks = Math.ceil(run.items.length / BLOCK);
    this.firstBorn = new Float64Array(blocks).fill(Infinity);
    this.lastGone = new Float64Array(blocks);
    run.items.gone.forEach((gone, item) => {
      const block = Math.floor(item / BLOCK);
      this.firstBorn[block] = Math.min(this.firstBorn[block], run.items.born[item]);
      this.lastGone[block] = Math.max(this.lastGone[block], gone === NONE ? Infinity : gone);
    });
    /** @type {Map<string, string[]>} */
    this.sourceLines = new Map();
  }

  /** @param {number} item */
  kind(item) {
    return this.run.texts[this.run.items.kind[item]];
  }

  /**
   * @param {number} step
   * @returns {ThreadState[]}
   */
  threadsAt(step) {
    const { steps, items } = this.run;
    /** @type {ThreadState[]} */
    const threads = this.stepsOfThread.map((own) => {
      const latest = own[countWhile(own.length, (position) => own[position] <= step) - 1];
      const [frame, place] = [steps.frame[latest] ?? NONE, steps.place[latest] ?? NONE];
      return { frame, place, pending: [], microtasks: [], tasks: [], rendering: [] };
    });
    for (let block = 0; block < this.lastGone.length; block++) {
      if (this.firstBorn[block] > step || this.lastGone[block] <= step) continue;
      for (let item = block * BLOCK; item < Math.min(items.length, (block + 1) * BLOCK); item++) {
        if (items.born[item] > step || hasReached(items.gone[item], step)) continue;
        const [thread, kind] = [threads[items.thread[item]], this.kind(item)];
        if (kind === "frame" || kind === "animation") thread.rendering.push(item);
        else if (!hasReached(items.queued[item], step)) thread.pending.push(item);
        else (items.queue[item] === NONE ? thread.microtasks : thread.tasks).push(item);
      }
    }
    for (const { microtasks, tasks } of threads) {
      for (const queue of [microtasks, tasks]) queue.sort((a, b) => items.queued[a] - items.queued[b]);
    }
    return threads;
  }

  /**
   * The frames of a stack with where each is, top first.
   * @param {ThreadState} thread
   */
  stack({ frame, place }) {
    const { parent, caller } = this.run.frames;
    const stack = [];
    for (; frame !== NONE; place = caller[frame], frame = parent[frame]) stack.push({ frame, place });
    return stack;
  }

  /**
   * The item of the latest task that a thread has started by this step.
   * @param {number} step
   * @param {number} thread
   */
  latestTask(step, thread) {
    const { bars, items } = this.run;
    let bar = countWhile(bars.length, (position) => items.gone[bars.item[position]] <= step) - 1;
    while (bar >= 0 && items.thread[bars.item[bar]] !== thread) bar--;
    return bars.item[bar] ?? NONE;
  }

  /**
   * The last step at or before a time.
   * @param {number} micros
   */
  stepAt(micros) {
    return Math.max(0, countWhile(this.last + 1, (step) => this.run.steps.time[step] <= micros) - 1);
  }

  /**
   * Such as `line 7` or `app.js:7`.
   * @param {number} id
   */
  placeName(id) {
    const place = this.run.places[id];
    if (!place) return "";
    if (place.file === this.home) return `line ${place.line}`;
    const source = this.run.sources.find(({ url }) => url === place.file);
    return `${source?.name ?? place.file.split("/").pop()}:${place.line}`;
  }

  /**
   * The user's text around a place, cut to fit a card: its line, the rest of that line, and the next.
   * @param {number} id
   */
  code(id) {
    const place = this.run.places[id];
    if (!place) return { line: "", rest: "", next: "" };
    if (!this.sourceLines.has(place.file)) {
      const text = this.run.sources.find(({ url }) => url === place.file)?.text ?? "";
      this.sourceLines.set(place.file, text.split(/\r\n|[\r\n]/));
    }
    const [line = "", next = ""] = this.sourceLines.get(place.file)?.slice(place.line - 1, place.line + 1) ?? [];
    const cut = (/** @type {string} */ text, start = 0) => text.slice(start, start + 200).trim();
    const rest = cut(line, place.column - 1);
    return { line: line.length > 200 ? rest : cut(line), rest, next: cut(next) };
  }
}
