// https://nodejs.org/api/path.html, for POSIX.

const { root } = require("loopglass:environment");

/** @param {unknown} path */
function checked(path) {
  if (typeof path === "string") return path;
  const error = new TypeError(`The "path" argument must be of type string. Received ${typeof path}`);
  throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
}

const isAbsolute = (/** @type {string} */ path) => checked(path).startsWith("/");

/** @param {string} path Its names, without `.` and with `..` only at the start. */
function namesIn(path) {
  /** @type {string[]} */
  const names = [];
  for (const name of path.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name === ".." ? !isAbsolute(path) : name !== "" && name !== ".") names.push(name);
  }
  return names;
}

/** @param {string} path */
function normalize(path) {
  const start = isAbsolute(path) ? "/" : "";
  const middle = namesIn(path).join("/") || (start ? "" : ".");
  return start + middle + (middle && path.endsWith("/") ? "/" : "");
}

/** @param {string[]} paths */
const join = (...paths) => normalize(paths.map(checked).filter(Boolean).join("/"));

/** @param {string[]} paths */
function resolve(...paths) {
  const whole = paths.reduce((base, path) => (isAbsolute(path) ? path : `${base}/${path}`), root);
  return `/${namesIn(whole).join("/")}`;
}

/** @type {(from: string, to: string) => string} */
function relative(from, to) {
  const [up, down] = [namesIn(resolve(from)), namesIn(resolve(to))];
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).fill(".."), ...down.slice(shared)].join("/");
}

/** @param {string} path */
function parse(path) {
  const [top, trimmed] = [isAbsolute(path) ? "/" : "", path.replace(/\/+$/, "")];
  const slash = trimmed.lastIndexOf("/");
  const base = trimmed.slice(slash + 1);
  const dot = base === ".." ? -1 : base.lastIndexOf(".");
  const [name, ext] = dot > 0 ? [base.slice(0, dot), base.slice(dot)] : [base, ""];
  return { root: top, dir: slash > 0 ? trimmed.slice(0, slash) : top, base, ext, name };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format({ root: top = "", dir, base, name = "", ext = "" }) {
  const file = base || name + (ext && !ext.startsWith(".") ? `.${ext}` : ext);
  return dir && dir !== top ? `${dir}/${file}` : top + file;
}

/** @type {(path: string, suffix?: string) => string} */
function basename(path, suffix = "") {
  const { base } = parse(path);
  return suffix && base.endsWith(suffix) && (base !== suffix || path === suffix) ? base.slice(0, -suffix.length) : base;
}

const path = {
  basename,
  delimiter: ":",
  dirname: (/** @type {string} */ path) => parse(path).dir || ".",
  extname: (/** @type {string} */ path) => parse(path).ext,
  format,
  isAbsolute,
  join,
  normalize,
  parse,
  relative,
  resolve,
  sep: "/",
  toNamespacedPath: (/** @type {string} */ path) => path,
};

module.exports = Object.assign(path, { posix: path });
