// Runs the user's own modules in tests. Each is a function (source/src/mockable), so its imports can be replaced and it
// can run again. Packages are left to the standard's loader, as Vitest leaves them to Node's.

const host = require("loopglass:host");
const { inline } = require("loopglass:environment");

// A test may replace any global.
const { create, defineProperty } = Object;
const { Promise, Set, URL } = globalThis;
const FLAGS = ["DEV", "PROD", "SSR"];

/**
 * A module or a mock that has started to load.
 * @typedef {object} Loading
 * @property {any} exports
 * @property {Promise<any>} [promise] Of the exports.
 * @property {Set<Loading> | undefined} imports Until it has finished.
 */

/** @type {Map<string, Loading>} */
const own = new Map();
/** @type {Map<string, Promise<any>>} */
const packages = new Map();
/** Every module that has run as a function, even before a reset. */
const urls = new Set();
/** @type {Set<Promise<unknown>>} */
const dynamicImports = new Set();
/** @type {RegExp[]} */
const inlined = (inline ?? []).map((/** @type {[string, string]} */ [source, flags]) => new RegExp(source, flags));

/** Filled in by mocks.cjs, once a test mocks something. */
const hooks = {
  /** @type {(url: string, importer?: Loading) => Promise<any> | undefined} */
  replace: () => undefined,
  /** @type {(specifier: string, referrer: string) => string} */
  resolve: host.resolve,
  /** @type {(referrer: string) => Loading | undefined} The mock whose factory may be what is running in that file. */
  factoryIn: () => undefined,
};

const env = new Proxy(/** @type {Record<string, unknown>} */ ({}), {
  get: (_, name) => (FLAGS.includes(String(name)) ? !!process.env[String(name)] : Reflect.get(process.env, name)),
  set: (_, name, value) => Reflect.set(process.env, name, FLAGS.includes(String(name)) ? (value ? "1" : "") : value),
  has: (_, name) => name in process.env,
  deleteProperty: (_, name) => Reflect.deleteProperty(process.env, name),
  defineProperty: (_, name, descriptor) => Reflect.defineProperty(process.env, name, descriptor),
  ownKeys: () => Reflect.ownKeys(process.env),
  getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(process.env, name),
});

/**
 * Whether `loading` cannot finish before `importer` has.
 * @param {Loading} loading
 * @param {Loading} [importer]
 */
function waitsFor(loading, importer) {
  const reached = new Set([loading]);
  for (const each of reached) each.imports?.forEach((next) => reached.add(next));
  return loading.imports !== undefined && importer !== undefined && reached.has(importer);
}

/**
 * What the module's function is given.
 * @param {string} url
 * @param {string} path
 * @param {Loading} loading
 */
function contextOf(url, path, loading) {
  /** @type {(name: string, get: () => unknown) => unknown} */
  const expose = (name, get) => defineProperty(loading.exports, name, { get, enumerable: true, configurable: true });
  /** @type {(specifier: unknown, options?: ImportCallOptions) => string} */
  const resolve = (specifier, options) =>
    hooks.resolve(options?.with?.type === "text" ? `${specifier}?raw` : `${specifier}`, url);
  /** @type {(specifier: string, options?: ImportCallOptions) => Promise<any>} */
  const importNow = (specifier, options) => load(resolve(specifier, options), loading);
  /** @type {typeof importNow} */
  const importDynamically = async (specifier, options) =>
    importLater(resolve(specifier, options), hooks.factoryIn(url) ?? loading);
  const fileUrl = (/** @type {string} */ path) => require("node:url").pathToFileURL(path).href;
  return {
    export: (/** @type {[string, () => unknown][]} */ getters) => getters.forEach(([name, get]) => expose(name, get)),
    exportAll(/** @type {any} */ module) {
      for (const name of Object.keys(module)) {
        if (name !== "default" && name !== "__esModule" && !(name in loading.exports)) expose(name, () => module[name]);
      }
    },
    import: importNow,
    importLater: importDynamically,
    glob: (/** @type {unknown[]} */ ...rest) => require("loopglass:glob").eagerly(importNow, url, ...rest),
    meta: {
      get url() {
        return fileUrl(path);
      },
      filename: path,
      dirname: path.slice(0, path.lastIndexOf("/")),
      env,
      resolve: (/** @type {string} */ specifier) =>
        specifier.startsWith(".")
          ? new URL(specifier, fileUrl(path)).href
          : fileUrl(host.describe(resolve(specifier))?.path ?? specifier),
      glob: (/** @type {unknown[]} */ ...rest) => require("loopglass:glob").lazily(importDynamically, url, ...rest),
    },
  };
}

/**
 * The module itself, whether or not it is mocked. In a cycle, that is its exports so far.
 * @param {string} url
 * @param {Loading} [importer]
 * @returns {Promise<any>}
 */
function loadActual(url, importer) {
  const known = own.get(url);
  if (known) {
    if (!known.promise || waitsFor(known, importer)) return Promise.resolve(known.exports);
    importer?.imports?.add(known);
    return known.promise;
  }
  const loaded = packages.get(url);
  if (loaded) return loaded;

  const file = host.describe(url);
  const isInlined = (/** @type {string} */ path) =>
    !/\/node_modules\/@?vitest\/[^]*dist\//.test(path) && inlined.some((pattern) => pattern.test(path));
  const body = file && (!file.isPackage || isInlined(file.path)) && host.instantiate(url);
  if (!body) {
    const promise = host.import(url);
    packages.set(url, promise);
    return promise;
  }
  /** @type {Loading} */
  const loading = { exports: create(null, { [Symbol.toStringTag]: { value: "Module" } }), imports: new Set() };
  own.set(url, loading);
  urls.add(url);
  importer?.imports?.add(loading);
  const run = async () => {
    try {
      await body(contextOf(url, file.path, loading));
      return loading.exports;
    } finally {
      loading.imports = undefined;
    }
  };
  return (loading.promise = run());
}

/** @type {typeof loadActual} */
function load(url, importer) {
  return hooks.replace(url, importer) ?? loadActual(url, importer);
}

/** @type {typeof loadActual} For `import()`, which gives a module that is new in a later task. */
function importLater(url, importer) {
  adoptVitest();
  const arrival = own.has(url) || packages.has(url) ? Promise.resolve() : host.waitFor(url);
  const promise = arrival.then(() => load(url, importer));
  /** @type {Promise<boolean>} */
  const settled = promise.then(
    () => dynamicImports.delete(settled),
    () => dynamicImports.delete(settled),
  );
  dynamicImports.add(settled);
  return promise;
}

let hasAdoptedVitest = false;

/** These two work on the cache of Vite's loader, and not through the mocker. */
function adoptVitest() {
  if (hasAdoptedVitest || !("__vitest_worker__" in globalThis)) return;
  hasAdoptedVitest = true;
  const { vi } = host.importNow(host.resolve("vitest", "http://localhost/"));
  vi.resetModules = () => {
    own.clear();
    return vi;
  };
  vi.dynamicImportSettled = async () => {
    do {
      await Promise.all(dynamicImports);
      await host.waitFor("vi.dynamicImportSettled");
    } while (dynamicImports.size > 0);
  };
}

module.exports = { hooks, importLater, load, loadActual, urls, waitsFor };
