// The panels that callbacks move between.

/** @import { Reader, ThreadState } from "../reader.js" */
import { itemCards, stackCards } from "./cards.js";
import { element, milliseconds, number, panel } from "../dom.js";
import { NONE } from "../types.js";

/** By the rank that model.rs gives. */
const PRIORITIES = ["low", "above low", "normal", "above normal", "high", "above high", "very high", "highest"];
const MOST_WORKERS = 8;

/**
 * @param {string} name
 * @param {string} detail
 * @param {Node[]} cards
 */
function lane(name, detail, cards) {
  const label = element("span", { class: "label" }, name, element("small", {}, detail));
  return element("div", { class: "lane" }, label, element("div", { class: "row" }, ...cards));
}

/**
 * One for each source and priority, the most urgent first, and among equals the one whose turn comes first.
 * @param {Reader} reader
 * @param {number[]} tasks
 */
function taskLanes(reader, tasks) {
  const { items, texts } = reader.run;
  const lanes = Map.groupBy(tasks, (item) => items.queue[item] * PRIORITIES.length + items.priority[item]);
  const turn = (/** @type {number} */ item) => (items.gone[item] === NONE ? reader.last + 1 : items.gone[item]);
  return [...lanes.values()]
    .sort(([a], [b]) => items.priority[b] - items.priority[a] || turn(a) - turn(b))
    .map((list) =>
      lane(texts[items.queue[list[0]]], `${PRIORITIES[items.priority[list[0]]]} priority`, itemCards(reader, list)),
    );
}

/**
 * @param {Reader} reader
 * @param {ThreadState} thread
 * @param {number} step
 * @param {number} tab
 */
function frameStatus(reader, thread, step, tab) {
  const { items, steps } = reader.run;
  const [frame, task] = [thread.rendering.find((item) => reader.kind(item) === "frame"), reader.latestTask(step, tab)];
  if (thread.frame !== NONE && task !== NONE && reader.kind(task) === "frame") {
    return { state: "running", text: "A frame is running: events, then callbacks, then paint" };
  }
  if (frame === undefined) return { state: "idle", text: "No frame has been asked for" };
  const late = steps.time[step] - items.due[frame];
  if (items.queued[frame] === NONE || items.queued[frame] > step) {
    return { state: "asked", text: `Next frame in ${milliseconds(Math.max(0, -late))}` };
  }
  if (thread.frame === NONE && late < 1000) return { state: "asked", text: "A frame is due" };
  return { state: "late", text: `A frame is being kept waiting${late > 0 ? `: ${milliseconds(late)} so far` : ""}` };
}

/**
 * @param {Reader} reader
 * @param {ThreadState} thread
 * @param {string} name
 * @param {number} now
 */
function workerRow(reader, thread, name, now) {
  /** @type {[string, Node[]][]} */
  const parts = [
    ["stack", stackCards(reader, thread)],
    ["microtasks", itemCards(reader, thread.microtasks)],
    ["tasks", itemCards(reader, thread.tasks)],
    ["pending", itemCards(reader, thread.pending, now)],
  ];
  const cards = parts.flatMap(([part, list]) => (list.length ? [element("small", {}, part), ...list] : []));
  return lane(name, thread.frame === NONE ? "idle" : "running", cards);
}

/** @param {number} length */
const count = (length) => (length > 1 ? number(length) : "");

export class Queues {
  stack = panel("stack", "Call stack", "Empty: no code is running");
  pending = panel("pending", "Pending work", "Timers, requests, listeners and promises wait here");
  microtasks = panel("microtasks", "Microtask queue", "All of these run as soon as the stack is empty");
  tasks = panel("tasks", "Task queues", "One of these runs when no microtask is left");
  rendering = panel("rendering", "Rendering", "Animation frame callbacks wait here");
  workers = panel("workers", "Workers", "None has started yet");
  root = element(
    "div",
    { class: "queues" },
    ...[this.stack, this.pending, this.microtasks, this.tasks, this.rendering, this.workers].map(({ root }) => root),
  );

  /**
   * @param {Reader} reader
   * @param {ThreadState[]} threads
   * @param {number} step
   * @param {number} tab the thread that gets the large panels
   */
  show(reader, threads, step, tab) {
    const [page, now] = [threads[tab], reader.run.steps.time[step]];
    this.stack.body.replaceChildren(...stackCards(reader, page));
    this.pending.body.replaceChildren(...itemCards(reader, page.pending, now));
    this.microtasks.body.replaceChildren(...itemCards(reader, page.microtasks));
    this.tasks.body.replaceChildren(...taskLanes(reader, page.tasks));
    for (const name of /** @type {const} */ (["pending", "microtasks", "tasks"])) {
      this[name].note.textContent = count(page[name].length);
    }

    const { state, text } = frameStatus(reader, page, step, tab);
    this.rendering.root.dataset.state = state;
    this.rendering.note.textContent = text;
    this.rendering.body.replaceChildren(...itemCards(reader, page.rendering));

    const started = [...threads.keys()].filter((thread) => thread !== tab && reader.stepsOfThread[thread][0] <= step);
    const shown = started.filter((thread, index) => index < MOST_WORKERS || thread === reader.run.steps.thread[step]);
    this.stack.note.textContent = reader.hasTabs ? reader.run.threads[tab] : "";
    this.workers.head.firstChild?.replaceWith(element("h2", {}, reader.hasTabs ? "Other threads" : "Workers"));
    this.workers.root.hidden = threads.length === 1;
    this.workers.note.textContent = count(started.length);
    this.workers.body.replaceChildren(
      ...shown.map((thread) => workerRow(reader, threads[thread], reader.run.threads[thread], now)),
    );
  }
}
