// `util.inspect`, with the `depth` option. Long arrays have one item on each line, and not Node's columns.

const { kindOf } = require("loopglass:host");

const CUSTOM = Symbol.for("nodejs.util.inspect.custom");
const WIDTH = 72;
const MOST_ITEMS = 100;

/** @param {string} text */
function quote(text) {
  const mark = ["'", '"', "`"].find((mark) => !text.includes(mark)) ?? "'";
  const inner = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return mark + inner.replaceAll(mark, `\\${mark}`) + mark;
}

/** @type {(value: any, name: string) => string | undefined} What stands for an object that is not a container. */
function summarize(value, name) {
  if (typeof value === "function") {
    if (/^class\b/.test(Function.prototype.toString.call(value))) return `[class ${value.name || "(anonymous)"}]`;
    return `[${name}${value.name ? `: ${value.name}` : " (anonymous)"}]`;
  }
  switch (kindOf(value)) {
    case "Boxed":
      return `[${name}: ${show(value.valueOf(), 0, [])}]`;
    case "Date":
      return value.toJSON() ?? "Invalid Date";
    case "DomException":
    case "Error":
      return value.stack ?? `[${value}]`;
    case "RegExp":
      return String(value);
  }
}

/** @type {(value: any, depth: number, parents: object[]) => string} */
function show(value, depth, parents) {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
  if (parents.includes(value)) return "[Circular *1]";
  const custom = typeof value[CUSTOM] === "function" ? value[CUSTOM](depth, {}, module.exports) : value;
  if (custom !== value) return typeof custom === "string" ? custom : show(custom, depth, parents);

  const name = Object.getPrototypeOf(value) ? (value.constructor?.name ?? "Object") : "[Object: null prototype]";
  const [kind, summary] = [kindOf(value), summarize(value, name)];
  const isList = Array.isArray(value) || (kind === "View" && "length" in value);
  const inner = (/** @type {unknown} */ item) => show(item, depth - 1, [...parents, value]);
  const isIndex = (/** @type {string | symbol} */ key) => typeof key === "string" && /^\d+$/.test(key);
  const keys = Reflect.ownKeys(value).filter(
    (key) => Object.prototype.propertyIsEnumerable.call(value, key) && !((isList || kind === "Boxed") && isIndex(key)),
  );
  const members = isList || kind === "Set" || kind === "Map" ? [...value] : [];
  if (summary && keys.length === 0) return summary;
  if (depth < 0 && keys.length + members.length > 0) return `[${name}]`;

  const items = members.slice(0, MOST_ITEMS).map((item) => (kind === "Map" ? item.map(inner).join(" => ") : inner(item)));
  if (members.length > MOST_ITEMS) items.push(`... ${members.length - MOST_ITEMS} more items`);
  for (const key of keys) {
    const { get, set, value: item } = Object.getOwnPropertyDescriptor(value, key) ?? {};
    const label = typeof key === "symbol" ? `[${String(key)}]` : /^[A-Za-z_]\w*$/.test(key) ? key : quote(key);
    const accessors = [get && "Getter", set && "Setter"].filter(Boolean).join("/");
    items.push(`${label}: ${accessors ? `[${accessors}]` : inner(item)}`);
  }
  const title = summary ?? (isList || kind === "Set" || kind === "Map" ? `${name}(${members.length})` : name);
  const [open, close] = isList ? "[]" : "{}";
  const start = (name === "Object" || name === "Array") && !summary ? open : `${title} ${open}`;
  const line = items.join(", ");
  if (start.length + line.length <= WIDTH && !line.includes("\n")) return line ? `${start} ${line} ${close}` : start + close;
  return `${start}\n  ${items.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
}

/** @type {(value: unknown, options?: { depth?: number | null }) => string} */
module.exports = (value, options) => show(value, options?.depth === null ? Infinity : (options?.depth ?? 2), []);
