// The buttons and keys that move the player.

/** @import { Player } from "./player.js" */
import { button, dialog, element, number } from "./dom.js";
import { SPEEDS, UNITS } from "./player.js";

const KEYS = [
  ["Space", "play or pause"],
  ["→ ←", "forward or back, by the chosen unit"],
  ["C, Shift+C", "forward or back by call"],
  ["M, Shift+M", "forward or back by microtask"],
  ["T, Shift+T", "forward or back by task"],
  ["Home, End", "first or last step"],
  ["+ −", "faster or slower"],
  ["Escape", "leave the editor, so that these keys work"],
];

function showKeys() {
  const rows = KEYS.flatMap(([keys, effect]) => [element("dt", {}, keys), element("dd", {}, effect)]);
  dialog("Keys", () => [element("dl", { class: "keys" }, ...rows)]);
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {(index: number) => void} choose
 */
function choice(label, names, choose) {
  const select = element("select", { "aria-label": label }, ...names.map((name) => element("option", {}, name)));
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

export class Controls {
  slider = element("input", { type: "range", min: 0, value: 0, "aria-label": "Step" });
  position = element("span", { class: "position" });

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.play = button({ class: "play", title: "Space" }, () => player.toggle(), "Play");
    const units = UNITS.map((unit) => `by ${unit}`);
    this.unit = choice("Unit of a step", units, (unit) => (player.unit = unit));
    const speeds = SPEEDS.map((speed) => `${speed}×`);
    this.speed = choice("Speed", speeds, (index) => (player.speed = SPEEDS[index]));
    this.slider.addEventListener("input", () => player.seek(this.slider.valueAsNumber));
    this.root = element(
      "div",
      { class: "controls", role: "group", "aria-label": "Playback" },
      button({ class: "edge", "aria-label": "First step", title: "Home" }, () => player.seek(0), "⇤"),
      button({ title: "←" }, () => player.move(-1), "Back"),
      this.play,
      button({ title: "→" }, () => player.move(1), "Next"),
      button({ class: "edge", "aria-label": "Last step", title: "End" }, () => player.seek(Infinity), "⇥"),
      this.unit,
      this.speed,
      this.slider,
      this.position,
      button({ class: "help" }, showKeys, "Keys"),
    );
    addEventListener("keydown", (event) => this.press(event));
  }

  show() {
    const { step, last, isPlaying, speed } = this.player;
    this.play.textContent = isPlaying ? "Pause" : step === last && last > 0 ? "Replay" : "Play";
    Object.assign(this.slider, { max: last, value: step });
    this.position.textContent = `${number(step)} / ${number(last)}`;
    this.speed.selectedIndex = SPEEDS.indexOf(speed);
  }

  /** @param {number} by */
  changeSpeed(by) {
    this.player.speed = SPEEDS[SPEEDS.indexOf(this.player.speed) + by] ?? this.player.speed;
    this.show();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { player } = this;
    const isIn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
    if (event.ctrlKey || event.metaKey || event.altKey || isIn("textarea, input:not([type=range]), dialog")) return;
    if (event.key === " " && isIn("button, select")) return;
    const direction = event.shiftKey ? -1 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const effects = {
      " ": () => player.toggle(),
      arrowright: () => player.move(1),
      arrowleft: () => player.move(-1),
      c: () => player.move(direction, 0),
      m: () => player.move(direction, 1),
      t: () => player.move(direction, 2),
      home: () => player.seek(0),
      end: () => player.seek(Infinity),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
      "?": showKeys,
    };
    const effect = effects[event.key.toLowerCase()];
    if (effect) event.preventDefault();
    effect?.();
  }
}
