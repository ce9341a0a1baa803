// The page as it was last painted. It stands still while the DOM beside it changes.

/** @import { Run } from "../types.js" */
import { button, dialog, element, milliseconds, panel } from "../dom.js";
import { countWhile } from "../reader.js";
import { NONE } from "../types.js";

const MARGIN = 8;
const FROZEN_MICROS = 50_000;

export class ScreenPanel {
  panel = panel("screen", "Screen", "Nothing has been painted yet");
  image = element("img", { alt: "The page as it was last painted" });
  frame = button({ class: "shot", title: "Show it in full size" }, () => this.enlarge(), this.image);
  picture = NONE;

  /** @param {Run} run */
  setRun({ screen }) {
    const [width, height] = screen.extent;
    this.panel.root.hidden = screen.pictures.length === 0;
    this.panel.body.replaceChildren();
    this.picture = NONE;
    // The empty part of the viewport is cut off, which leaves a small page large enough to read.
    this.frame.style.setProperty("--used-width", String(width + MARGIN));
    this.frame.style.setProperty("--used-height", String(height + MARGIN));
    this.image.onload = () => this.frame.style.setProperty("--width", String(this.image.naturalWidth));
  }

  /**
   * @param {Run} run
   * @param {number} step
   * @param {number} tab its first thread
   */
  show({ screen: { paints, pictures }, page, steps }, step, tab) {
    let paint = countWhile(paints.length, (index) => paints.step[index] <= step) - 1;
    while (paint >= 0 && paints.thread[paint] !== tab) paint--;
    const picture = paints.picture[paint] ?? NONE;
    if (picture !== this.picture) {
      this.picture = picture;
      if (picture !== NONE) this.image.src = `data:image/png;base64,${pictures[picture]}`;
      this.panel.body.replaceChildren(...(picture === NONE ? [] : [this.frame]));
    }
    this.panel.body.dataset.hint =
      paint < 0 ? "Nothing has been painted yet" : "There are too many frames to keep. The last step shows the last.";
    // The first change to the DOM that the picture lacks.
    let change = countWhile(page.length, (index) => page[index][0] <= paints.step[paint]);
    while (change < page.length && page[change][2] !== tab) change++;
    const [changed] = page[change] ?? [Infinity];
    const isBehind = picture !== NONE && changed <= step;
    const when = picture === NONE ? "" : milliseconds(paints.time[paint]);
    this.panel.root.dataset.state = isBehind && steps.time[step] - steps.time[changed] > FROZEN_MICROS ? "late" : "";
    this.panel.note.textContent = isBehind ? `still as at ${when}` : when && `painted at ${when}`;
  }

  enlarge() {
    const { src, alt } = this.image;
    dialog("Screen", () => [element("img", { src, alt })]).classList.add("enlarged");
  }
}
