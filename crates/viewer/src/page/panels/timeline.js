// Tasks and frames against time, with a row for each thread and for each other process.

/** @import { Reader } from "../reader.js" */
import { button, element, milliseconds, panel } from "../dom.js";
import { drawMessages, rowsOf, showProcesses } from "./processes.js";

/** In microseconds. https://w3c.github.io/longtasks/#long-task */
const LONG_TASK = 50_000;
const SHORTEST_VIEW = 20;
const [LEFT, RIGHT, AXIS, ROW] = [116, 12, 18, 18];

export class Timeline {
  panel = panel("timeline", "Timeline", "");
  canvas = element("canvas", { role: "img" });
  playhead = element("div", { class: "playhead" });
  /** @type {Reader | undefined} */
  reader;
  start = 0;
  length = 1;
  total = 1;
  now = 0;
  width = 1;

  /** @param {(step: number) => void} seek */
  constructor(seek) {
    const key = (/** @type {string} */ name) => element("span", { class: "key", "data-colour": name }, name);
    this.panel.note.append(...["task", "long task", "frame"].map(key));
    this.panel.head.append(
      button({ class: "wide" }, () => this.reader && showProcesses(this.reader, this.now, seek), "Processes"),
      button({ "aria-label": "Zoom out" }, () => this.zoom(2, this.now), "−"),
      button({ "aria-label": "Zoom in" }, () => this.zoom(0.5, this.now), "+"),
    );
    this.panel.body.append(this.canvas, this.playhead);
    this.panel.body.removeAttribute("tabindex");
    const scrub = (/** @type {PointerEvent} */ event) => {
      if (event.buttons && this.reader) seek(this.reader.stepAt(this.timeAt(event.offsetX)));
    };
    this.canvas.addEventListener("pointerdown", scrub);
    this.canvas.addEventListener("pointermove", scrub);
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.start += (event.deltaX / this.width) * this.length;
      this.zoom(1.003 ** event.deltaY, this.timeAt(event.offsetX));
    });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /** @param {Reader} reader */
  setRun(reader) {
    this.reader = reader;
    this.total = Math.max(reader.run.steps.time[reader.last], SHORTEST_VIEW);
    this.canvas.style.height = `${AXIS + ROW * (rowsOf(reader.run).length + Number(!reader.hasTabs))}px`;
    [this.start, this.length] = [0, this.total];
    this.draw();
  }

  /** @param {number} x */
  timeAt(x) {
    return this.start + ((x - LEFT) / this.width) * this.length;
  }

  /** @param {number} time */
  xAt(time) {
    return LEFT + ((time - this.start) / this.length) * this.width;
  }

  /**
   * @param {number} factor
   * @param {number} around the time that stays where it is
   */
  zoom(factor, around) {
    const length = Math.min(Math.max(this.length * factor, SHORTEST_VIEW), this.total);
    const start = around - ((around - this.start) * length) / this.length;
    [this.start, this.length] = [Math.min(Math.max(start, 0), this.total - length), length];
    this.draw();
  }

  /** @param {number} now */
  show(now) {
    this.now = now;
    if (now < this.start || now > this.start + this.length) {
      this.start = now - this.length / 2;
      this.zoom(1, now);
    }
    this.placePlayhead();
  }

  placePlayhead() {
    this.playhead.hidden = this.now < this.start || this.now > this.start + this.length;
    this.playhead.style.translate = `${this.xAt(this.now)}px`;
  }

  draw() {
    const { canvas, reader } = this;
    const pen = canvas.getContext("2d");
    if (!reader || !pen) return;
    this.width = Math.max(1, canvas.clientWidth - LEFT - RIGHT);
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    canvas.ariaLabel = `Tasks and frames from ${milliseconds(this.start)} to ${milliseconds(this.start + this.length)}`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const [muted, rule, task, long, frame] = ["muted", "rule", "task", "bad", "frame"].map((name) =>
      style.getPropertyValue(`--${name}`),
    );
    /** @type {(colour: string, x: number, y: number, width: number, height: number) => void} */
    const fill = (colour, ...box) => {
      pen.fillStyle = colour;
      pen.fillRect(...box);
    };
    const parties = rowsOf(reader.run);
    const rows = [...parties.map(({ name }) => name), ...(reader.hasTabs ? [] : ["frames"])];
    const rowOf = new Map(rows.map((name, row) => [name, row]));
    parties.forEach(({ process }, row) => {
      if (process !== parties[row - 1]?.process) fill(rule, 0, AXIS + ROW * row - 1, LEFT + this.width, 1);
    });
    pen.font = `12px ${style.fontFamily}`;
    pen.fillStyle = muted;
    rows.forEach((name, row) => pen.fillText(name, 0, AXIS + ROW * row + 12, LEFT - 6));
    const rough = (this.length * 110) / this.width;
    const gap =
      [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((gap) => gap >= rough) ?? rough;
    for (let time = Math.ceil(this.start / gap) * gap; time <= this.start + this.length; time += gap) {
      fill(rule, Math.round(this.xAt(time)), 2, 1, AXIS + ROW * rows.length);
      pen.fillStyle = muted;
      const label = `${(time / 1000).toLocaleString("en", { maximumFractionDigits: 3 })} ms`;
      if (this.xAt(time) + pen.measureText(label).width < LEFT + this.width)
        pen.fillText(label, this.xAt(time) + 4, 12);
    }

    const { bars, items } = reader.run;
    const drawnTo = rows.map(() => 0);
    for (let bar = 0; bar < bars.length; bar++) {
      const [item, start, end] = [bars.item[bar], bars.start[bar], bars.end[bar]];
      const isFrame = reader.kind(item) === "frame";
      const thread = items.thread[item];
      const row = rowOf.get(isFrame && thread === 0 && !reader.hasTabs ? "frames" : reader.run.threads[thread]);
      const [left, right] = [Math.max(this.xAt(start), LEFT), Math.min(this.xAt(end), LEFT + this.width)];
      if (row === undefined || right < left || right < drawnTo[row]) continue;
      // A line leads up to a frame from when it was due.
      const due = Math.max(this.xAt(items.due[item]), LEFT);
      if (isFrame && due < left) fill(frame, due, AXIS + ROW * row + 7, left - due, 2);
      const colour = end - start >= LONG_TASK && reader.run.tabs[thread] === thread ? long : isFrame ? frame : task;
      fill(colour, left, AXIS + ROW * row + 2, Math.max(right - left - 1, 3), ROW - 6);
      drawnTo[row] = right + 0.5;
    }
    pen.fillStyle = pen.strokeStyle = muted;
    drawMessages(
      pen,
      reader.run,
      (time) => (time >= this.start && time <= this.start + this.length ? this.xAt(time) : undefined),
      (name) => (rowOf.has(name) ? AXIS + ROW * Number(rowOf.get(name)) + 8 : undefined),
    );
    this.placePlayhead();
  }
}
