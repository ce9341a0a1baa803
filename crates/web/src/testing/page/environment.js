/**
 * Suites are written for jsdom inside Node, where a test may do things to the window that a browser would not allow.
 * @import { Host } from "./types.js"
 */

/** A browser ignores an assignment to one of these, or refuses it. */
const READ_ONLY = [
  "crypto",
  "customElements",
  "document",
  "history",
  "isSecureContext",
  "localStorage",
  "location",
  "navigator",
  "sessionStorage",
  "top",
  "window",
];

const { defineProperty, getOwnPropertyDescriptor, getOwnPropertyDescriptors } = Object;

/** @param {string} name */
function makeAssignable(name) {
  const descriptor = getOwnPropertyDescriptor(globalThis, name);
  if (!descriptor?.configurable) return;
  const set = (/** @type {unknown} */ value) => {
    if (name === "location" && typeof value === "string") descriptor.set?.call(globalThis, value);
    else defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: true });
  };
  defineProperty(globalThis, name, { ...descriptor, set });
}

/**
 * Tests set an offset to act out a scroll, on an element that has nothing to scroll.
 * @param {"scrollLeft" | "scrollTop"} name
 */
function keepAssignedOffset(name) {
  const { get, set } = getOwnPropertyDescriptor(Element.prototype, name) ?? {};
  /** @type {WeakMap<object, unknown>} */
  const assigned = new WeakMap();
  defineProperty(Element.prototype, name, {
    get() {
      return get?.call(this) || (assigned.get(this) ?? 0);
    },
    set(value) {
      set?.call(this, value);
      assigned.set(this, get?.call(this) ? undefined : value);
    },
  });
}

/** @param {Host} host */
export function prepareEnvironment(host) {
  Error.stackTraceLimit = 20;
  Object.assign(process.env, { NODE_ENV: "test", MODE: "test", TEST: "true", VITEST: "true" }, host.job.env);
  READ_ONLY.forEach(makeAssignable);
  keepAssignedOffset("scrollLeft");
  keepAssignedOffset("scrollTop");
  // Libraries and suites look for these names, to leave out what is meant for a person at a browser.
  const product = host.job.environment === "happy-dom" ? "HappyDOM" : "jsdom";
  const userAgent = `Mozilla/5.0 (${process.platform}) AppleWebKit/537.36 (KHTML, like Gecko) loopglass (like ${product}/)`;
  defineProperty(Navigator.prototype, "userAgent", { get: () => userAgent });
  // Tests copy it with a spread. Its members stay configurable, so they can be spied on too.
  for (const [name, descriptor] of Object.entries(getOwnPropertyDescriptors(Location.prototype))) {
    if (descriptor.enumerable) defineProperty(location, name, descriptor);
  }
}
