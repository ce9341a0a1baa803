// Ways to get objects that random calls seldom come upon. A run keeps to a few scenes, so that their objects meet.
import { below, chance, many, pick, words } from "../chance.js";
import { callback, create, interfere, invoke } from "./calls.js";
import { keep } from "./pool.js";
import { make, trapped } from "./values.js";

const constructors = (names, scope = self) => words(names).map((name) => () => create(scope[name]));
const calls = (type, keys) => words(keys).map((key) => () => invoke(typeof type === "string" ? make(type) : type, key));
const listened = (target) => (many(() => invoke(target, "addEventListener"), 4), keep(target));
const inserted = (node) => (chance(0.6) ? document.body : make("Element")).appendChild(listened(node));
const element = (tag, properties) => inserted(Object.assign(document.createElement(tag), properties));
const list = () => trapped(many(() => make(pick(["any", "promise", "number"])), 6));

function frame() {
  const source = pick([{}, { srcdoc: make("markup") }, { src: make("url") }, { src: `api.html${location.search}` }]);
  const made = element("iframe", self === top ? source : {});
  const enter = () => [listened(made.contentWindow), made.contentDocument, made.contentDocument.body];
  made.onload = () => keep(enter());
  Object.assign(made.contentWindow, { interfere });
  // Its objects outlive it.
  for (const name of words("location history navigator performance scheduler customElements"))
    keep(chance(0.2) && made.contentWindow[name]);
  const types = words(
    "Range XMLHttpRequest MessageChannel ReadableStream FileReader Animation BroadcastChannel ResizeObserver CSSStyleSheet Image",
  );
  many(() => create(made.contentWindow[pick(types)]), 3);
  return enter();
}

let workers = 0;
function worker() {
  if (workers++ >= 2 || !self.document) return;
  return Object.assign(new Worker(`api/main.js${location.search}`, { type: "module" }), { onmessage: receive });
}
export const receive = (event) => interfere(event, event.data, ...event.ports);

async function* generator() {
  await using _ = { [Symbol.asyncDispose]: callback };
  try {
    yield* list();
    yield callback();
  } finally {
    await callback();
  }
}

const ANYWHERE = {
  streams: [
    ...constructors(
      "ReadableStream ReadableStream WritableStream TransformStream TextDecoderStream TextEncoderStream Response",
    ),
    ...calls("ReadableStream", "getReader getReader tee pipeTo pipeThrough values"),
    ...calls("WritableStream", "getWriter"),
    () => keep(new ReadableStream(make("byteSource")).getReader({ mode: "byob" })).read(make("view")),
    () => make("Blob").stream(),
  ],
  messages: [
    worker,
    () => Object.assign(make("MessagePort"), { onmessage: receive }),
    () => Object.assign(new BroadcastChannel("a"), { onmessage: receive }),
    ...constructors("MessageChannel Worker TransformStream"),
    ...calls(self, "structuredClone postMessage"),
    ...calls("MessagePort", "postMessage"),
  ],
  requests: [
    ...constructors(
      "Request Response Headers Blob File FormData URL URLSearchParams TextDecoder TextEncoder AbortController",
    ),
    ...words("XMLHttpRequest FileReader EventSource WebSocket").map((name) => () => listened(create(self[name]))),
    ...calls("XMLHttpRequest", "open send upload"),
    ...calls(self, "fetch"),
    () => fetch(URL.createObjectURL(make("Blob"))),
  ],
  scheduling: [
    ...constructors("AbortController TaskController PerformanceObserver"),
    ...calls(navigator.locks, "request request query"),
    ...calls(scheduler, "postTask yield"),
    ...calls(AbortSignal, "any timeout"),
    ...calls(self, "requestIdleCallback requestAnimationFrame setInterval"),
    ...calls(performance, "mark measure"),
    () => {
      new PerformanceObserver((entries) => interfere(entries, ...entries.getEntries())).observe({ type: "longtask" });
      for (const end = Date.now() + (chance(0.05) ? 51 : 0); Date.now() < end;);
    },
    worker,
  ],
  intl: [
    ...constructors(
      "NumberFormat NumberFormat DateTimeFormat DateTimeFormat PluralRules Collator RelativeTimeFormat ListFormat Segmenter Locale DisplayNames",
      Intl,
    ),
    () => make("date").toLocaleString(make("locale"), make(pick(["dateFormat", "dateStyle"]))),
    () => make("numeric").toLocaleString(make("locale"), make("numberFormat")),
    () => new Intl.Segmenter(make("locale"), make("wording")).segment(make("text")).containing(make("number")),
  ],
  // What the engine's patches touch.
  language: [
    () => Promise[pick(words("all allSettled any race resolve"))](list()).then(callback, callback).finally(callback),
    () => Promise.try(callback).then(() => trapped({ then: callback })),
    () => Object.defineProperty(make("promise"), pick(["then", "constructor"]), { get: callback }),
    async () => await make("any"),
    (iterator = generator()) => many(() => iterator[pick(words("next next return throw"))](make("promise")), 4),
    () => Array.fromAsync(chance(0.5) ? generator() : list(), callback),
    (array = Array.from({ length: 70 }, () => below(9))) =>
      array.sort(() => (chance(0.02) && array.splice(below(70)), callback())),
    () => make("bytes").sort(callback),
    () => JSON.parse(JSON.stringify(list(), callback)?.slice(below(2)), callback),
    () => [make("text").replace(/(a)|(?<b>.)$/g, callback), RegExp.$1, RegExp.leftContext],
    (error = new Error()) => (Error.captureStackTrace(error, callback), error.stack),
    () => make("any")[make("name")].a(...make("any")),
    () => new FinalizationRegistry(callback).register(new WeakRef(make("class")).deref(), make("any")),
    () => import(make("url")),
    ...constructors("DisposableStack AsyncDisposableStack"),
  ],
};

const IN_A_WINDOW = {
  elements: [
    () => element(make("tag")),
    () => element(make("tag")),
    () => inserted(document.createElementNS(make("namespace"), make("tag"))),
    () => element(pick(["a", "link", "img", "script"]), { rel: "stylesheet", [pick(["href", "src"])]: make("url") }),
    (owner = make("Element")) => owner.removeAttributeNode(keep(owner.attributes[0])),
    ...calls("Element", "insertAdjacentHTML setAttribute attachShadow attributes classList"),
    ...calls("Document", "createElement createEvent implementation"),
  ],
  forms: [
    () => element("input", { type: make("word"), name: make("name") }),
    () =>
      element(
        pick(words("select option textarea button output fieldset label form dialog details meter progress table tr")),
      ),
    () => make("HTMLFormElement").elements,
    () => make("HTMLFormElement").elements.namedItem("i"),
    () => make("HTMLSelectElement").options,
    ...calls("HTMLInputElement", "validity focus click files setAttribute"),
    ...constructors("FormData"),
  ],
  customElements: [
    () => customElements.define("x-b", make("class")),
    () => element(pick(["x-a", "x-b"])),
    () => make("ElementInternals").states,
    () => invoke(create(MutationObserver), "observe"),
    ...calls("Element", "insertAdjacentHTML setAttribute attachShadow cloneNode"),
    ...calls(self.customElements, "upgrade whenDefined"),
  ],
  ranges: [
    ...constructors("Range Range StaticRange Text Comment DOMParser XMLSerializer XPathEvaluator DocumentFragment"),
    ...calls("Range", "setStart setEnd selectNodeContents"),
    ...calls("Document", "createTreeWalker createNodeIterator evaluate getSelection"),
    () => new DOMParser().parseFromString(make("markup"), make("mime")).firstChild.childNodes[below(2)],
    () => inserted(new Text("a😀b")),
  ],
  frames: [
    frame,
    frame,
    ...calls("HTMLIFrameElement", "src srcdoc"),
    ...calls("Document", "adoptNode"),
    () => make("Element").append(make("HTMLIFrameElement")),
  ],
  animations: [
    ...constructors("Animation KeyframeEffect DocumentTimeline"),
    ...calls("Element", "animate animate"),
    () => listened(make("Animation")).effect,
    () => (listened(make("Element")).classList.toggle(pick(["a", "b"])), document.getAnimations()),
    () => ((make("HTMLFormElement").style.opacity = make("fraction")), document.getAnimations()),
  ],
  style: [
    ...constructors("CSSStyleSheet FontFace"),
    (sheet = keep(element("style", { textContent: make("rule") }).sheet)) => [
      sheet.cssRules,
      sheet.cssRules[0],
      sheet.cssRules[0].cssRules?.[0],
    ],
    ...calls("CSSStyleSheet", "insertRule cssRules media"),
    ...calls(self, "getComputedStyle matchMedia"),
    ...calls("Document", "fonts styleSheets adoptedStyleSheets"),
    ...calls("HTMLElement", "style"),
  ],
  geometry: [
    ...constructors("DOMMatrix DOMPoint DOMQuad DOMRect"),
    ...words("ResizeObserver IntersectionObserver").map((name) => () => invoke(create(self[name]), "observe")),
    ...calls("Element", "getClientRects scrollTo scrollIntoView"),
    ...calls(self, "visualViewport screen"),
  ],
};

export const SCENES = self.document ? { ...ANYWHERE, ...IN_A_WINDOW } : ANYWHERE;
