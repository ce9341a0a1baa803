// Making elements. Whatever comes from a run enters the page here, as text.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/**
 * @param {Record<string, string | number>} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", act);
  return made;
}

/**
 * Sets what is between backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * A titled box. Its body scrolls, so the keyboard can reach it.
 * @param {string} name
 * @param {string} title
 * @param {string} hint what it holds, shown while it is empty
 */
export function panel(name, title, hint) {
  const note = element("span", { class: "note" });
  const body = element("div", { class: "body", tabindex: 0, role: "group", "aria-label": title, "data-hint": hint });
  const head = element("div", { class: "head" }, element("h2", {}, title), note);
  return { root: element("section", { class: "panel", "data-panel": name }, head, body), head, body, note };
}

/**
 * Opens a modal dialog, which removes itself when it closes.
 * @param {string} title
 * @param {(close: () => void) => Child[]} content
 */
export function dialog(title, content) {
  const close = () => box.close();
  const head = element("div", { class: "head" }, element("h2", {}, title), button({}, close, "Close"));
  const box = element("dialog", { "aria-label": title, closedby: "any" }, head, ...content(close));
  box.addEventListener("close", () => box.remove());
  document.body.append(box);
  box.showModal();
  return box;
}

const NUMBERS = [0, 1, 2].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));

/** @param {number} count */
export const number = (count) => NUMBERS[0].format(count);

/** @param {number} micros */
export function milliseconds(micros) {
  return `${NUMBERS[micros < 1000 ? 2 : micros < 100_000 ? 1 : 0].format(micros / 1000)} ms`;
}
