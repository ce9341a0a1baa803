/**
 * Runs the test file with the project's own Vitest, in the place of its worker.
 * @import { Host, Task } from "./types.js"
 */
import { resolveConfig } from "./config.js";
import { prepareEnvironment } from "./environment.js";
import { assistTestingLibrary } from "./fake-timers.js";
import { Reporter, send } from "./reporter.js";
import { defaultTimeout, runnerTimers } from "./timeouts.js";

/**
 * By major version: the module with `startTests`, and the module and name of the runner's class.
 * @type {Record<number, [string, string, string]>}
 */
const LAYOUTS = {
  1: ["vitest/browser", "vitest/runners", "VitestTestRunner"],
  2: ["vitest/browser", "vitest/runners", "VitestTestRunner"],
  3: ["vitest/internal/browser", "vitest/runners", "VitestTestRunner"],
  4: ["vitest/internal/browser", "vitest/runners", "VitestTestRunner"],
  5: ["vitest/internal/browser", "vitest", "TestRunner"],
};
const LOAD_TIMEOUT = 60000;
// A test may replace these.
const { Promise, clearTimeout, process, setTimeout } = globalThis;

/** @param {Host} host */
export async function run(host) {
  const reporter = new Reporter(host);
  try {
    prepareEnvironment(host);
    await runFile(host, reporter);
  } catch (error) {
    reporter.failed([], [error]);
  }
  // The last test's unhandled rejections are reported in a task, which may be queued behind our first timer.
  await new Promise((resolve) => setTimeout(() => setTimeout(resolve)));
  send(host, "done");
}

/**
 * @param {Host} host
 * @returns {Promise<[number, number]>}
 */
async function findVersion(host) {
  const manifest = await host.import("vitest/package.json").catch((cause) => {
    throw new Error("Vitest is not installed for this file, and tests get their API from it", { cause });
  });
  const { version } = manifest.default;
  const [major, minor] = version.split(".").map(Number);
  if (!LAYOUTS[major]) {
    throw new Error(`Vitest ${version} is not supported; versions ${Object.keys(LAYOUTS).join(", ")} are`);
  }
  return [major, minor];
}

/**
 * What Vitest expects to find in `__vitest_worker__`.
 * @param {Host} host
 * @param {any} config
 * @param {Reporter} reporter
 */
function workerState(host, config, reporter) {
  /** @type {(() => unknown)[]} */
  const cleanups = [];
  return {
    config,
    filepath: host.job.root + decodeURIComponent(new URL(host.file).pathname),
    ctx: { pool: "loopglass", config },
    environment: { name: host.job.environment, viteEnvironment: "client", transformMode: "web" },
    rpc: { snapshotSaved: (/** @type {any} */ counts) => reporter.snapshots(counts) },
    providedContext: config.provide ?? {},
    metaEnv: process.env,
    durations: { prepare: 0, environment: 0, fetch: 0 },
    moduleCache: new Map(),
    evaluatedModules: { idToModuleMap: new Map() },
    resolvingModules: new Set(),
    cleanups,
    onCleanup: (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup),
  };
}

/** @type {(host: Host, reporter: Reporter) => Promise<void>} */
async function runFile(host, reporter) {
  const [major, minor] = await findVersion(host);
  const [internalsName, runnersName, className] = LAYOUTS[major === 3 && minor < 2 ? 2 : major];
  const config = resolveConfig(host, major);
  const state = workerState(host, config, reporter);
  Object.defineProperty(globalThis, "__vitest_worker__", { value: state, configurable: true, writable: true });

  // Vitest keeps the timers that it finds as it starts.
  const timers = runnerTimers(host);
  Object.assign(globalThis, timers);
  const [vitest, internals, runners] = await Promise.all(["vitest", internalsName, runnersName].map(host.import));
  await internals.setupCommonEnv(config);
  Object.assign(globalThis, { setTimeout, clearTimeout });

  Object.assign(vitest.chai.config, config.chaiConfig);
  vitest.expect.setState({ environment: state.environment.name });
  await internals.loadSnapshotSerializers(config, { import: host.import, executeId: host.import });

  const runner = new runners[className](config);
  runner.trace = undefined;
  runner.importFile = (/** @type {string} */ path, /** @type {string} */ purpose) =>
    new Promise((resolve, reject) => {
      const expire = () => reject(new Error(`Loading the file timed out in ${LOAD_TIMEOUT}ms.`));
      const timer = timers.setTimeout(expire, defaultTimeout(host, LOAD_TIMEOUT));
      const imported = host.import(purpose === "setup" ? path : host.file);
      imported.finally(() => timers.clearTimeout(timer)).then(() => resolve(undefined), reject);
    });
  follow(runner, reporter, assistTestingLibrary(host, vitest.vi));

  const [file] = await internals.startTests([state.filepath], runner);
  // Vitest 5 takes a run that may write no snapshots to be one in CI, where obsolete ones are an error.
  if (file.result?.errors && !process.env.CI) {
    file.result.errors = file.result.errors.filter((/** @type {any} */ error) => !isAboutObsoleteSnapshots(error));
  }
  reporter.ended(file);
  for (const cleanup of state.cleanups) await cleanup();
}

/** @param {{ message?: unknown }} error */
const isAboutObsoleteSnapshots = ({ message }) => String(message).startsWith("Obsolete snapshots found");

/**
 * Adds our steps to the runner's hooks.
 * @param {any} runner
 * @param {Reporter} reporter
 * @param {(timeout: number) => void} setPatience
 */
function follow(runner, reporter, setPatience) {
  /** @type {Record<string, (subject: any) => unknown>} */
  const steps = {
    onCollected: (/** @type {Task[]} */ [file]) => reporter.collected(file),
    onBeforeRunTask: (test) => reporter.starting(test),
    onBeforeTryTask: (test) => setPatience(Number(String(test.timeout ?? runner.config.testTimeout)) || 5000),
    onAfterRunTask(test) {
      setPatience(0);
      reporter.finished(test);
    },
    onAfterRunSuite: () => reporter.catchUp(),
  };
  for (const [name, step] of Object.entries(steps)) {
    const original = runner[name]?.bind(runner);
    runner[name] = async (/** @type {unknown} */ subject, /** @type {unknown} */ options) => {
      await step(subject);
      await original?.(subject, options);
    };
  }
}
