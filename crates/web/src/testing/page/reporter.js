/** @import { Host, Task } from "./types.js" */
import { describeError } from "./errors.js";

// A test may replace any of these.
const { stringify } = JSON;
const now = performance.now.bind(performance);

/** @type {(host: Host, report: object | string) => void} */
export const send = (host, report) =>
  host.report(stringify(report, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));

/** @type {Record<string, string>} */
const OUTCOMES = { pass: "passed", fail: "failed", skip: "skipped", todo: "todo" };

/** @param {Task} task */
const willRun = (task) => task.mode === "run" || task.mode === "queued";

/**
 * A task and all that is inside it, each with the names that lead to it.
 * @param {Task} task
 * @param {string[]} path
 * @returns {[Task, string[]][]}
 */
function walk(task, path = []) {
  return [[task, path], ...(task.tasks ?? []).flatMap((child) => walk(child, [...path, String(child.name)]))];
}

/** Turns the state of Vitest's tasks into our reports. */
export class Reporter {
  /**
   * The tests that have no result yet.
   * @type {Map<Task, string>}
   */
  #ids = new Map();
  /** @type {Map<Task, number>} */
  #startTimes = new Map();
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Task} file */
  collected(file) {
    const [taken, counts, { only }] = [new Set(), new Map(), this.#host.job];
    const tests = walk(file).filter(([task]) => !task.tasks);
    for (const [test, path] of tests) {
      const name = path.join(" > ").toWellFormed();
      let id = name;
      while (taken.has(id)) id = `${name} #${counts.set(name, (counts.get(name) ?? 1) + 1).get(name)}`;
      taken.add(id);
      this.#ids.set(test, id);
    }
    if (only !== null) this.#keepOnly(file, only);
    const collected = tests.map(([test, path]) => ({ id: this.#ids.get(test), path, willRun: willRun(test) }));
    send(this.#host, { collected });
    if (only !== null && !taken.has(only) && !file.result?.errors) {
      this.failed([], [{ message: `The file has no test called "${only}"` }]);
    }
  }

  /** @type {(task: Task, id: string) => boolean} */
  #keepOnly(task, id) {
    const isKept = task.tasks?.filter((child) => this.#keepOnly(child, id)).length || this.#ids.get(task) === id;
    if (!isKept && willRun(task)) task.mode = "skip";
    return Boolean(isKept);
  }

  /** @param {Task} test */
  async starting(test) {
    this.catchUp();
    if (!willRun(test)) return this.finished(test);
    await this.#host.startTest(this.#ids.get(test) ?? test.name, Boolean(test.concurrent));
    this.#startTimes.set(test, now());
  }

  /** Vitest has no hook for the end of a test that skips itself. */
  catchUp() {
    for (const test of this.#startTimes.keys()) {
      if (test.result?.state === "skip" && test.mode === "skip") this.finished(test);
    }
  }

  /** @param {Task} test */
  finished(test) {
    const [id, startTime, { result }] = [this.#ids.get(test), this.#startTimes.get(test), test];
    if (id === undefined) return;
    this.#ids.delete(test);
    if (this.#startTimes.delete(test)) this.#host.endTest();
    const outcome = OUTCOMES[result?.state ?? test.mode];
    const errors = outcome ? (result?.errors ?? []) : [{ message: "The test did not run" }];
    const finished = {
      id,
      outcome: outcome ?? "failed",
      errors: errors.map((error) => describeError(this.#host, error)),
      retries: result?.retryCount ?? 0,
      note: result?.note === undefined ? undefined : String(result.note),
      durationMs: startTime === undefined ? 0 : now() - startTime,
    };
    send(this.#host, { finished });
  }

  /**
   * Reports all that no hook has told us of.
   * @param {Task} file
   */
  ended(file) {
    for (const [task, path] of walk(file)) {
      // Where a suite is skipped, some versions leave its tests as they were.
      if (!willRun(task)) for (const child of task.tasks ?? []) if (willRun(child)) child.mode = "skip";
      if (!task.tasks) this.finished(task);
      else if (task.result?.errors?.length) this.failed(path, task.result.errors);
    }
  }

  /** @type {(path: string[], errors: unknown[]) => void} */
  failed(path, errors) {
    send(this.#host, { suiteFailed: { path, errors: errors.map((error) => describeError(this.#host, error)) } });
  }

  /** @param {{ matched: number, unmatched: number, added: number, updated: number, uncheckedKeys: string[] }} counts */
  snapshots({ matched, unmatched, added, updated, uncheckedKeys }) {
    send(this.#host, { snapshots: { matched, unmatched, added, updated, obsolete: uncheckedKeys } });
  }
}
