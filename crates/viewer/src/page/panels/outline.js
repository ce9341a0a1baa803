// The page's content at a step.

/** @import { PageChange, PageNode } from "../types.js" */
import { countWhile } from "../reader.js";

export class Outline {
  /** @type {PageNode[]} */
  nodes = [];
  /** @type {PageNode[][]} what each change so far has removed */
  undone = [];

  /** @param {[number, PageChange, number][]} changes */
  constructor(changes) {
    this.changes = changes;
  }

  /**
   * Returns whether anything changed.
   * @param {number} step
   */
  seek(step) {
    const [wanted, had] = [
      countWhile(this.changes.length, (index) => this.changes[index][0] <= step),
      this.undone.length,
    ];
    while (this.undone.length < wanted) {
      const { start, removed, added } = this.changes[this.undone.length][1];
      this.undone.push(this.nodes.splice(start, removed, ...added));
    }
    while (this.undone.length > wanted) {
      const { start, added } = this.changes[this.undone.length - 1][1];
      this.nodes.splice(start, added.length, ...(this.undone.pop() ?? []));
    }
    return wanted !== had;
  }
}
