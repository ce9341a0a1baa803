// `import.meta.glob`. https://vite.dev/guide/features#glob-import

const host = require("loopglass:host");

/** @typedef {{ eager?: boolean, import?: string, query?: string | Record<string, string>, as?: string }} Options */

/**
 * Each key with the specifier to import, and what to take from that module.
 * @param {string} referrer
 * @param {string | string[]} patterns
 * @param {Options} options
 */
function search(referrer, patterns, { query = "", as, import: name = as && "default", ...others }) {
  const unknown = Object.keys(others).find((option) => option !== "eager");
  if (unknown) throw new TypeError(`The \`${unknown}\` option of import.meta.glob is not supported`);
  const suffix = as ?? (typeof query === "string" ? query.replace(/^\?/, "") : String(new URLSearchParams(query)));
  const pick = (/** @type {any} */ module) => (name && name !== "*" ? module[name] : module);
  const keys = host.glob(referrer, [patterns].flat());
  return keys.map((key) => ({ key, specifier: suffix ? `${key}?${suffix}` : key, pick }));
}

/** @type {(referrer: string, patterns: string | string[], options?: Options) => object} */
exports.inPage = (referrer, patterns, options = {}) => {
  const entries = search(referrer, patterns, options).map(({ key, specifier, pick }) => {
    const url = host.resolve(specifier, referrer);
    return [key, options.eager ? pick(host.importNow(url)) : () => host.import(url).then(pick)];
  });
  return Object.fromEntries(entries);
};

/** @typedef {(specifier: string) => Promise<unknown>} Load */

/** @type {(load: Load, referrer: string, patterns: string | string[], options?: Options) => object} */
exports.lazily = (load, referrer, patterns, options = {}) =>
  Object.fromEntries(
    search(referrer, patterns, options).map(({ key, specifier, pick }) => [key, () => load(specifier).then(pick)]),
  );

/** @type {(load: Load, referrer: string, patterns: string | string[], options: Options) => Promise<object>} */
exports.eagerly = async (load, referrer, patterns, options) => {
  const entries = [];
  for (const { key, specifier, pick } of search(referrer, patterns, options)) {
    entries.push([key, pick(await load(specifier))]);
  }
  return Object.fromEntries(entries);
};
