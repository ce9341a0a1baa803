// Three texts to edit, a gallery to fill them from, and the user's own clicks and typing.

/** @import { App } from "./app.js" */
/** @import { Draft, Example, Picture } from "./types.js" */
import { run } from "./client.js";
import { button, dialog, element } from "./dom.js";

/** gallery.rs writes the first two to these URLs. */
const FILES = /** @type {const} */ ([
  { part: "script", url: "http://localhost/script.js", name: "JavaScript", hint: "// It runs as you type." },
  { part: "html", url: "http://localhost/index.html", name: "HTML", hint: '<button id="go">Go</button>' },
  { part: "actions", url: "actions", name: "Actions", hint: "at 100 click #go" },
]);
const BLANK = { name: "blank", title: "Your own code", draft: { script: "", html: "", actions: "" } };
const SAVED = "loopglass draft";

export class Editor {
  /** @type {Draft} */
  draft = BLANK.draft;

  /**
   * @param {App} app
   * @param {Example[]} examples
   */
  constructor(app, examples) {
    this.app = app;
    this.stage = app.stages[0];
    this.examples = [...examples, BLANK];
    this.stage.act = (action) => this.act(action);
    this.stage.page.body.addEventListener("focusin", () => app.player.isPlaying && app.player.toggle());
    app.title.before(button({}, () => this.showGallery(), "Examples"));
    addEventListener("hashchange", () => this.open());
    this.open();
  }

  /** The one that the address names. Edits to each last as long as the tab. */
  open() {
    const example = this.examples.find(({ name }) => `#${name}` === location.hash) ?? this.examples[0];
    this.key = `${SAVED} ${example.name}`;
    this.draft = JSON.parse(sessionStorage.getItem(this.key) ?? JSON.stringify(example.draft));
    this.app.setTitle(example.title);
    this.showFiles(FILES[this.draft.html && !this.draft.script ? 1 : 0].url);
    this.run(() => 0);
  }

  /** @param {string} url */
  showFiles(url) {
    const files = FILES.map((file) => ({
      ...file,
      text: this.draft[file.part],
      edit: (/** @type {string} */ text) => this.change(file.part, text, () => Infinity),
    }));
    this.stage.source.setFiles(files, url);
  }

  /**
   * @param {keyof Draft} part
   * @param {string} text
   * @param {(picture: Picture) => number} stepIn
   */
  change(part, text, stepIn) {
    this.draft[part] = text;
    this.run(stepIn);
    sessionStorage.setItem(this.key ?? SAVED, JSON.stringify(this.draft));
  }

  /** @param {(picture: Picture) => number} stepIn where to be afterwards */
  run(stepIn) {
    void run(this.app, this.draft, (picture) => {
      // Such as a worker's script, which is not edited here.
      const { source } = this.stage;
      const others = picture.runs[0].sources.filter(({ url }) => FILES.every((file) => file.url !== url));
      source.setOtherFiles(others);
      this.app.setPicture(picture, stepIn(picture));
    });
  }

  /**
   * Runs the page again, with the user doing this at the moment that is shown.
   * @param {string} action
   */
  act(action) {
    const time = this.stage.reader?.run.steps.time[this.stage.step] ?? 0;
    const lines = `${this.draft.actions.trimEnd()}\nat ${Math.ceil(time / 100) / 10} ${action}\n`.trimStart();
    this.change("actions", lines, ({ runs: [{ steps, items, texts }] }) => {
      const arrivals = items.queued.filter(
        (step, item) => texts[items.kind[item]] === "input" && steps.time[step] >= time,
      );
      return arrivals.length ? arrivals.reduce((a, b) => Math.min(a, b)) : this.stage.step;
    });
    this.showFiles(this.stage.source.file?.url ?? "");
  }

  showGallery() {
    dialog("Examples", (close) => {
      const card = (/** @type {Example} */ { name, title, draft }) => {
        const choose = () => {
          close();
          if (name !== BLANK.name) sessionStorage.removeItem(`${SAVED} ${name}`);
          if (location.hash === `#${name}`) this.open();
          else location.hash = name;
        };
        const code = (draft.script || draft.html).split("\n").filter((line) => !/^\s*(\/\/|<!|$)/.test(line));
        const preview = element("code", { "aria-hidden": "true" }, code.slice(0, 3).join("\n") || "An empty editor");
        return button({}, choose, element("strong", {}, title), preview);
      };
      return [element("div", { class: "gallery" }, ...this.examples.map(card))];
    });
  }
}
