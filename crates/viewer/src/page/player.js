// Which step is shown, and how it moves.

/** @import { Run } from "./types.js" */

/** Each stops at the steps whose kind is at least its position here. */
export const UNITS = ["call", "microtask", "task"];
export const SPEEDS = [0.5, 1, 2, 4, 16];
const PAUSE_MS = 1400;
const FLIGHT_MS = 450;

export class Player {
  /** @type {Run[]} */
  runs = [];
  step = 0;
  unit = 0;
  speed = 1;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;

  /** @param {(motion: number) => void} draw takes how long cards may take to move */
  constructor(draw) {
    this.draw = draw;
  }

  get last() {
    return Math.max(1, ...this.runs.map(({ steps }) => steps.length)) - 1;
  }

  get isPlaying() {
    return this.timer !== undefined;
  }

  /**
   * Also pauses.
   * @param {number} step
   */
  seek(step, motion = 0) {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.step = Math.max(0, Math.min(step, this.last));
    this.draw(motion);
  }

  /**
   * @param {1 | -1} direction
   * @param {number} unit
   */
  neighbour(direction, unit) {
    const last = this.last;
    let step = this.step + direction;
    while (step > 0 && step < last && !this.runs.some(({ steps }) => steps.kind[step] >= unit)) step += direction;
    return step;
  }

  /** @param {1 | -1} direction */
  move(direction, unit = this.unit) {
    this.seek(this.neighbour(direction, unit), FLIGHT_MS);
  }

  toggle() {
    if (this.isPlaying) return this.seek(this.step);
    if (this.step === this.last) this.step = 0;
    this.advance();
  }

  advance() {
    this.step = Math.min(this.neighbour(1, this.unit), this.last);
    this.timer = this.step < this.last ? setTimeout(() => this.advance(), PAUSE_MS / this.speed) : undefined;
    this.draw(FLIGHT_MS / Math.max(1, this.speed / 2));
  }
}
