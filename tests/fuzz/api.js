// Calls whatever the page can reach with whatever it has got so far. Any exception is fine; a crash is not.
// `--seed` repeats a run, and `api.html?log` prints each call before it is made.
(() => {
  const [ROUNDS, CALLS_PER_ROUND, POOL_SIZE, DEEPEST_REENTRY] = [30, 150, 400, 3];
  const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const [{ floor, random }, later, print] = [Math, setTimeout.bind(window), console.warn];
  const logs = location.search === "?log";
  const pick = (list) => list[floor(random() * list.length)];

  // The language's own objects are left alone, or the fuzzer would soon have broken itself.
  const LANGUAGE = `Object Function Array Number Boolean String Symbol Date Promise RegExp Error Math JSON Reflect Proxy
    Map Set WeakMap WeakSet WeakRef BigInt Atomics Iterator ArrayBuffer SharedArrayBuffer DataView eval console`.split(
    /\s+/,
  );
  const isLanguage = (name) => LANGUAGE.includes(name) || /^(Big)?(Ui|I)nt\d+\w*Array$|^Float\d+Array$/.test(name);
  const untouchable = new Set(
    ownKeys(window)
      .filter((key) => typeof key === "string" && isLanguage(key))
      .flatMap((name) => [window[name], window[name].prototype, getPrototypeOf(window[name].prototype ?? {})]),
  );
  // Most runs stay on the page.
  const LEAVING =
    /^(location|href|assign|replace|reload|go|back|forward|submit|requestSubmit|open|write|writeln|stop)$/;
  const DULL = /^(constructor|[A-Z_]+|on(?!click|message|load|change|abort).*|aria.*|\d+)$/;
  const mayLeave = random() < 0.2;

  const WORDS =
    `a b c f i r x-a div p input select option table tr td dialog slot template iframe img svg style script link form
    id class name type value is hidden popover src srcdoc href contenteditable checkbox radio range date file open closed
    click input change focus blur keydown mousedown scroll message load error abort slotchange transitionend submit
    beforebegin afterbegin beforeend afterend start end text/html text/xml image/svg+xml utf-8 utf-16le GET POST blob json
    * :scope>* :has(p) p::before .a .b .c #f //p count(//*) color width display position transform opacity --x none auto flex
    grid contents inline table-cell fixed sticky absolute scroll 1e9px -5px 50% calc(1px/0) scale(0) rotate3d(1,1,1,9deg) var(--x)
    (min-width:1px) p{display:contents} *{float:left;order:-9} @media(x){} <p><b><td>x <svg><a></p> </table><select><x-a>
    http://www.w3.org/2000/svg http://www.w3.org/1999/xhtml api.js data:,x data:text/javascript,close() about:blank en-US bytes byob`.split(
      /\s+/,
    );
  const TEXTS = [
    "",
    " ",
    "\0",
    "\ud800",
    "a\udc00😀",
    "é\u0301\u202eשלום 中文",
    "\r\n",
    "x".repeat(70000),
    "a:b",
    "-1",
  ];
  const NUMBERS = [
    0,
    1,
    2,
    3,
    -1,
    0.5,
    -0,
    255,
    1000,
    65536,
    2 ** 31 - 1,
    -(2 ** 31),
    2 ** 32,
    2 ** 53,
    1e308,
    NaN,
    Infinity,
    -Infinity,
  ];
  const KEYS =
    `mode bubbles composed capture once signal childList subtree attributes characterData root rootMargin threshold box
    duration delay iterations easing fill offset opacity width transform top left behavior block type start pull cancel write close
    flush size highWaterMark method headers body transfer priority name detail handleEvent acceptNode then length steal`.split(
      /\s+/,
    );

  const pool = [
    window,
    document,
    navigator,
    performance,
    history,
    localStorage,
    getSelection(),
    ...document.querySelectorAll("*"),
  ];
  const kept = pool.length;
  const constructors = ownKeys(window)
    .filter((key) => typeof key === "string" && /^[A-Z]/.test(key) && !isLanguage(key))
    .map((name) => window[name])
    .concat(ownKeys(Intl).map((key) => Intl[key]))
    .filter((value) => value instanceof Object);

  function keep(value) {
    if (value instanceof Promise) value.then(keep, () => {});
    // There are many kinds of event, and little that one can do.
    else if (value instanceof Event && random() < 0.9) return;
    else if (Object(value) === value && membersOf(value).length && typeof value !== "function" && !pool.includes(value))
      pool[pool.length < POOL_SIZE ? pool.length : kept + floor(random() * (POOL_SIZE - kept))] = value;
  }

  let [depth, budget] = [0, 0];
  /** Calls back into the platform from inside one of its own calls. */
  function reenter(...received) {
    received.forEach(keep);
    if (depth < DEEPEST_REENTRY) step();
    return argument(1);
  }

  const many = (make, most) => Array.from({ length: floor(random() * (most + 1)) }, make);
  const SIMPLE = [
    () => pick(WORDS),
    () => pick(WORDS),
    () => pick(TEXTS),
    () => pick(NUMBERS),
    () => floor(random() * 4),
    () => pick([true, false, null, undefined, 1n, Symbol.iterator]),
    () => pick(pool),
    () => pool[floor(random() * kept)],
    () => reenter,
  ];
  const NESTED = [
    () => many(() => argument(1), 3),
    () => Object.fromEntries(many(() => [pick(KEYS), argument(1)], 4)),
    () => ({
      toString: reenter,
      valueOf: reenter,
      get [pick(KEYS)]() {
        return reenter();
      },
    }),
    () =>
      pick([
        new Uint8Array(9),
        new ArrayBuffer(8),
        new DataView(new ArrayBuffer(4, { maxByteLength: 16 })),
        new Float64Array(6),
      ]),
  ];
  const argument = (level = 0) => pick(level === 0 && random() < 0.25 ? NESTED : SIMPLE)();

  const membersByPrototype = new WeakMap();
  function membersOf(object) {
    if (!object || untouchable.has(object) || !getPrototypeOf(object)) return [];
    if (object !== window && !getOwnPropertyDescriptor(object, "constructor")) return membersOf(getPrototypeOf(object));
    if (!membersByPrototype.has(object)) {
      const keys = ownKeys(object).filter((key) => !DULL.test(String(key)) && (mayLeave || !LEAVING.test(String(key))));
      const own = keys
        .map((key) => [key, getOwnPropertyDescriptor(object, key)])
        .filter(([key, found]) => found && !isLanguage(String(key)));
      membersByPrototype.set(
        object,
        [own, ...membersOf(getPrototypeOf(object))].filter((level) => level.length),
      );
    }
    return membersByPrototype.get(object);
  }

  function call(name, callee, target, count) {
    const values = Array.from({ length: count }, () => argument());
    if (logs)
      print(
        " ".repeat(depth),
        String(name),
        ...[target, ...values].map((value) =>
          Object(value) === value
            ? apply(Object.prototype.toString, value, [])
            : JSON.stringify(String(value).slice(0, 40)),
        ),
      );
    keep(target === undefined ? construct(callee, values) : apply(callee, target, values));
  }

  function step() {
    if (budget-- <= 0) return;
    depth++;
    try {
      const target = random() < 0.1 ? pick(constructors) : random() < 0.4 ? pool[floor(random() * kept)] : pick(pool);
      if (typeof target === "function" && random() < 0.8)
        return call(target.name, target, undefined, target.length + floor(random() * 3));
      const [key, { value, get, set }] = [0, 1]
        .map(() => pick(pick(membersOf(target))))
        .reduce((a, b) => (a[1].get ? b : a));
      const receiver = random() < 0.03 ? pick(pool) : target;
      // Few calls get past their argument checks, so each member is tried several times.
      for (let tries = 6; tries > 0; tries--) {
        try {
          if (typeof value === "function") call(key, value, receiver, value.length + floor(random() * 2.5));
          else if (set && random() < 0.5) call(key, set, receiver, 1);
          else keep(get ? call(key, get, receiver, 0) : value);
          break;
        } catch {}
      }
    } catch {
    } finally {
      depth--;
    }
  }

  customElements.define(
    "x-a",
    class extends HTMLElement {
      static observedAttributes = ["id", "class"];
      static formAssociated = true;
      constructor() {
        super();
        keep(this.attachInternals());
        keep(
          Object.assign(this.attachShadow({ mode: "open" }), {
            innerHTML: "<style>:host{display:block}</style><slot></slot>",
          }),
        );
      }
      connectedCallback() {
        reenter(this);
      }
      disconnectedCallback() {
        reenter(this);
      }
      attributeChangedCallback() {
        reenter(this);
      }
    },
  );
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault());
  for (let round = 0; round < ROUNDS; round++) {
    later(() => {
      for (budget = CALLS_PER_ROUND; budget > CALLS_PER_ROUND / 5;) step();
    }, round * 7);
  }
})();
