// Colours one line at a time, so a long file costs no more than a short one.

import { element } from "../dom.js";

const LONGEST_COLOURED = 500;
const LONGEST_SHOWN = 5000;
const TOKENS = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|<!--.*?(?:-->|$)|^\s*(?:\*|# ).*)/,
    /(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)/,
    /(?<keyword><\/?[a-z][\w-]*>?|(?<![.\w$])(?:async|await|break|case|catch|class|const|continue|do|else|export|extends|finally|for|function|if|import|let|new|of|return|switch|throw|try|typeof|var|while|yield)\b)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** @param {string} line */
export function highlight(line) {
  if (line.length > LONGEST_COLOURED) return [line.slice(0, LONGEST_SHOWN)];
  const parts = [];
  let end = 0;
  for (const { 0: text, index, groups = {} } of line.matchAll(TOKENS)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    parts.push(line.slice(end, index), element("span", { class: kind }, text));
    end = index + text.length;
  }
  return [...parts, line.slice(end)];
}
