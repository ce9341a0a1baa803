// What has been printed so far, with our own remarks in their places.

/** @import { Reader } from "../reader.js" */
/** @import { Verdict } from "../types.js" */
import { button, element, number, panel } from "../dom.js";
import { countWhile } from "../reader.js";

const LINES_SHOWN = 100;
const LONGEST_LINE = 20_000;

export class ConsolePanel {
  panel = panel("console", "Console", "Nothing printed yet");
  /** @type {Verdict[] | undefined} */
  verdicts;
  most = LINES_SHOWN;
  /** @type {Map<string, HTMLElement>} the rows that are shown, kept from step to step */
  rows = new Map();
  shown = "";

  /** @param {Verdict[]} [verdicts] */
  reset(verdicts) {
    [this.verdicts, this.shown] = [verdicts, ""];
    this.rows.clear();
  }

  /**
   * @param {Reader} reader
   * @param {number} line
   */
  lineRow({ run: { lines } }, line) {
    const [text, order] = [lines.text[line], this.verdicts?.[line]?.order];
    return element(
      "button",
      { type: "button", class: "line", "data-line": line, "data-level": lines.level[line] },
      lines.tab[line] > 0 && element("span", { class: "aside" }, `tab ${lines.tab[line]}`),
      element("span", { class: "text" }, text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text),
      element("span", { class: "verdict", "data-order": order ?? "" }, order ?? "why?"),
    );
  }

  /**
   * @param {Reader} reader
   * @param {number} index
   */
  problemRow(reader, index) {
    const { diagnostic, place } = reader.run.problems[index];
    const where = reader.placeName(place);
    const tab = diagnostic.tab ? `[tab ${diagnostic.tab}] ` : "";
    const lines = [tab + diagnostic.message + (where && ` (${where})`), ...diagnostic.notes, diagnostic.help ?? ""];
    return element("div", { class: "problem", "data-kind": diagnostic.kind }, lines.join("\n").trimEnd());
  }

  /**
   * @param {Reader} reader
   * @param {number} step
   */
  show(reader, step) {
    const { lines, problems } = reader.run;
    let line = countWhile(lines.length, (index) => lines.step[index] <= step);
    let problem = countWhile(problems.length, (index) => problems[index].step <= step);
    if (this.shown === (this.shown = `${line} ${problem} ${this.most}`)) return;
    this.panel.note.textContent = line > 0 ? "Click a line for its causes" : "";
    const rows = new Map();
    while (line + problem > 0 && rows.size < this.most) {
      const isProblem = line === 0 || (problem > 0 && problems[problem - 1].step >= lines.step[line - 1]);
      const key = isProblem ? `problem ${--problem}` : `line ${--line}`;
      rows.set(key, this.rows.get(key) ?? (isProblem ? this.problemRow(reader, problem) : this.lineRow(reader, line)));
    }
    const showMore = () => {
      this.most *= 4;
      this.show(reader, step);
      this.panel.body.scrollTop = 0;
    };
    const earlier =
      line + problem > 0 ? [button({ class: "earlier" }, showMore, `${number(line + problem)} earlier`)] : [];
    // Rows that stay are not moved, which spares their layout.
    const wanted = [...earlier, ...[...rows.values()].reverse()];
    for (const child of Array.from(this.panel.body.children)) if (!wanted.includes(child)) child.remove();
    wanted.forEach((row, index) => {
      if (!row.isConnected) this.panel.body.insertBefore(row, this.panel.body.children[index] ?? null);
    });
    this.rows = rows;
    this.panel.body.scrollTop = this.panel.body.scrollHeight;
  }
}
