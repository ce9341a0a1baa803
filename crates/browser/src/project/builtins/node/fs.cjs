// https://nodejs.org/api/fs.html, for reading the files that could be imported. Any other file seems to be missing.

const host = require("loopglass:host");

/** @typedef {string | URL} Path */

/** @type {(path: Path) => string} */
const locate = (path) =>
  require("node:path").resolve(typeof path === "string" ? path : require("node:url").fileURLToPath(path));

const REASONS = {
  ENOENT: "no such file or directory",
  EISDIR: "illegal operation on a directory",
  ENOTDIR: "not a directory",
};

/** @type {(code: keyof typeof REASONS, syscall: string, path: Path) => never} */
function fail(code, syscall, path) {
  throw Object.assign(new Error(`${code}: ${REASONS[code]}, ${syscall} '${path}'`), { code, syscall, path });
}

/** @type {(path: Path, syscall: string) => Uint8Array | string[]} */
const read = (path, syscall) => host.read(locate(path)) ?? fail("ENOENT", syscall, path);

/** @type {Record<string, (path: Path, options?: any) => unknown>} */
const OPERATIONS = {
  access: (path) => void read(path, "access"),
  readFile(path, options) {
    const [found, encoding] = [read(path, "open"), options?.encoding ?? options];
    const bytes = Array.isArray(found) ? fail("EISDIR", "read", path) : require("node:buffer").Buffer.from(found);
    return typeof encoding === "string" ? bytes.toString(/** @type {BufferEncoding} */ (encoding)) : bytes;
  },
  readdir(path, options) {
    if (options?.recursive) throw new Error("The `recursive` option of fs.readdir is not supported");
    const found = read(path, "scandir");
    const names = Array.isArray(found) ? found : fail("ENOTDIR", "scandir", path);
    const describe = (/** @type {string} */ name) => ({ name, ...kind(() => read(`${locate(path)}/${name}`, "stat")) });
    return options?.withFileTypes ? names.map(describe) : names;
  },
  stat(path) {
    const found = read(path, "stat");
    return { size: found.length, ...kind(() => found) };
  },
};

/** @param {() => unknown} find */
const kind = (find) => ({ isDirectory: () => Array.isArray(find()), isFile: () => !Array.isArray(find()) });

/** @type {Record<string, any>} */
const fs = { existsSync: (/** @type {Path} */ path) => host.read(locate(path)) !== undefined, promises: {} };

for (const [name, operate] of Object.entries(OPERATIONS)) {
  /** @type {(path: Path, options?: unknown) => Promise<unknown>} */
  const later = (path, options) => host.waitFor(String(path)).then(() => operate(path, options));
  fs[`${name}Sync`] = operate;
  fs.promises[name] = later;
  fs[name] = (/** @type {Path} */ path, /** @type {any[]} */ ...rest) => {
    const callback = rest.pop();
    later(path, rest[0]).then((result) => callback(null, result), callback);
  };
}

module.exports = fs;
