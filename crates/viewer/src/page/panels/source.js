// The user's files, with the current line. Only the lines in view are drawn; an editor's text field lies over them.

/** @import { Place } from "../types.js" */
import { button, element, panel } from "../dom.js";
import { highlight } from "./highlight.js";

/** In pixels, as in the style sheet. */
const LINE_HEIGHT = 22;
const LINES_DRAWN = 100;
const WIDEST = 5000;

/** @typedef {{ url: string, name: string, text: string, hint?: string, edit?: (text: string) => void }} File */

export class SourcePanel {
  panel = panel("source", "Source", "");
  tabs = element("div", { class: "tabs" });
  lines = element("div", { class: "lines" });
  field = element("textarea", { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" });
  sheet = element("div", { class: "sheet" }, this.lines, this.field);
  banner = element("div", { class: "banner", role: "status" });
  /** @type {File[]} */
  files = [];
  /** @type {File | undefined} */
  file;
  /** @type {string[]} */
  text = [];
  /** @type {Record<string, Place | undefined>} by the class that marks its line */
  marks = {};
  firstDrawn = 0;
  columns = 0;

  constructor() {
    this.panel.note.replaceWith(this.tabs);
    this.panel.body.append(this.sheet);
    this.panel.root.append(this.banner);
    this.panel.body.addEventListener("scroll", () => this.firstInView() !== this.firstDrawn && this.draw());
    new ResizeObserver(() => this.mark(this.marks.current, this.marks.faulty)).observe(this.panel.root);
    this.field.addEventListener("input", () => {
      if (!this.file) return;
      this.file.text = this.field.value;
      this.marks = {};
      this.layOut();
      this.file.edit?.(this.field.value);
    });
    this.field.addEventListener("keydown", ({ key }) => key === "Escape" && this.panel.body.focus());
  }

  /**
   * @param {File[]} files
   * @param {string} url the one to open
   */
  setFiles(files, url) {
    this.files = files;
    this.open(files.find((file) => file.url === url) ?? files[0]);
  }

  /**
   * Replaces those that cannot be edited, and leaves the text field alone.
   * @param {File[]} others
   */
  setOtherFiles(others) {
    this.files = [...this.files.filter(({ edit }) => edit), ...others];
    if (this.file?.edit) this.drawTabs();
    else this.open(this.files[0]);
  }

  drawTabs() {
    const hadFocus = this.tabs.contains(document.activeElement);
    const tab = (/** @type {File} */ file) =>
      button({ "aria-pressed": String(file === this.file) }, () => this.open(file), file.name);
    this.tabs.replaceChildren(...this.files.map(tab));
    const chosen = this.tabs.querySelector("[aria-pressed=true]");
    if (!(chosen instanceof HTMLElement)) return;
    this.tabs.scrollLeft = chosen.offsetLeft + chosen.offsetWidth - this.tabs.clientWidth;
    if (hadFocus) chosen.focus();
  }

  /** @param {File | undefined} file */
  open(file) {
    if (file?.url !== this.file?.url) this.panel.body.scrollTo(0, 0);
    this.file = file;
    this.drawTabs();
    Object.assign(this.field, { hidden: !file?.edit, ariaLabel: file?.name, placeholder: file?.hint ?? "" });
    this.field.value = file?.edit ? file.text : "";
    this.layOut();
    // The type is as large as fits, and keeps its size while the user types.
    this.sheet.style.setProperty("--fitted", String(Math.max(this.columns, 60)));
  }

  layOut() {
    this.text = (this.file?.text ?? "").split(/\r\n|[\r\n]/);
    this.columns = this.text.reduce((most, line) => Math.max(most, line.replaceAll("\t", "  ").length), 0);
    this.sheet.style.setProperty("--rows", String(this.text.length));
    this.sheet.style.setProperty("--columns", String(Math.min(this.columns, WIDEST)));
    this.sheet.style.setProperty("--digits", String(Math.max(2, String(this.text.length).length)));
    this.draw();
  }

  firstInView() {
    return Math.max(0, Math.floor(this.panel.body.scrollTop / LINE_HEIGHT / 10) * 10 - 20);
  }

  draw() {
    const first = (this.firstDrawn = this.firstInView());
    this.lines.style.top = `${first * LINE_HEIGHT}px`;
    const line = (/** @type {string} */ text, /** @type {number} */ index) =>
      element("div", { "data-line": first + index + 1 }, ...highlight(text));
    this.lines.replaceChildren(...this.text.slice(first, first + LINES_DRAWN).map(line));
    this.drawMarks();
  }

  drawMarks() {
    for (const line of this.lines.querySelectorAll("div[class]")) line.removeAttribute("class");
    for (const [name, place] of Object.entries(this.marks)) {
      if (place && place.file === this.file?.url) {
        this.lines.children[place.line - 1 - this.firstDrawn]?.classList.add(name);
      }
    }
  }

  /**
   * @param {Place | undefined} current
   * @param {Place | undefined} faulty
   */
  mark(current, faulty) {
    this.marks = { current, faulty };
    // Someone who is typing is not taken elsewhere.
    if (current && document.activeElement !== this.field) this.reveal(current);
    this.drawMarks();
  }

  /** @param {Place} place */
  reveal({ file: url, line }) {
    const [file, view] = [this.files.find((file) => file.url === url), this.panel.body];
    if (!file) return;
    if (file !== this.file) this.open(file);
    const top = (line - 1) * LINE_HEIGHT;
    if (top < view.scrollTop || top + 2 * LINE_HEIGHT > view.scrollTop + view.clientHeight) {
      view.scrollTop = top - view.clientHeight / 2;
      this.draw();
    }
  }
}
