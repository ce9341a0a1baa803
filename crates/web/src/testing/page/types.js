/**
 * What `../host.rs` gives these scripts. The data types are those of `protocol/src/testing.rs`.
 * @typedef {object} Host
 * @property {Job} job
 * @property {string} file The URL of the test file.
 * @property {boolean} waitsAreFree The clock is virtual.
 * @property {(specifier: string) => Promise<any>} import As if the test file had called `import()`.
 * @property {(url: string) => string | null} read The text of a file, as it is on disk.
 * @property {(json: string) => void} report Sends a `TestReport`. `Done` ends the run.
 * @property {(id: string, isConcurrent: boolean) => Promise<void>} startTest Reports leaks, then the start.
 * @property {() => void} endTest
 * @property {(expire: () => void) => () => void} overtime Calls back once the page is stuck, unless it is ended first.
 * @property {() => Standing} standing
 * @property {(stack: string) => Frame[]} frames In the user's own text, and without the runner's.
 * @property {() => boolean} isCalledByTestingLibrary
 */

/**
 * @typedef {object} Job
 * @property {string} root
 * @property {string} environment
 * @property {string[]} setupFiles
 * @property {string[]} snapshotSerializers
 * @property {string} options
 * @property {Record<string, string>} env
 * @property {string | null} namePattern
 * @property {string | null} only
 * @property {string | null} snapshotFile
 * @property {string | null} snapshots
 * @property {"none" | "new" | "all"} update
 */

/** @typedef {{ function: string, place: { file: string, line: number, column: number } }} Frame */
/** @typedef {{ awaiting: Frame[], pending: object[], notes: string[] }} Standing */

/**
 * A test, a suite or the file, as Vitest's runner keeps it.
 * @typedef {object} Task
 * @property {string} name
 * @property {string} mode
 * @property {boolean} [concurrent]
 * @property {Task[]} [tasks] Absent for a test.
 * @property {{ state: string, errors?: any[], retryCount?: number, note?: string }} [result]
 */

export {};
