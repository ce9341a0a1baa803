// The run's processes and threads, and the messages between them: as arrows on the timeline, and as a list.

/** @import { Reader } from "../reader.js" */
/** @import { Run } from "../types.js" */
import { button, dialog, element, milliseconds, number, prose } from "../dom.js";
import { countWhile } from "../reader.js";
import { NONE } from "../types.js";

const MOST_THREADS = 8;
const MOST_LISTED = 200;

/**
 * The timeline's rows, process by process. If threads are too many, the first of each renderer are kept.
 * @param {Run} run
 * @returns {{ name: string, process: number }[]}
 */
export function rowsOf({ processes }) {
  const renderers = processes.filter(({ threads }) => threads.length > 0);
  const share = Math.max(1, Math.floor(MOST_THREADS / renderers.length));
  const rows = processes.flatMap(({ name, threads }, process) =>
    (threads.length > 0 ? threads.slice(0, share) : [name]).map((name) => ({ name, process })),
  );
  return rows.slice(0, MOST_THREADS + processes.length - renderers.length);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Run} run
 * @param {(time: number) => number | undefined} xAt nothing for a time that is out of view
 * @param {(name: string) => number | undefined} yAt nothing for a thread without a row
 */
export function drawMessages(pen, { messages, texts }, xAt, yAt) {
  /** @type {Map<number, number>} where the last arrow of each route starts */
  const drawnTo = new Map();
  for (let id = 0; id < messages.length; id++) {
    const [left, right] = [xAt(messages.sent[id]), xAt(messages.arrived[id])];
    if (left === undefined || right === undefined || left < (drawnTo.get(messages.route[id]) ?? 0)) continue;
    const [from, to] = [yAt(texts[messages.from[id]]), yAt(texts[messages.to[id]])];
    if (from === undefined || to === undefined || from === to) continue;
    drawnTo.set(messages.route[id], left + 3);
    const angle = Math.atan2(to - from, right - left);
    const [x, y] = [right - 4 * Math.cos(angle), to - 4 * Math.sin(angle)];
    pen.beginPath();
    pen.moveTo(left, from);
    pen.lineTo(x, y);
    pen.stroke();
    pen.beginPath();
    pen.arc(left, from, 1.5, 0, 2 * Math.PI);
    pen.moveTo(x, y);
    for (const turn of [-0.5, 0.5]) pen.lineTo(x - 6 * Math.cos(angle + turn), y - 6 * Math.sin(angle + turn));
    pen.fill();
  }
}

/**
 * A long list shows the messages around `now`.
 * @param {Reader} reader
 * @param {number} now
 * @param {(step: number) => void} seek
 */
export function showProcesses(reader, now, seek) {
  const { processes, messages, texts } = reader.run;
  const sent = countWhile(messages.length, (id) => messages.sent[id] <= now);
  const first = Math.max(0, Math.min(sent - MOST_LISTED / 2, messages.length - MOST_LISTED));
  const listed = Array.from({ length: Math.min(MOST_LISTED, messages.length) }, (_, index) => first + index);
  dialog("Processes and messages", (close) => {
    const entry = (/** @type {number} */ id) => {
      const step = messages.step[id] === NONE ? reader.stepAt(messages.sent[id]) : messages.step[id];
      const time = element("span", { class: "aside" }, milliseconds(messages.sent[id]));
      const route = element("span", { class: "route" }, texts[messages.route[id]]);
      const text = element("span", {}, route, ...prose(texts[messages.text[id]]));
      return element(
        "li",
        {},
        button({}, () => (close(), seek(Math.min(step, reader.last))), time, text),
      );
    };
    const boxes = processes.map(({ name, threads }) =>
      element("li", {}, element("strong", {}, name), ...threads.map((thread) => element("span", {}, thread))),
    );
    const range = `${number(first + 1)} to ${number(first + listed.length)} of ${number(messages.length)}`;
    return [
      element("ul", { class: "processes" }, ...boxes),
      element("h3", {}, listed.length < messages.length ? `Messages ${range}` : "Messages"),
      element("ol", { class: "causes" }, ...listed.map(entry)),
    ];
  });
}
