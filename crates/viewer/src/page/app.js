// The whole page: a heading, the controls, and a stage for each run.

/** @import { Picture, Verdict } from "./types.js" */
import { Controls } from "./controls.js";
import { button, element, prose } from "./dom.js";
import { landAll } from "./flight.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";

export class App {
  player = new Player((motion) => this.draw(motion));
  controls = new Controls(this.player);
  title = element("span", { class: "name" });
  status = element("span", { class: "run-status", role: "status" });
  heading = element("div", { class: "heading" }, element("h1", {}, "loopglass"), this.title, this.status);
  notice = element("p", { class: "notice" });
  main = element("main");
  /** @type {Stage[]} */
  stages = [];

  constructor() {
    document.body.append(element("header", {}, this.heading, this.controls.root), this.main);
    this.setStages([""]);
  }

  /** @param {string[]} labels */
  setStages(labels) {
    if (labels.length === this.stages.length) return;
    this.stages = labels.map((label) => new Stage(label, (step) => this.player.seek(step)));
    this.main.replaceChildren(this.notice, ...this.stages.map(({ root }) => root));
    this.main.classList.toggle("pair", labels.length > 1);
  }

  /** @param {string} name */
  setTitle(name) {
    this.title.textContent = name;
    document.title = `${name} · loopglass`;
  }

  /**
   * @param {Picture} picture
   * @param {number} step
   */
  setPicture({ runs, home, parting, departures }, step) {
    this.setStages(runs.length > 1 ? ["Good run: the default order", "Bad run: the schedule"] : [""]);
    this.stages.forEach((stage, index) => stage.setRun(runs[index], home));
    this.notice.replaceChildren();
    if (runs.length > 1) {
      const cause = departures.length ? `In the bad run, ${departures.join(", and ")}. ` : "";
      const go = () => this.player.seek(parting ?? 0);
      const where =
        parting === null ? "The two runs take the same steps." : button({}, go, `They part at step ${parting}`);
      this.notice.append(...prose(cause), where);
    }
    this.player.runs = runs;
    this.player.seek(step);
  }

  /**
   * For a picture whose files are not being edited here.
   * @param {Picture} picture
   * @param {number} step
   */
  setTarget(picture, step) {
    this.setTitle(picture.name);
    this.setPicture(picture, step);
    this.stages.forEach(({ source }, index) => source.setFiles(picture.runs[index].sources, picture.home));
    this.draw(0);
  }

  /** @param {Verdict[][]} verdicts */
  setVerdicts(verdicts) {
    this.stages.forEach((stage, index) => stage.setVerdicts(verdicts[index]));
  }

  /** @param {string} message why there is no new picture */
  setFailure(message) {
    this.stages[0].source.banner.replaceChildren(element("pre", {}, message.trim()));
  }

  /** @param {number} motion */
  draw(motion) {
    landAll();
    this.controls.show();
    for (const stage of this.stages) stage.show(this.player.step, motion);
  }
}
