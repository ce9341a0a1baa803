// Why a line or a callback came when it did, and whether that can be relied on.

/** @import { Reader } from "../reader.js" */
/** @import { Verdict } from "../types.js" */
import { button, dialog, element, milliseconds, number, prose } from "../dom.js";
import { NONE } from "../types.js";

const MOST_LINKS = 30;
const MEANINGS = {
  guaranteed: "The standards force this order.",
  chromium: "The standards leave this order open, but Chromium keeps it however fast the machine and the network are.",
  timing: "This order depends on timing.",
};

/**
 * @param {Reader} reader
 * @param {number} line
 * @param {Verdict[] | undefined} verdicts
 */
function verdictOn({ run: { lines } }, line, verdicts) {
  if (line === NONE) return ["It prints nothing, so there is no order of lines to judge."];
  const quote = (/** @type {number} */ index) => element("code", {}, lines.text[index].slice(0, 120));
  if (line === 0) return [quote(0), " is the first line, so there is no order to judge."];
  if (!verdicts) return ["Other orders are still being tried…"];
  const verdict = verdicts[line];
  if (!verdict) return ["There is no verdict: the trace does not reach this far."];
  const flip = verdict.flip
    ? ` ${verdict.flip[0].toUpperCase()}${verdict.flip.slice(1)}.`.replace(" Flips", " It flips")
    : "";
  const badge = element("span", { class: "verdict", "data-order": verdict.order }, verdict.order);
  return [badge, " ", quote(line), " comes after ", quote(line - 1), ". ", ...prose(MEANINGS[verdict.order] + flip)];
}

/**
 * Returns a function that fills in a verdict that comes later.
 * @param {Reader} reader
 * @param {{ title: string, link: number, line: number }} subject
 * @param {(step: number) => void} seek
 */
export function showCauses(reader, { title, link, line }, seek) {
  const { links, steps, texts } = reader.run;
  /** @type {number[]} */
  const chain = [];
  for (; link !== NONE; link = links.earlier[link]) if (links.text[link] !== NONE) chain.push(link);
  const verdict = element("p", { class: "judgement" });
  dialog(title, (close) => {
    const entry = (/** @type {number} */ id) => {
      const step = Math.min(links.step[id], reader.last);
      const time = element("span", { class: "aside" }, milliseconds(steps.time[step]));
      const go = () => (close(), seek(step));
      const route = links.route[id] !== NONE && element("span", { class: "route" }, texts[links.route[id]]);
      return element("li", {}, button({}, go, time, element("span", {}, route, ...prose(texts[links.text[id]]))));
    };
    const left = chain.length - MOST_LINKS;
    return [
      element("h3", {}, "What led to it"),
      left > 0 && element("p", { class: "aside" }, `${number(left)} earlier causes, then:`),
      chain.length === 0 && element("p", {}, "The trace has no cause for it."),
      element("ol", { class: "causes" }, ...chain.slice(0, MOST_LINKS).reverse().map(entry)),
      element("h3", {}, "Can the order be relied on?"),
      verdict,
    ];
  });
  return (/** @type {Verdict[] | undefined} */ verdicts) =>
    verdict.replaceChildren(...verdictOn(reader, line, verdicts));
}
