// What a config imports from `vite` and `vitest/config`, and the stand-ins for its plugins.

const environment = require("loopglass:environment");

const isPlain = (/** @type {unknown} */ value) => Object.prototype.toString.call(value) === "[object Object]";

/** @type {(aliases: any) => { find: string | RegExp, replacement: string }[]} */
const listAliases = (aliases = []) =>
  Array.isArray(aliases) ? aliases : Object.entries(aliases).map(([find, replacement]) => ({ find, replacement }));

/** @type {(base: any, overrides: any) => any} https://vite.dev/guide/api-javascript#mergeconfig */
function mergeConfig(base, overrides) {
  if (typeof base === "function" || typeof overrides === "function") {
    throw new TypeError("mergeConfig takes objects, so call a config that is a function first");
  }
  const merged = { ...base };
  for (const [name, value] of Object.entries(overrides ?? {})) {
    const earlier = merged[name];
    if (value === undefined || value === null) continue;
    if (earlier === undefined || earlier === null) merged[name] = value;
    else if (name === "alias") merged[name] = [...listAliases(value), ...listAliases(earlier)];
    else if (Array.isArray(earlier) || Array.isArray(value)) merged[name] = [earlier, value].flat();
    else merged[name] = isPlain(earlier) && isPlain(value) ? mergeConfig(earlier, value) : value;
  }
  return merged;
}

/** @type {(mode: string, folder: string, prefixes?: string | string[]) => object} */
function loadEnv(mode, folder, prefixes = "VITE_") {
  if (mode && mode !== environment.mode) throw new Error(`loadEnv can load only the mode "${environment.mode}" here`);
  if (require("node:path").resolve(folder ?? "") !== environment.root) {
    throw new Error("loadEnv can load only the .env files in the project's root here");
  }
  const entries = Object.entries({ ...environment.inFiles, ...process.env });
  return Object.fromEntries(entries.filter(([name]) => [prefixes].flat().some((start) => name.startsWith(start))));
}

/**
 * Any export of it is a function that gives a plugin with the package's name and the options.
 * @type {(name: string) => any}
 */
const standIn = (name) =>
  new Proxy((/** @type {unknown} */ options) => ({ name, options }), {
    get: (_, key) => (typeof key === "symbol" || key === "then" || key === "__esModule" ? undefined : standIn(name)),
  });

const same = (/** @type {unknown} */ value) => value;
const defaultInclude = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
const defaultExclude = ["**/node_modules/**", "**/.git/**"];
const coverageConfigDefaults = { exclude: [], reporter: [] };

module.exports = {
  configDefaults: { include: defaultInclude, exclude: defaultExclude, coverage: coverageConfigDefaults },
  coverageConfigDefaults,
  defaultClientConditions: ["module", "browser", "development|production"],
  defaultExclude,
  defaultInclude,
  defaultServerConditions: ["module", "node", "development|production"],
  defineConfig: same,
  defineProject: same,
  defineWorkspace: same,
  listAliases,
  loadEnv,
  mergeConfig,
  normalizePath: (/** @type {string} */ path) => require("node:path").normalize(path),
  standIn,
};
