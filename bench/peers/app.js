// Runs a bundled app in a DOM library's window, as a fast unit test would: fake timers, a stubbed fetch, few events.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import FakeTimers from "@sinonjs/fake-timers";
import { play } from "./actions.js";

/**
 * @param {Window & typeof globalThis} window It holds the page, whose scripts have not run.
 * @param {string} page
 */
export async function runApp(window, page) {
  const clock = FakeTimers.createClock();
  const { setTimeout, clearTimeout, setImmediate } = clock;
  /** @param {string} url */
  const fetch = async (url) => ({ json: async () => JSON.parse(readFileSync(join(dirname(page), url), "utf8")) });
  Object.assign(window, { setTimeout, clearTimeout, setImmediate, fetch });
  window.eval(readFileSync(page.replace(/html$/, "bundle.js"), "utf8"));

  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLInputElement} */ (window.document.querySelector(selector));
  await play(page, {
    wait: (ms) => clock.tickAsync(ms),
    click: (selector) => find(selector).click(),
    press(selector, key) {
      const input = find(selector);
      // React ignores a change that went through the setter which it puts on the element.
      Reflect.set(window.HTMLInputElement.prototype, "value", input.value + key, input);
      input.dispatchEvent(new window.InputEvent("input", { bubbles: true, data: key }));
    },
  });
}
