// The kinds of argument that get a call past its checks. They are named in values.js.
import { words } from "../chance.js";

/** By a member's key or whole name, or a constructor's name. `=` is for a setter. Several lines for one are overloads. */
const TABLE = `
  appendChild removeChild adoptNode importNode contains compareDocumentPosition isEqualNode upgrade: Node
  selectNode selectNodeContents insertNode surroundContents intersectsNode setStartBefore setStartAfter setEndBefore: Node
  setEndAfter selectAllChildren containsNode serializeToString currentNode= createNSResolver XPathExpression.evaluate: Node
  insertBefore replaceChild moveBefore append prepend before after replaceWith replaceChildren HTMLSlotElement.assign: Node Node
  setStart setEnd collapse extend setPosition comparePoint isPointInRange: Node index
  setBaseAndExtent: Node index Node index
  addRange removeRange: Range
  compareBoundaryPoints: index Range
  modify: word word word
  StaticRange: bounds
  createTreeWalker createNodeIterator: Node number callback
  evaluate: path Node callback digit
  createExpression: path
  item snapshotItem getRangeAt splitText deleteRule removeRule insertRow deleteRow insertCell deleteCell key length=: index
  substringData deleteData replaceData insertData setSelectionRange: index index text
  setRangeText: text index index word
  stepUp stepDown valueAsNumber= selectionStart= currentTime= startTime= playbackRate= updatePlaybackRate: number
  valueAsDate=: date
  value= type= min= max= step= data= responseType= contentEditable= composite= textContent= innerText= outerText=: text
  createElement getElementsByTagName: tag
  createElementNS createAttributeNS createDocument getElementsByTagNameNS: namespace tag
  setAttribute toggleAttribute removeAttribute getAttributeNode createAttribute removeNamedItem: attribute word
  setAttributeNS removeAttributeNS getAttributeNodeNS removeNamedItemNS: namespace attribute word
  setAttributeNode setAttributeNodeNS removeAttributeNode setNamedItem setNamedItemNS: Attr
  createProcessingInstruction createDocumentType add remove toggle replace get set delete setItem id= name= slot=: name name name
  querySelector querySelectorAll matches webkitMatchesSelector closest selectorText=: selector
  innerHTML= outerHTML= setHTMLUnsafe parseHTMLUnsafe createContextualFragment Document.write writeln srcdoc=: markup
  insertAdjacentHTML insertAdjacentText: position markup
  insertAdjacentElement: position Element
  parseFromString: markup mime
  HTMLSelectElement.add HTMLOptionsCollection.add: HTMLOptionElement index
  attachShadow: shadow
  define: tag class
  whenDefined: tag
  setValidity: validity text
  setFormValue: body
  FormData: HTMLFormElement
  FormData.append FormData.set: name Blob
  addEventListener removeEventListener: event callback listening
  dispatchEvent: Event
  createEvent: eventInterface
  MutationObserver ResizeObserver PerformanceObserver forEach queueMicrotask requestAnimationFrame addListener: callback
  onclick= onmessage= onload= onloadend= onchange= onabort= onfinish= onerror=: callback
  IntersectionObserver: callback intersecting
  observe unobserve: Element observing
  PerformanceObserver.observe: entryTypes
  mark measure PerformanceMark: name measuring
  setTimeout setInterval: callback number
  postTask requestIdleCallback: callback scheduling
  setPriority: priority
  AbortSignal.any TaskSignal.any: signals scheduling
  timeout: number
  LockManager.request: name locking callback
  postMessage structuredClone: message transfer
  postMessage structuredClone pushState replaceState: message
  BroadcastChannel: name
  pushState replaceState: message text url
  src= href= action= Location.assign Location.replace Worker EventSource WebSocket redirect importScripts sendBeacon: url
  URL parse canParse: url url
  fetch Request: url request
  fetch Request: Request request
  Response Response.json: body response
  Headers URLSearchParams: headers
  XMLHttpRequest.open: method url flag
  send: body
  setRequestHeader: name mime
  overrideMimeType: mime
  Blob: parts blobInit
  File: parts name blobInit
  slice: number number
  readAsText readAsDataURL readAsArrayBuffer readAsBinaryString createObjectURL: Blob encoding
  TextDecoder TextDecoderStream: encoding decoding
  decode: view decoding
  encodeInto: text bytes
  getRandomValues enqueue write respondWithNewView: view
  ReadableStream: source strategy
  ReadableStream: byteSource
  WritableStream: sink strategy
  TransformStream: transformer strategy strategy
  CountQueuingStrategy ByteLengthQueuingStrategy: strategy
  ReadableStreamDefaultReader ReadableStreamBYOBReader: ReadableStream
  WritableStreamDefaultWriter pipeTo: WritableStream piping
  pipeThrough: pair piping
  getReader: reading
  read: view least
  respond: index
  animate: frames timing
  KeyframeEffect: Element frames timing
  Animation effect=: KeyframeEffect
  timeline=: DocumentTimeline
  target= body= popoverTargetElement= commandForElement= getComputedStyle: Element
  setKeyframes: frames
  updateTiming: timing
  insertRule replaceSync CSSStyleSheet.replace cssText=: rule index
  appendRule findRule CSSKeyframesRule.deleteRule: keyframe
  setProperty getPropertyValue removeProperty supports: property css
  adoptedStyleSheets=: sheets
  registerProperty: registration
  matchMedia appendMedium deleteMedium mediaText=: media
  FontFace: name view face
  FontFace: name fontSource face
  FontFaceSet.add FontFaceSet.delete FontFaceSet.has: FontFace
  FontFaceSet.load check: font text
  scroll scrollTo scrollBy scrollIntoView: scrolling
  elementFromPoint elementsFromPoint translate scale rotate rotateAxisAngle DOMPoint DOMRect: number number number number
  DOMMatrix DOMMatrixReadOnly: numbers
  setMatrixValue: transform
  multiply multiplySelf preMultiplySelf fromMatrix matrixTransform: matrix
  fromFloat32Array: floats32
  fromFloat64Array: floats64
  fromPoint fromRect transformPoint DOMQuad: point
  NumberFormat PluralRules: locale numberFormat
  DateTimeFormat: locale dateFormat
  DateTimeFormat: locale dateStyle
  Collator RelativeTimeFormat ListFormat Segmenter Locale getCanonicalLocales supportedLocalesOf: locale wording
  DisplayNames: locale naming
  format formatToParts Intl.PluralRules.select selectRange containing: numeric number
  Intl.RelativeTimeFormat.format Intl.RelativeTimeFormat.formatToParts: number unit
  Intl.ListFormat.format Intl.ListFormat.formatToParts: texts
  of: code
  segment compare: text text`;

const signatures = new Map();
for (const line of TABLE.trim().split("\n")) {
  const [names, kinds] = line.split(":").map(words);
  for (const name of names) signatures.set(name, [...(signatures.get(name) ?? []), kinds]);
}

export const overloadsOf = (name, key) =>
  signatures.get(name) ?? signatures.get(key) ?? (/^[A-Z]\w*Event$/.test(key) ? [["event", "eventInit"]] : []);
