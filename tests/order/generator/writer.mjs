// The state shared by all rules while one program is written.

/**
 * Where the code being written will run.
 * @typedef {object} Scope
 * @property {number} depth How many bodies and operands enclose it.
 * @property {number} timers The timer nesting level, as far as the text shows it.
 * @property {"plain" | "async" | "generator"} kind The enclosing function; generators are async.
 * @property {boolean} once Whether it runs at most once, and before any delay has passed.
 */

/**
 * A weight, and a function that gives source text or nothing where the rule does not apply.
 * @typedef {[number, (w: Writer, scope: Scope) => string | false | undefined]} Rule
 */

const MAX_DEPTH = 5;

export class Writer {
  #state;
  #labels = 0;
  /** Top-level declarations by name, in order of first use. @type {Map<string, string>} */
  declarations = new Map();
  /** What each program may use only once, such as a delay. @type {Set<unknown>} */
  #claimed = new Set();

  /**
   * @param {number} seed
   * @param {Rule[]} statements
   */
  constructor(seed, statements) {
    this.#state = Math.imul(seed, 0x2545f491);
    this.statements = statements;
    /** Rules left to expand. It bounds the size of the program. */
    this.fuel = 8 + this.below(40);
  }

  /** A whole number from 0 up to `limit`: a Weyl sequence through MurmurHash3's finalizer. */
  below(/** @type {number} */ limit) {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  oneIn(/** @type {number} */ odds) {
    return this.below(odds) === 0;
  }

  /** @type {<T>(...options: T[]) => T} */
  pick(...options) {
    return options[this.below(options.length)];
  }

  /** @type {(least: number, most: number, write: () => string) => string[]} */
  some(least, most, write) {
    return Array.from({ length: least + this.below(most - least + 1) }, write);
  }

  /** A name that nothing else in the program has. */
  name(/** @type {string} */ prefix) {
    return `${prefix}${++this.#labels}`;
  }

  /** True the first time that it is asked about `resource`. */
  claim(/** @type {unknown} */ resource) {
    return !this.#claimed.has(resource) && Boolean(this.#claimed.add(resource));
  }

  /** Declares `name` at the top of the program, unless it is there already, and returns it. */
  declare(/** @type {string} */ name, /** @type {() => string} */ write) {
    if (!this.declarations.has(name)) this.declarations.set(name, "").set(name, write());
    return name;
  }

  /** A call that prints a fresh label, and the value of the expression `value` if given. */
  log(/** @type {string} */ prefix, value = "") {
    return `log("${this.name(prefix)}"${value && `, ${value}`})`;
  }

  /** @type {(rules: Rule[], scope: Scope) => string} */
  choose(rules, scope) {
    const total = rules.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let roll = this.below(total);
      const [, rule] = rules.find(([weight]) => (roll -= weight) < 0);
      const text = rule(this, scope);
      if (text) return text;
    }
  }

  /**
   * Expands one of `rules` a level deeper, or nothing if the program is big enough.
   * @type {(rules: Rule[], scope: Scope) => string | undefined}
   */
  expand(rules, scope) {
    if (scope.depth >= MAX_DEPTH || this.fuel <= 0) return undefined;
    this.fuel--;
    return this.choose(rules, { ...scope, depth: scope.depth + 1 });
  }

  /** Up to `most` statements. */
  body(/** @type {Scope} */ scope, most = 2) {
    const statements = this.some(most > 2 ? 1 : 0, most, () => this.expand(this.statements, scope));
    return statements.filter(Boolean).join(" ");
  }

  /**
   * An arrow function that logs, runs some statements and ends with `last`.
   * @param {string} prefix
   * @param {Scope} scope
   * @param {{ shows?: string, last?: string }} [options] `shows` is logged, and may use `v`.
   */
  callback(prefix, scope, { shows = "", last = "" } = {}) {
    const parts = [`${this.log(prefix, shows)};`, this.body({ ...scope, kind: "plain" }), last];
    return `(${shows && "v"}) => { ${parts.filter(Boolean).join(" ")} }`;
  }
}
