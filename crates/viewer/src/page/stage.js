// All the panels for one run.

/** @import { Run, Verdict } from "./types.js" */
import { showCauses } from "./panels/causes.js";
import { ConsolePanel } from "./panels/console.js";
import { drawContent } from "./panels/content.js";
import { button, element, milliseconds, panel, prose } from "./dom.js";
import { withFlights } from "./flight.js";
import { Outline } from "./panels/outline.js";
import { Queues } from "./panels/queues.js";
import { Reader } from "./reader.js";
import { ScreenPanel } from "./panels/screen.js";
import { SourcePanel } from "./panels/source.js";
import { Timeline } from "./panels/timeline.js";
import { NONE } from "./types.js";

export class Stage {
  clock = element("span", { class: "clock" });
  sentence = element("p", { class: "sentence", "aria-live": "polite" });
  source = new SourcePanel();
  console = new ConsolePanel();
  page = panel("page", "Page", "The page is empty");
  screen = new ScreenPanel();
  queues = new Queues();
  /** @type {Map<number, Outline>} by the first thread of each tab */
  outlines = new Map();
  /** The tab whose page is drawn. */
  tab = 0;
  step = 0;
  /** @type {Reader | undefined} */
  reader;
  /** @type {((action: string) => void) | undefined} takes what the user does to the page */
  act;
  /** @type {((verdicts: Verdict[] | undefined) => void) | undefined} */
  fillInVerdict;

  /**
   * @param {string} label tells it from the other stage, if there is one
   * @param {(step: number) => void} seek
   */
  constructor(label, seek) {
    this.seek = seek;
    this.timeline = new Timeline(seek);
    this.root = element(
      "div",
      { class: "stage" },
      label !== "" && element("h2", { class: "stage-label" }, label),
      element("div", { class: "narration" }, this.clock, this.sentence),
      element(
        "div",
        { class: "program" },
        this.source.panel.root,
        this.console.panel.root,
        this.page.root,
        this.screen.panel.root,
      ),
      this.queues.root,
      this.timeline.panel.root,
    );
    this.root.addEventListener("click", ({ target }) => {
      const chosen = target instanceof Element && target.closest(".card, button.line");
      if (chosen instanceof HTMLElement) this.explain(chosen.dataset);
    });
  }

  /**
   * @param {Run} run
   * @param {string} home
   */
  setRun(run, home) {
    this.reader = new Reader(run, home);
    const changes = Map.groupBy(run.page, ([, , tab]) => tab);
    this.outlines = new Map([...changes].map(([tab, own]) => [tab, new Outline(own)]));
    this.page.body.replaceChildren();
    this.page.root.hidden = run.page.every(([, { added }]) => added.every((node) => node.depth === 0));
    this.page.note.textContent = this.act ? "Click or type to act at this moment" : "";
    this.screen.setRun(run);
    this.console.reset();
    this.timeline.setRun(this.reader);
    this.fault = run.problems.find(({ diagnostic }) => !["note", "warning"].includes(diagnostic.kind));
    if (!this.fault) return this.source.banner.replaceChildren();
    const { step, place, diagnostic } = this.fault;
    const text = [this.reader.placeName(place), diagnostic.message.slice(0, 300)].filter(Boolean).join(": ");
    this.source.banner.replaceChildren(button({}, () => this.seek(step), text));
  }

  /** @param {Verdict[]} verdicts */
  setVerdicts(verdicts) {
    this.console.reset(verdicts);
    if (this.reader) this.console.show(this.reader, this.step);
    this.fillInVerdict?.(verdicts);
  }

  /**
   * @param {number} wanted
   * @param {number} motion how long cards take to move
   */
  show(wanted, motion) {
    const { reader } = this;
    if (!reader) return;
    const step = (this.step = Math.min(wanted, reader.last));
    const { steps, texts, places, threads, tabs } = reader.run;
    const [states, thread] = [reader.threadsAt(step), steps.thread[step]];
    const focused = this.queues.root.querySelector(".card:focus")?.closest(".body");
    withFlights(this.queues.root, motion, () => {
      this.queues.show(reader, states, step, tabs[thread]);
      this.clock.textContent = milliseconds(steps.time[step]);
      const where = thread === 0 && !reader.hasTabs ? "" : element("span", { class: "thread" }, threads[thread]);
      this.sentence.replaceChildren(where, ...prose(texts[steps.text[step]]));
      this.showPage(reader, tabs[thread], step);
      this.screen.show(reader.run, step, tabs[thread]);
      this.console.show(reader, step);
    });
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    this.source.mark(places[steps.place[step]], places[this.fault?.place ?? NONE]);
    this.timeline.show(steps.time[step]);
  }

  /**
   * @param {Reader} reader
   * @param {number} tab
   * @param {number} step
   */
  showPage(reader, tab, step) {
    const outline = this.outlines.get(tab);
    if (reader.hasTabs) this.page.note.textContent = reader.run.threads[tab];
    if (!outline?.seek(step) && tab === this.tab) return;
    this.tab = tab;
    this.page.body.replaceChildren(drawContent(outline?.nodes ?? [], this.act));
  }

  /** @param {DOMStringMap} chosen a console line, a frame or an item */
  explain({ line, frame, item }) {
    if (!this.reader) return;
    const { lines, frames, items, texts } = this.reader.run;
    const [id, its] = [Number(line ?? frame ?? item), Number(item ?? NONE)];
    const subject =
      line !== undefined
        ? { title: lines.text[id].slice(0, 120) || "An empty line", link: lines.link[id], line: id }
        : {
            title: texts[frame === undefined ? items.title[id] : frames.name[id]].replaceAll("`", ""),
            link: (frame === undefined ? items : frames).link[id],
            line: items.line[its] ?? lines.link.indexOf(frames.link[id]),
          };
    this.seek(this.step);
    this.fillInVerdict = showCauses(this.reader, subject, this.seek);
    this.fillInVerdict(this.console.verdicts);
  }
}
