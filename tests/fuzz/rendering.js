// Builds and changes a page at random, and measures, hit-tests, scrolls and animates it.
// Each step is a line of code that stands alone, and `rendering.html?log` prints it first.
(() => {
  const [ROUNDS, STEPS_PER_ROUND] = [6, 40];
  const { floor, random } = Math;
  const below = (limit) => floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const many = (make, most) => Array.from({ length: 1 + below(most) }, make);
  const words = (text) => text.split(/\s+/);
  const choices = (text) => text.split(/\s*\|\s*/);
  const quoted = JSON.stringify;

  // Some runs keep to ordinary numbers, or every box would be out of sight.
  const absurdity = pick([0, 0.05, 0.3, 0.6]);
  const number = () =>
    pick(
      random() < absurdity
        ? words("1e38 -1e38 1e-38 1e9 -1e9 65535 65536 32768 4294967295 2147483647 -2147483648 9999 0.0001")
        : words("0 1 1 2 3 7 20 50 100 300 0.5 -1 -20"),
    );
  /** What each capital stands for in the lists below. */
  const PARTS = {
    N: number,
    L: () =>
      expand(
        pick(choices("Npx | Npx | Npx | N% | N% | Nem | Nvw | Nch | Nlh | Ncqw | calc(N% + Npx) | calc(Npx / 0)")),
      ),
    C: () =>
      pick(choices("red | #0008 | transparent | currentcolor | oklch(0.5 9 1e9) | color-mix(in lab, red, canvas)")),
    T: () => expand(pick(choices("L | Nfr | auto | min-content | minmax(L, Nfr) | fit-content(L) | [a] L [b]"))),
    I: () => expand(pick(IMAGES)),
  };
  const expand = (text) => text.replace(/(?<![A-Z])[NLCTI](?![A-Z])/g, (part) => PARTS[part]());
  const SVG = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='N' height='N'><circle r='N'/></svg>";
  const GIF = "data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=";
  const IMAGES = choices(`linear-gradient(Ndeg, C L, C L) | repeating-linear-gradient(C L, L, C L) | url(missing.png)
    | radial-gradient(L L at L L, C, C L) | repeating-radial-gradient(C L, C L) | conic-gradient(from Ndeg, C N%, C)
    | repeating-conic-gradient(C Ndeg, C Ndeg) | linear-gradient(C) | url("${SVG}") | url(http://[) | image-set("a" Nx)`);

  const STRUCTURE = [
    ...words(`none contents block inline inline-block flow-root flex inline-flex grid inline-grid list-item table
      inline-table table-row table-cell table-row-group table-header-group table-column table-column-group table-caption
      -webkit-box`).map((value) => `display: ${value}`),
    ...choices(`position: absolute | position: fixed | position: relative | position: sticky; top: L | float: left
      | float: right | clear: both | overflow: auto | overflow: scroll | overflow: clip | width: L | height: L
      | margin: L | padding: L | border: L solid | inset: L | z-index: N | order: N | content: "x" | opacity: N
      | transform: scale(N) | transition: all 30ms allow-discrete | animation: k 30ms N | white-space: pre-wrap
      | visibility: hidden | content-visibility: hidden | direction: rtl | border-collapse: collapse | font-size: L
      | animation: k 1s both | background: I | flex: N N L | flex-flow: column wrap | grid-area: N / N / span N | grid-template: T T / T T`),
  ];
  const VALUES =
    choices(`N | L | L | L L | L L L L | L / L | N / N | C | I | I, I | T T | repeat(N, T) | span N | a | Ndeg
    | repeat(auto-fill, L) | repeat(auto-fit, minmax(L, Nfr)) | "a a" "b ." | "" | "é😀" | Nms | N N N Ndeg | L L L C
    | inset L L L L C | L dashed C | L dotted | L double | L groove | underline wavy L | line-through dotted | L serif
    | italic N L/N monospace | rotate(Ndeg) | translate(L, L) | matrix(N, N, N, N, N, N) | perspective(L) rotateY(Ndeg)
    | skew(Ndeg) | blur(L) | drop-shadow(L L L) | contrast(N) | circle(L) | inset(L round L) | polygon(L L, L L, L L)
    | path("M N N h N v N z") | rect(L, L, L, L) | counter(a) | a N | list-item N | attr(title) | open-quote | var(--a)
    | I L L / L L round | I 0 0 / L space | steps(N) | cubic-bezier(1, N, 0, N) | linear(N, N N%) | "liga" N | calc(0 / 0)`).concat(
      words(`auto none normal inherit initial revert min-content max-content fit-content stretch center end baseline justify
      space-between wrap-reverse row-reverse dense subgrid column hidden collapse fixed both pre nowrap break-all anywhere
      break-spaces uppercase capitalize ellipsis vertical-rl bidi-override plaintext middle top bottom super inside
      upper-roman lower-alpha georgian cover contain border-box text size inline-size strict paint multiply smooth
      preserve-3d stable thin balance`),
    );
  // Properties that have no effect take any value.
  const PROPERTIES = [...getComputedStyle(document.body)]
    .filter((name) => !CSS.supports(name, "a #b 1"))
    .concat(
      words(
        "all font background border border-radius outline mask flex gap grid columns text-decoration list-style --a",
      ),
    );
  /** Most values don't suit most properties, so it takes a few tries. */
  function valueFor(property) {
    for (let tries = 0; tries < 40; tries++) {
      const value = expand(pick(VALUES));
      if (!/^(inherit|initial|revert|var|attr)/.test(value) && CSS.supports(property, value)) return value;
    }
    return pick(["inherit", "initial", "revert", "var(--a)"]);
  }
  // A run has its favourites, so that they meet.
  const structure = many(() => pick(STRUCTURE), 30);
  const declaration = (property = pick(PROPERTIES)) =>
    random() < 0.55 ? expand(pick(structure)) : `${property}: ${valueFor(property)}`;
  const declarations = () => many(() => declaration(), 4).join("; ");

  const SELECTORS =
    choices(`* | html | body | .a | .b | .a > * | .b + * | .a ~ * | :nth-child(2n of .a) | :empty | :has(.a)
    | :host | ::slotted(*) | .a::before | .b::after | ::before | ::marker | ::first-letter | ::first-line | ::placeholder
    | ::backdrop | ::details-content | :focus-within | :checked | :not(:has(+ .b)) | td | [open]`);
  const GROUPS = choices(`@media (min-width: 1px) | @layer a | @container (width > 9px) | @scope (.a) | @starting-style
    | @supports (top: 0) | .b`);
  const rule = () =>
    pick([
      () => `${pick(SELECTORS)} { ${declarations()} }`,
      () => `${pick(SELECTORS)} { content: "x"; ${declarations()} }`,
      () => `${pick(GROUPS)} { ${rule()} }`,
      () => `@keyframes k { ${pick(["from", "50%", "to"])} { ${declarations()} } }`,
      () =>
        expand(
          pick(
            choices(`@property --a { syntax: "<length>"; inherits: true; initial-value: Npx }
        | @font-face { font-family: a; src: url(data:,x), local(a); size-adjust: N% } | @import "data:text/css,*{top:L}";`),
          ),
        ),
    ])();

  const ALL_TAGS =
    words(`div div span span p b a ul ol li table table tr td th thead caption col colgroup input textarea select
    option optgroup button fieldset legend label img br wbr hr svg rect text g use foreignObject details summary slot x-a
    dialog video canvas iframe object pre progress meter ruby rt math marquee center font q sup picture template`);
  const tags = ["div", "span", ...many(() => pick(ALL_TAGS), 25)];
  const ATTRIBUTES = choices(`class=a | class=b | class=a b | id=a | href=#a | colspan=N | rowspan=N | span=N | start=N
    | value=N | max=N | size=N | rows=N | cols=N | width=N | height=N% | border=N | cellspacing=N | cellpadding=N | hspace=N
    | align=right | bgcolor=#é1 | dir=rtl | dir=auto | open= | hidden= | popover= | inert= | multiple= | reversed=
    | contenteditable= | tabindex=0 | slot=s | name=s | type=checkbox | type=range | type=date | type=image | type=file
    | type=password | placeholder=é | alt=a | src=${GIF} | src=${SVG} | src=http://[ | viewBox=N N N N | lang=tr`);
  const attribute = () => {
    const [, name, value] = pick(ATTRIBUTES).match(/(.*?)=(.*)/);
    return [name, value === GIF ? value : expand(value)];
  };
  const TEXTS = [
    "",
    " ",
    "word",
    " two words ",
    "a\n\tb\n",
    "שלום a",
    "e\u0301👩‍👩‍👧",
    "中文",
    "ßİﬁ",
    "a\u00adb\u200b",
    "\u202e",
    "\ud800",
  ];
  const text = () => pick(TEXTS).repeat(pick([1, 1, 1, 12]));
  function markup(depth = 3) {
    if (depth === 0 || random() < 0.2) return text();
    const [tag, [name, value]] = [pick(tags), attribute()];
    const style = random() < 0.6 ? ` style="${declarations().replaceAll('"', "&quot;")}"` : "";
    return `<${tag} ${name}="${value}"${style}>${many(() => markup(depth - 1), 3).join("")}</${tag}>`;
  }

  /** Any number names an element, in a shadow tree or not. */
  globalThis.at = (index) => {
    const within = (root) =>
      [...root.querySelectorAll("*")].flatMap((element) => [
        element,
        ...(element.shadowRoot ? within(element.shadowRoot) : []),
      ]);
    const elements = within(document).filter((element) => !element.matches("head, title, script"));
    return elements[index % elements.length];
  };
  const element = () => `at(${below(1000)})`;
  const point = () => `${number()}, ${number()}`;
  const keyframe = () => {
    const [, name, value] = declaration().match(/(.*?): ([^;]*)/);
    return { [name.replace(/(?<=\w)-(\w)/g, (_, letter) => letter.toUpperCase())]: value };
  };
  const timing = () =>
    `{ duration: ${pick([30, 1000, number()])}, ${expand(
      pick(
        choices(`delay: N | endDelay: N | iterations: N | iterationStart: N
      | fill: "both" | composite: "add" | composite: "accumulate" | pseudoElement: "::before" | easing: "linear(N, N)"`),
      ),
    )} }`;
  const CHANGES = [
    () => `${element()}.insertAdjacentHTML("beforeend", ${quoted(markup())})`,
    () => `${element()}.insertAdjacentHTML("afterbegin", ${quoted(markup())})`,
    () => `${element()}.append(document.createElement("${pick(tags)}"), ${quoted(text())})`,
    () => `${element()}.style.cssText += ${quoted(`;${declarations()}`)}`,
    () => `${element()}.style.cssText = ${quoted(declarations())}`,
    () => `${element()}.insertAdjacentHTML("beforeend", ${quoted(`<style>${rule()}</style>`)})`,
    () => `document.styleSheets[0].${pick([`insertRule(${quoted(rule())})`, "deleteRule(0)", "disabled ^= 1"])}`,
    () => `${element()}.toggleAttribute("${attribute()[0]}")`,
    () => `${element()}.setAttribute(...${quoted(attribute())})`,
    () => `${element()}.${pick(["append", "before", "replaceWith"])}(${element()}${pick(["", ".firstChild"])})`,
    () => `${element()}.${pick(["firstChild.data", "value"])} = ${quoted(text())}`,
    () =>
      `${element()}.attachShadow({ mode: "open" }).innerHTML = ${quoted(`<style>${rule()}</style>${markup(2)}<slot>`)}`,
    () =>
      `${element()}.${pick(words("showModal showPopover hidePopover close focus click normalize lastChild.remove"))}()`,
    () => `${element()}.animate(${quoted(many(keyframe, 3))}, ${timing()})`,
    () =>
      `document.getAnimations()[${below(3)}].${expand(
        pick(
          choices(`finish() | cancel() | reverse() | pause() | commitStyles()
        | currentTime = N | startTime = N | playbackRate = N | effect = null | effect.getKeyframes()`),
        ),
      )}`,
    () => `${element()}.${pick(["scrollTo", "scrollBy"])}(${point()})`,
    () =>
      `${element()}.scrollIntoView({ block: "${pick(["center", "nearest"])}", behavior: "${pick(["smooth", "auto"])}" })`,
    () => `new ${pick(["ResizeObserver", "IntersectionObserver"])}(() => {}).observe(${element()})`,
  ];
  const MEASUREMENTS = [
    () =>
      `${element()}.${pick(words("getClientRects() offsetTop scrollWidth clientHeight innerText checkVisibility()"))}`,
    () => `getComputedStyle(${element()}, ${pick(["null", "null", '"::before"'])})["${pick(PROPERTIES)}"]`,
    () => `document.elementsFromPoint(${point()})`,
    () => `{ const range = new Range(); range.setEnd(${element()}.firstChild, ${below(4)}); range.getClientRects() }`,
  ];

  const DECORATIONS =
    choices(`background: I | background: I L L / L L round | background: I 0 0 / L space | border: L solid C
    | border: L dotted | border: L dashed | border-top: L double | border-radius: L / L | outline: L dashed | outline-offset: L
    | box-shadow: L L L L C | box-shadow: inset L L L L | text-decoration: underline wavy L | text-underline-offset: L
    | text-decoration: overline dotted L | mask: I | clip-path: circle(L) | clip-path: inset(L round L) | rotate: Ndeg
    | transform: matrix(N, N, N, N, N, N) | scale: N N | font-size: L | letter-spacing: L | line-height: L | opacity: 0.5
    | width: L | height: L | padding: L | overflow: hidden | object-fit: cover | object-position: L L | zoom: N`);
  /** A box that is in sight when the page is painted, whatever has become of the others. */
  function exhibit() {
    const style = [...many(() => expand(pick(DECORATIONS)), 6), declarations()].join("; ").replaceAll('"', "&quot;");
    const [tag, [name, value]] = [pick(tags), attribute()];
    return `<div style="position: fixed; inset: 20%"><${tag} ${name}="${value}" style="${style}">a ${markup(1)}</${tag}></div>`;
  }

  function perform(line) {
    if (location.search === "?log") console.log(line);
    try {
      Function(line)();
    } catch {}
  }
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  perform(`document.body.innerHTML = ${quoted(`<style>${many(rule, 4).join(" ")}</style>${markup()}${markup()}`)}`);
  for (let round = 0; round < ROUNDS; round++) {
    setTimeout(() => {
      perform("// A frame has passed.");
      for (let step = 0; step < STEPS_PER_ROUND; step++) perform(pick(random() < 0.75 ? CHANGES : MEASUREMENTS)());
    }, round * 20);
  }
  setTimeout(() => {
    perform(`document.documentElement.style.cssText = "all: initial !important"`);
    for (const html of many(exhibit, 30))
      perform(`document.documentElement.insertAdjacentHTML("beforeend", ${quoted(html)})`);
  }, ROUNDS * 20);
})();
