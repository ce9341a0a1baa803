// Arguments: arbitrary ones, and ones of a kind that a member takes.
import { below, chance, choices, many, pick, words } from "../chance.js";
import { callback, interfere } from "./calls.js";
import { an, anyObject, keep } from "./pool.js";

const TEXTS = ["", " ", "\0", "\ud800", "a\udc00😀", "é\u0301\u202eשלום 中文", "\r\n", "x".repeat(70000), "a:b", "-1"];
const NUMBERS = words(`0 1 2 3 -1 0.5 -0 255 1000 65536 2147483647 -2147483648 4294967295 4294967296 8.64e15
  9007199254740992 1e19 1e38 1e308 -1e308 5e-324 NaN Infinity -Infinity`).map(Number);

const LISTS = {
  name: words("a b f i r s x-a --x id class a:b"),
  tag: words(`a abbr area audio base blockquote body br button canvas caption col data datalist del details dialog dir div
    dl embed fieldset font form frame frameset h1 head hr html iframe img input input input label legend li link map marquee
    menu meta meter object ol optgroup option output p param picture pre progress script select selectedcontent slot source
    span style table tbody td template textarea time title tr track ul video x-a x-b svg use image filter pattern`),
  attribute: words(`id class name type value is hidden popover src srcdoc href contenteditable style slot form for open
    disabled checked selected multiple min max step pattern required maxlength onclick rel media list tabindex inert
    sandbox target commandfor command popovertarget size loading`),
  word: words(`checkbox radio range date time week month datetime-local number color email url file submit reset image
    text hidden module importmap stylesheet auto manual hint true none forward character word line move extend 2027-W53
    275760-09-13 23:59:59.999 0001-01 1e308 any (a+)+b show-modal toggle-popover _self allow-scripts lazy arraybuffer blob
    document json replace add accumulate select preserve start end`),
  event: words(`click input change focus blur focusout keydown scroll message load error abort slotchange transitionend
    submit reset formdata invalid toggle beforetoggle close cancel finish readystatechange loadend progress prioritychange
    selectionchange pagehide unload beforeunload popstate hashchange storage animationend`),
  position: words("beforebegin afterbegin beforeend afterend"),
  mime: words(
    "text/html text/xml image/svg+xml application/xhtml+xml multipart/form-data;boundary=a text/plain;charset=gbk",
  ),
  encoding: words("utf-8 utf-16le utf-16be iso-2022-jp gb18030 latin1"),
  method: words("GET GET POST HEAD PUT"),
  namespace: [
    null,
    ...words("http://www.w3.org/2000/svg http://www.w3.org/1999/xhtml http://www.w3.org/1998/Math/MathML a"),
  ],
  selector: words(
    "* :scope>* :has(p) p::before .a .b .c #f :not(x-a) :invalid :nth-child(2147483647n-9) :state(a) form",
  ),
  path: words("//p count(//*) //@* //text() ../* string(.) id('f') //*[last()]|/ substring(.,-1,1e99) preceding::*"),
  property: words("color width display position transform opacity --x all font animation transition"),
  css: words(
    "none auto flex grid contents table-cell fixed 1e9px -5px 50% calc(1px/0) scale(0) rotate3d(1,1,1,9deg) var(--x) 0.5",
  ),
  transform: choices("none | scale(0) | matrix(1,2,3,4,5,1e308) | rotate3d(1,1,1,9deg) perspective(0)"),
  media: words("(min-width:1px) print all (orientation:portrait)"),
  font: choices("1px a | bold 1e9px a, serif | 0 monospace"),
  fontSource: words("local(a) url(missing) url(data:,x)"),
  keyframe: choices("from { top: 0 } | 50% { color: red } | from | 50%"),
  rule: choices(`p { display: contents } | * { float: left; order: -9 } | @media (x) { a { top: 0 } } | .a { & b { top: 0 } top: 1px }
    | @keyframes spin { to { opacity: 0 } } | @import "data:text/css,a{}" layer(a); | @supports (top: 0) { a {} } | @layer a, b;
    | @layer a { a {} } | @container a (width > 0) { a {} } | @scope (a) to (b) { a {} } | @font-face { font-family: a; src: local(a) }
    | @page :first { margin: 0 } | @namespace a "b"; | @counter-style a { system: cyclic; symbols: a } | @starting-style { * { opacity: 0 } }
    | @property --x { syntax: "*"; inherits: true } | @view-transition { navigation: auto }`),
  markup:
    choices(`<p><b><td>x | <svg><a></p> | </table><select><x-a> | <x-b id=a><x-a class=b>t</x-b> | <iframe></iframe> | text
    | <iframe srcdoc="<x-a>" onload="interfere()"></iframe> | <script>interfere()</script> | <img src=a onerror=interfere()>
    | <div><template shadowrootmode=open><slot name=s></template><a slot=s> | <details open name=a ontoggle=interfere()>
    | <input form=f name=i list=a autofocus onblur=interfere()><datalist id=a><option> | <style>@import "a";</style> | <frameset>
    | <select><button><selectedcontent></button><option selected><x-a> | <a xmlns="a"><![CDATA[b]]><?c d?></a> | <!doctype a><base href=a:>`),
  // With a local target and no `--allow-net`, none of these leaves loopglass.
  url: words(`#f ?a=b missing chance.js every-verb.actions data:,x data:text/html,<x-a> data:text/javascript,close() about:blank
    data:text/event-stream,id:1%0Aretry:99999999999999999999%0Adata:a%0A%0A javascript:interfere() blob:a a://b:c@[::1]:1/../d`),
  locale:
    words(`en de ja ar-EG hi-u-nu-deva th-u-ca-gregory zh-Hant-TW sr-Latn und en-u-hc-h24-kn-co-phonebk fr-CA-x-a tr pl
    en-t-ja ru he-u-nu-hebr`),
  code: words("en-GB US Latn EUR XXX gregory year 419 zz"),
  unit: words("year quarters month week day hours minute second"),
  eventInterface: words("Event CustomEvent MouseEvent KeyboardEvent TextEvent BeforeUnloadEvent StorageEvent"),
  priority: words("user-blocking user-visible background"),
};

/** Dictionaries. A member is a kind, a list of words, or `!` before either if it is required. */
const DICTIONARIES = {
  listening: "capture flag; once flag; passive flag; signal AbortSignal",
  eventInit: `bubbles flag; cancelable flag; composed flag; detail any; data any; clientX number; relatedTarget Node;
    promise !promise; formData !FormData; previousPriority !priority; ports none; key text`,
  observing:
    "childList !true; subtree flag; attributes true; characterData true; attributeOldValue true; box border-box,content-box",
  intersecting: "root Element; rootMargin 1px,-1e38px,9999%; threshold fraction; delay number",
  entryTypes: "type !mark,measure,longtask; buffered flag",
  measuring: "start number; end number; detail any; startTime number",
  shadow: "mode !open,closed; slotAssignment manual,named; delegatesFocus flag; clonable flag; serializable flag",
  timing: `duration number; delay number; endDelay number; iterations number; iterationStart number; fill both,none;
    direction reverse,alternate; easing steps(2147483647),ease; composite add,replace; pseudoElement ::before,::marker`,
  frame: "offset fraction; opacity number; width css; transform transform; display css; --x css",
  scrolling: "top number; left number; behavior smooth,instant; block center,nearest",
  point: "x number; y number; z number; w number; width number; height number",
  matrix: "m11 number; m12 number; m22 number; m34 number; m41 number",
  bounds: "startContainer !Node; startOffset !index; endContainer !Node; endOffset !index",
  request:
    "method method; body body; signal AbortSignal; headers headers; duplex !half; redirect manual,error; keepalive flag",
  response: "status 200,204,302,599; headers headers",
  blobInit: "type mime; endings native,transparent; lastModified number",
  decoding: "stream flag; fatal flag; ignoreBOM flag",
  source: "start producer; pull !producer; cancel callback",
  byteSource: "type !bytes,bytes; start producer; pull !producer; cancel callback; autoAllocateChunkSize number",
  sink: "start callback; write !callback; close callback; abort callback",
  transformer: "start producer; transform !producer; flush producer; cancel callback",
  strategy: "highWaterMark !index; size callback",
  piping: "signal AbortSignal; preventClose flag; preventAbort flag; preventCancel flag",
  reading: "mode byob,byob",
  least: "min index",
  locking: "mode shared,exclusive; ifAvailable flag; steal flag; signal AbortSignal",
  scheduling: "priority priority; delay number; signal AbortSignal; timeout number",
  transfer: "transfer !transferables; targetOrigin !*,/",
  validity: "valueMissing flag; customError flag",
  registration: "name !--x,--y,--z; syntax !*,<length>; inherits !flag; initialValue !1px,1e38px",
  face: "weight 1,1000,bold; unicodeRange U+0-10FFFF,U+4??; display swap,block",
  numberFormat: `style decimal,percent,currency,unit; currency !EUR,JPY,XXX; unit !meter,byte,mile-per-hour; notation compact,scientific,engineering;
    minimumFractionDigits digits; maximumFractionDigits digits; maximumSignificantDigits digits; minimumIntegerDigits digits;
    roundingIncrement 1,5,5000; roundingMode ceil,halfEven; roundingPriority morePrecision,lessPrecision; signDisplay always,never;
    currencyDisplay name,code; currencySign accounting,standard; unitDisplay long,narrow; compactDisplay long,short; numberingSystem arab,hanidec`,
  dateFormat: `era long,narrow; year numeric,2-digit; month long,numeric; day numeric,2-digit; weekday long,narrow; hour numeric,2-digit;
    minute numeric,2-digit; fractionalSecondDigits index; dayPeriod long,short; timeZoneName long,shortOffset,longGeneric;
    timeZone UTC,Asia/Kolkata,-23:59,Pacific/Apia; hourCycle h11,h24`,
  dateStyle: "dateStyle full,short; timeStyle full,short; timeZone UTC,+05:45,America/St_Johns",
  wording:
    "style long,narrow; numeric auto,always; granularity word,sentence; sensitivity base,case; caseFirst upper,lower; region US,419",
  naming: "type !language,region,script,currency,calendar,dateTimeField; fallback code,none; style long,narrow",
};

function dictionary(members) {
  const present = members
    .split(";")
    .map(words)
    .filter(([, kind]) => kind[0] === "!" || chance(0.3));
  const value = (kind) => (kind in KINDS || /^[A-Z]\w+$/.test(kind) ? make(kind) : pick(kind.split(",")));
  return Object.fromEntries(present.map(([key, kind]) => [key, value(kind.replace("!", ""))]));
}

/** The latest, for `interfere` to detach or shrink. */
export const buffers = [];
function buffer() {
  if (buffers.length && chance(0.3)) return pick(buffers);
  const made = new ArrayBuffer(pick([0, 8, 16, 64]), chance(0.2) ? { maxByteLength: 128 } : undefined);
  new Uint8Array(made).fill(pick([0, 0x1b, 0x61, 0xd8, 0xf0]));
  return (buffers[below(Math.min(4, buffers.length + 1))] = made);
}

/** Does what a stream's source or transformer does with its controller. */
const produce = (...received) => {
  const controller = received.at(-1);
  if (interfere(...received)) {
    if (controller.byobRequest && chance(0.6)) keep(controller.byobRequest).respond(below(4));
    else controller.enqueue(make("view"));
  }
};

const KINDS = {
  ...Object.fromEntries(Object.entries(LISTS).map(([kind, list]) => [kind, () => pick(list)])),
  ...Object.fromEntries(Object.entries(DICTIONARIES).map(([kind, members]) => [kind, () => dictionary(members)])),
  any: () => arbitrary(),
  text: () => pick(chance(0.5) ? TEXTS : LISTS.word),
  number: () => (chance(0.5) ? pick(NUMBERS) : below(40)),
  numbers: () => Array.from({ length: pick([6, 16]) }, KINDS.number),
  floats32: () => new Float32Array(KINDS.numbers()),
  floats64: () => new Float64Array(KINDS.numbers()),
  numeric: () => pick([KINDS.number(), -(10n ** 400n), "1e-99999", "9".repeat(400) + ".5"]),
  index: () => below(3),
  digit: () => below(10),
  digits: () => pick([1, 2, 20, 21, 100]),
  fraction: () => pick([0, 0.5, 1]),
  flag: () => chance(0.5),
  true: () => true,
  none: () => [],
  date: () => new Date(KINDS.number()),
  promise: () => (chance(0.8) ? new Promise((resolve) => setTimeout(resolve, below(9))) : Promise.reject(1)),
  callback: () => callback,
  producer: () => produce,
  buffer,
  view: () => new (pick([Uint8Array, Uint8Array, Uint32Array, DataView]))(buffer()),
  bytes: () => new Uint8Array(buffer()),
  body: () => make(pick(words("text view buffer Blob FormData URLSearchParams ReadableStream"))),
  parts: () => many(() => make(pick(words("text view buffer Blob"))), 3),
  texts: () => many(KINDS.text, 4),
  headers: () => many(() => [pick(["a", "content-type", "set-cookie", "range"]), make("mime")], 2),
  frames: () => many(KINDS.frame, 3),
  sheets: () => many(() => new CSSStyleSheet(), 2).concat(make("CSSStyleSheet")),
  signals: () => many(() => make("AbortSignal"), 3),
  pair: () => make("TransformStream"),
  transferables: () =>
    many(() => make(pick(words("buffer buffer MessagePort ReadableStream WritableStream TransformStream"))), 2),
  message: () =>
    pick([buffers.slice(), new Map([[buffer(), make("view")]]), new Error("a"), arbitrary(), make("Blob"), /a/g]),
  class: () =>
    class extends HTMLElement {
      static observedAttributes = ["id", "class"];
      static formAssociated = true;
      constructor() {
        interfere();
        super();
        keep(this.attachInternals());
        interfere(this);
        if (chance(0.5))
          keep(this.attachShadow({ mode: "open" })).innerHTML = "<style>:host{display:block}</style><slot>";
      }
      static {
        const reactions = "connected disconnected adopted attributeChanged formAssociated formReset formDisabled";
        for (const name of words(reactions)) this.prototype[`${name}Callback`] = callback;
      }
    },
};

/** What the run has not got yet is made. */
const SPARES = {
  AbortSignal: () => keep(new AbortController()).signal,
  MessagePort: () => keep(new MessageChannel()).port1,
  Attr: () => document.createAttribute(make("attribute")),
  Event: () => new Event(make("event"), make("eventInit")),
  Animation: () => make("Element").animate(make("frames"), make("timing")),
  KeyframeEffect: () => new KeyframeEffect(make("Element"), make("frames"), make("timing")),
  FontFace: () => new FontFace("a", "local(a)"),
  HTMLOptionElement: () => new Option(),
};

/** A kind in lower case, or an interface. */
export const make = (kind) =>
  kind in KINDS ? KINDS[kind]() : (an(kind) ?? keep(SPARES[kind]?.() ?? new self[kind]()));

const KEYS = Object.values(DICTIONARIES).flatMap((members) => members.split(";").map((member) => words(member)[0]));
KEYS.push("then", "length", "handleEvent", "acceptNode");
const SIMPLE = [
  () => pick(pick(Object.values(LISTS))),
  () => pick(LISTS.word),
  () => pick(TEXTS),
  () => pick(NUMBERS),
  KINDS.index,
  () => pick([true, false, null, undefined, 1n, Symbol.iterator]),
  anyObject,
  anyObject,
  KINDS.callback,
];
const NESTED = [
  () => many(() => arbitrary(1), 3),
  () => Object.fromEntries(many(() => [pick(KEYS), arbitrary(1)], 4)),
  () => make(pick(["view", "buffer"])),
];
export const arbitrary = (level = 0) => pick(level === 0 && chance(0.25) ? NESTED : SIMPLE)();

/** Converts as the value does, but interferes first. */
export function trapped(value) {
  const later = (result) => () => (interfere(), result);
  if (Object(value) !== value) return { toString: later(value), valueOf: later(value) };
  if (!Array.isArray(value) && Reflect.getPrototypeOf(value) !== Object.prototype) return value;
  for (const key of Object.keys(value)) Reflect.defineProperty(value, key, { get: later(value[key]) });
  return value;
}
