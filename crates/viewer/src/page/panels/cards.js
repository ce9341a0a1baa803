// The cards that stand for callbacks and for frames of the stack.

/** @import { Reader, ThreadState } from "../reader.js" */
import { element, milliseconds, number, prose } from "../dom.js";
import { NONE } from "../types.js";

const MOST_CARDS = 16;

/**
 * A callback keeps its colour wherever it goes.
 * @param {Reader} reader
 * @param {number} item
 */
export function colourOf(reader, item) {
  const kind = reader.kind(item);
  if (kind === "frame" || kind === "animation") return "frame";
  if (kind === "listener") return "plain";
  return reader.run.items.queue[item] === NONE ? "microtask" : "task";
}

/**
 * @param {Record<string, string | number>} attributes
 * @param {string} title
 * @param {string} aside
 * @param {string} code
 * @param {string} status
 */
function card(attributes, title, aside, code = "", status = "") {
  return element(
    "button",
    { type: "button", class: "card", ...attributes },
    element("span", { class: "title" }, ...prose(title)),
    element("span", { class: "aside" }, aside),
    code !== "" && element("code", { class: "code" }, code),
    status !== "" && element("span", { class: "status" }, status),
  );
}

/**
 * The body of an arrow function that starts at the place, which tells callbacks apart better than the start of the line.
 * @param {Reader} reader
 * @param {number} item
 */
function gist(reader, item) {
  const { line, rest, next } = reader.code(reader.run.items.place[item]);
  const body = /^[^;]*?=>\s*(.*)/.exec(rest)?.[1];
  if (body === undefined || ["await", "request"].includes(reader.kind(item))) return line;
  if (body === "{") return `${next} …`;
  let depth = 0;
  const ends = (/** @type {string} */ token) =>
    (depth += Number("([{".includes(token)) - Number(")]}".includes(token))) < 0 || (token === "," && depth === 0);
  const end = [...body.matchAll(/"[^"]*"|'[^']*'|`[^`]*`|[()[\]{},]/g)].find(([token]) => ends(token));
  return body.slice(0, end?.index);
}

/** @param {number} count */
const more = (count) => (count > 0 ? [element("span", { class: "more" }, `${number(count)} more`)] : []);

/**
 * With `now`, each card that waits for a time counts down to it.
 * @param {Reader} reader
 * @param {number[]} list
 * @param {number} [now]
 */
export function itemCards(reader, list, now) {
  const { items, texts } = reader.run;
  const cards = list.slice(0, MOST_CARDS).map((item) => {
    const [place, counts] = [items.place[item], ["timer", "request", "input"].includes(reader.kind(item))];
    const left = now === undefined || !counts ? undefined : items.due[item] - now;
    const status = left === undefined ? "" : left > 0 ? `in ${milliseconds(left)}` : "due";
    const attributes = { "data-item": item, "data-colour": colourOf(reader, item) };
    return card(attributes, texts[items.title[item]], reader.placeName(place), gist(reader, item), status);
  });
  return [...cards, ...more(list.length - cards.length)];
}

/**
 * Top first. A deep stack keeps both of its ends.
 * @param {Reader} reader
 * @param {ThreadState} thread
 */
export function stackCards(reader, thread) {
  const [stack, { frames, texts }] = [reader.stack(thread), reader.run];
  const frameCard = (/** @type {{ frame: number, place: number }} */ { frame, place }) => {
    const item = frames.item[frame];
    const origin = item === NONE ? undefined : { "data-item": item, "data-colour": colourOf(reader, item) };
    return card({ "data-frame": frame, ...origin }, texts[frames.name[frame]], reader.placeName(place));
  };
  if (stack.length <= MOST_CARDS) return stack.map(frameCard);
  return [...stack.slice(0, 3).map(frameCard), ...more(stack.length - 5), ...stack.slice(-2).map(frameCard)];
}
