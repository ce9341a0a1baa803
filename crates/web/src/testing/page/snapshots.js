/** @import { Host } from "./types.js" */
import { send } from "./reporter.js";

// A test may replace these.
const { URL, TextDecoder, TextEncoder } = globalThis;

/**
 * Vitest's way to its snapshot files. Each of them is named by its URL.
 * @param {Host} host
 */
export function snapshotEnvironment(host) {
  const { job, file } = host;
  const snapshotFile = job.snapshotFile ?? file.replace(/[^/]*$/, "__snapshots__/$&.snap");
  const isNameOf = (/** @type {string} */ name, /** @type {string} */ url) =>
    url === name || decodeURI(url).endsWith(decodeURI(name));
  return {
    getVersion: () => "1",
    getHeader: () => "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html",
    resolvePath: async () => snapshotFile,

    /** @type {(test: string, path: string) => Promise<string>} */
    async resolveRawPath(_, path) {
      const served = path.startsWith(`${job.root}/`) ? path.slice(job.root.length) : path;
      const depth = new URL(file).pathname.split("/").length;
      // A URL would stop at the root, and name another file than the test meant.
      const probe = new URL(escapePath(served), `http://localhost/root${"/folder".repeat(depth - 2)}/`);
      if (served === path && !probe.pathname.startsWith("/root/")) {
        throw new Error(`The snapshot file ${path} is outside the project's root`);
      }
      return new URL(escapePath(served), file).href;
    },

    /** @param {string} url */
    readSnapshotFile: async (url) => (url === snapshotFile ? job.snapshots : host.read(url)),

    /** @type {(url: string, text: string) => Promise<void>} */
    async saveSnapshotFile(url, text) {
      if (job.update !== "none") send(host, { write: { file: url, text } });
    },

    /** @param {string} url */
    removeSnapshotFile: async (url) => send(host, { write: { file: url, text: null } }),

    /**
     * Finds an inline snapshot in the user's own text. Vitest has cut the origin off the frame's URL.
     * @param {{ file: string, line: number, column: number }} frame
     */
    processStackTrace(frame) {
      const url = isNameOf(frame.file, file) ? file : new URL(frame.file, file).href;
      const place = host.frames(`    at ${url}:${frame.line}:${frame.column}`)[0]?.place;
      if (!place) return frame;
      if (job.update === "none") return { ...frame, ...place };
      // Our columns count bytes, and Vitest's count UTF-16 units.
      const line = new TextEncoder().encode(host.read(url)?.split("\n")[place.line - 1]);
      const column = new TextDecoder().decode(line.subarray(0, place.column - 1)).length + 1;
      return { ...frame, ...place, column };
    },
  };
}

/** @param {string} path */
function escapePath(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}
