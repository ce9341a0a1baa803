// Changes a page at random, and checks that its boxes are those of a copy that is laid out from scratch.
// Odd seeds also use absurd values, and only have to survive.
const words = (text) => text.split(/\s*\|\s*/);
const TAGS = `div div span span p b a ul ol li table tbody tr td td caption col colgroup input textarea select option
  button fieldset legend img br svg details summary slot x-y dialog video pre`.split(/\s+/);
const STYLES = words(`display: none | display: contents | display: block | display: inline | display: inline-block
  | display: flex | display: inline-grid | display: table | display: table-row | display: table-cell | display: list-item
  | position: absolute | position: relative; top: 3px | position: fixed | position: sticky; top: 0 | padding: 5px
  | margin: 4px | border: 1px solid | border-collapse: collapse | width: 50% | width: 70px | height: 30px
  | font-size: 20px | white-space: pre | overflow: auto | text-align: center | vertical-align: top | scale: 2`);
const ABSURD_STYLES = words(`float: left | float: right; clear: both | width: 1e38px | height: 1e38px | margin: -1e38px
  | padding: 1e30% | font-size: 1e9px | font-size: 0 | line-height: 1e38 | letter-spacing: -1e20px | scale: 0
  | width: calc(NaN * 1px) | aspect-ratio: 1e-30 | text-indent: -1e38px | border-spacing: 1e38px | zoom: 1e9
  | display: grid; grid-template-columns: repeat(999999, 1px) | grid-area: 99999 / -99999 / span 99999 | flex: 1e38
  | display: table-column | display: table-caption | direction: rtl | background: url(http://[) | content: "a" | }{;:(`);
const SELECTORS = words(`.a | .b > * | .a + * | .b ~ * | :first-child | :nth-child(2) | :empty | :has(> .a) | :host
  | ::slotted(*) | .a::before | .b::after | [title] *`);
const ATTRIBUTES = words("class=a | class=b | class= | title=x | colspan=2 | rowspan=2 | open= | slot=s | name=s");
const ABSURD_ATTRIBUTES =
  words(`colspan=0 | rowspan=99999999999 | span=99999 | start=0 | start=4294967295 | size=4294967295
  | bgcolor=#é1 | width=1e99 | type=checkbox | type=date | src=http://[ | multiple= | rows=4000000000`);
const TEXTS = ["", " ", "word", " two words ", "a\nb", "שלום"];

const elementsIn = (root) =>
  [...root.querySelectorAll("*")].flatMap((element) => [
    element,
    ...(element.shadowRoot ? elementsIn(element.shadowRoot) : []),
  ]);
const boxesIn = (root) => elementsIn(root).map((element) => Object.values(element.getBoundingClientRect().toJSON()));

function run(seed) {
  let state = seed * 7919 + 1;
  const pick = (list) => list[((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 8) % list.length];
  const isAbsurd = seed % 2 === 1;
  const style = () => pick(isAbsurd ? pick([STYLES, ABSURD_STYLES]) : STYLES);
  const sheet = () =>
    Object.assign(document.createElement("style"), { textContent: `${pick(SELECTORS)} { content: "x"; ${style()} }` });
  const append = (parent) => parent.append(document.createElement(pick(TAGS)), pick(TEXTS));
  const changes = [
    append,
    append,
    append,
    (element) => element.prepend(pick(TEXTS)),
    (element) => (element.style.cssText += `;${style()}`),
    (element) => (element.style.cssText = style()),
    (element) => element.setAttribute(...pick(isAbsurd ? ABSURD_ATTRIBUTES.concat(ATTRIBUTES) : ATTRIBUTES).split("=")),
    (element) => element.append(sheet()),
    (element) => element.lastChild?.remove(),
    (element) => element.firstChild && element.append(element.firstChild),
    (element) =>
      element.localName === "x-y" &&
      !element.shadowRoot &&
      element.attachShadow({ mode: "open" }).append(sheet(), document.createElement("slot")),
  ];
  const root = document.body.appendChild(document.createElement("div"));
  for (let step = 0; step < 60; step++) {
    pick(changes)(pick([root, ...elementsIn(root).filter((element) => element.localName !== "style")]));
    if (pick([true, false])) root.getBoundingClientRect();
  }
  const updated = boxesIn(root);
  document.elementFromPoint(20, 20);
  document.documentElement.append(document.body);
  const fresh = boxesIn(root);
  const index = updated.findIndex((box, index) =>
    box.some((length, side) => Math.abs(length - fresh[index][side]) > 0.1),
  );
  if (!isAbsurd && index >= 0) {
    throw new Error(
      `seed ${seed}: element ${index} is at ${updated[index]}, not ${fresh[index]}, in ${root.outerHTML}`,
    );
  }
  root.remove();
}

const [first, last] = globalThis.SEEDS ?? [120, 180];
for (let seed = first; seed < last; seed++) run(seed);

let deepest = document.body;
for (let depth = 0; depth < 3000; depth++)
  deepest = deepest.appendChild(document.createElement(depth % 3 ? "div" : "span"));
console.log(`${last - first} seeds, and ${deepest.getClientRects().length} boxes beyond the limit on depth`);
