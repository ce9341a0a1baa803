/** @import { Host } from "./types.js" */
import { snapshotEnvironment } from "./snapshots.js";
import { defaultTimeout } from "./timeouts.js";

const FAKED_BY_VITEST_2 = [
  "setTimeout",
  "clearTimeout",
  "setInterval",
  "clearInterval",
  "setImmediate",
  "clearImmediate",
  "Date",
];

/**
 * The configuration that Vitest's main process would have sent to its worker.
 * @param {Host} host
 * @param {number} major Vitest's version.
 */
export function resolveConfig(host, major) {
  const { job } = host;
  const stated = JSON.parse(job.options || "{}");
  const shuffle = stated.sequence?.shuffle;
  const diff = typeof stated.diff === "object" ? stated.diff : undefined;
  return {
    allowOnly: !process.env.CI,
    clearMocks: major >= 5,
    expect: {},
    maxConcurrency: 5,
    strictTags: true,
    tags: [],
    taskTitleValueFormatTruncate: 40,
    testTimeout: defaultTimeout(host, 5000),
    hookTimeout: defaultTimeout(host, 10000),
    ...stated,
    root: job.root,
    setupFiles: job.setupFiles,
    snapshotSerializers: job.snapshotSerializers,
    testNamePattern: job.namePattern === null ? undefined : nameFilter(job.namePattern),
    defines: {},
    env: { DEV: "1", PROD: "", ...job.env },
    diffOptions: diff,
    _diffOptions: diff,
    experimental: { importDurations: { limit: 0 }, viteModuleRunner: true },
    benchmark: { enabled: false },
    fakeTimers: {
      loopLimit: 10000,
      shouldClearNativeTimers: true,
      ...(major < 3 && { toFake: FAKED_BY_VITEST_2 }),
      ...stated.fakeTimers,
    },
    sequence: {
      hooks: major < 2 ? "parallel" : "stack",
      seed: Date.now(),
      ...stated.sequence,
      shuffle: shuffle?.tests ?? shuffle === true,
    },
    snapshotOptions: {
      updateSnapshot: job.update,
      expand: stated.expandSnapshotDiff ?? false,
      snapshotFormat: stated.snapshotFormat ?? {},
      snapshotEnvironment: snapshotEnvironment(host),
    },
  };
}

/** @param {string} source */
function nameFilter(source) {
  try {
    return new RegExp(source);
  } catch (cause) {
    throw new Error(`The name filter is not a regular expression: ${source}`, { cause });
  }
}
