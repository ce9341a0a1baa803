// Draws the page's outline with elements of our own. None of the page's tags, attributes or styles is used.

/** @import { PageNode } from "../types.js" */
import { element } from "../dom.js";

const DEEPEST = 100;
const INLINE = new Set(
  "a abbr b code em i img kbd label mark output s small span strong sub sup td th time u".split(" "),
);
const BUTTONS = new Set(["button", "submit", "reset"]);

/** @param {string} text */
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")}"`;

/** @param {PageNode} node */
function standIn({ tag, id, input, text }) {
  const label = { "aria-label": id || tag };
  if (tag === "button" || BUTTONS.has(input)) return element("button", { type: "button" }, text || input);
  if (input === "checkbox" || input === "radio") {
    return Object.assign(element("input", { type: input, ...label }), { checked: text !== "" });
  }
  if (tag === "input" || tag === "textarea") return element("input", { value: text, ...label });
  if (tag === "select") return element("select", label);
  if (tag === "option") return Object.assign(element("option"), { selected: text !== "" });
  return element(INLINE.has(tag) ? "span" : "div", { "data-tag": tag }, text);
}

/**
 * @param {HTMLElement} made
 * @param {string} selector
 * @param {(action: string) => void} act
 */
function listen(made, selector, act) {
  const target = /[\s"\\]/.test(selector) ? quoted(selector) : selector;
  const isField = made instanceof HTMLInputElement && made.type === "text";
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    if (!isField && !made.closest("select")) act(`click ${target}`);
  });
  if (isField) {
    // What the page has put in the field stays; what is typed here goes to the page.
    made.addEventListener("focus", () => Object.assign(made, { placeholder: "Type, then Enter", value: "" }));
    made.addEventListener("blur", () => Object.assign(made, { placeholder: "", value: made.defaultValue }));
    made.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") act(made.value ? `type ${target} ${quoted(made.value)}` : "press Enter");
    });
  } else if (made instanceof HTMLSelectElement) {
    made.addEventListener("change", () => act(`select ${target} ${quoted(made.value)}`));
  }
}

/**
 * @param {PageNode[]} nodes
 * @param {(action: string) => void} [act] takes what the user does to it, as a line of an actions file
 */
export function drawContent(nodes, act) {
  const root = new DocumentFragment();
  if (nodes.every(({ depth, tag, text }) => depth === 0 || (!tag && !text.trim()))) return root;
  /** @type {{ made: ParentNode, selector: string }[]} */
  const open = [{ made: root, selector: "body" }];
  for (const node of nodes.slice(1)) {
    open.length = Math.min(open.length, node.depth, DEEPEST);
    const parent = open[open.length - 1];
    if (!node.tag) {
      parent.made.append(node.text);
      continue;
    }
    const made = standIn(node);
    const selector = node.id ? `#${CSS.escape(node.id)}` : `${parent.selector} > :nth-child(${node.nth})`;
    if (act) listen(made, selector, act);
    else if (made.matches("button, input, select")) made.setAttribute("disabled", "");
    parent.made.append(made);
    open.push({ made, selector });
  }
  return root;
}
