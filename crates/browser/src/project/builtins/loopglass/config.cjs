// Evaluates Vite's or Vitest's config, and returns what config.rs reads.

const host = require("loopglass:host");
const { mode } = require("loopglass:environment");
const { load } = require("loopglass:modules");
const { listAliases, mergeConfig } = require("loopglass:vite");

const isForTests = mode === "test";
const CONTEXT = { command: "serve", mode, isSsrBuild: false, isPreview: false };

/** @type {(options: any) => object} */
const react = (options) => ({
  oxc: { jsx: { runtime: options?.jsxRuntime ?? "automatic", importSource: options?.jsxImportSource } },
});
const PREACT_ALIASES = {
  "react-dom/test-utils": "preact/test-utils",
  "react/jsx-runtime": "preact/jsx-runtime",
  "react-dom": "preact/compat",
  react: "preact/compat",
};

/**
 * The plugins whose work we do, each as the config that it amounts to. Some act only on a build, or for the developer.
 * @type {Record<string, (options: any) => object>}
 */
const PLUGINS = {
  "@vitejs/plugin-react": react,
  "@vitejs/plugin-react-oxc": react,
  "@vitejs/plugin-react-swc": react,
  "@preact/preset-vite": (options) => ({
    ...react({ jsxImportSource: "preact", ...options }),
    resolve: { alias: options?.reactAliasesEnabled === false ? {} : PREACT_ALIASES },
  }),
  "@vitejs/plugin-vue": () => ({
    define: { __VUE_OPTIONS_API__: true, __VUE_PROD_DEVTOOLS__: false, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false },
  }),
  "vite-plugin-vue-devtools": () => ({}),
  "vite-tsconfig-paths": () => ({}),
  "vite-plugin-dts": () => ({}),
  "unplugin-dts/vite": () => ({}),
  "rollup-plugin-visualizer": () => ({}),
};

/** @type {(list: unknown) => Promise<any[]>} */
async function flatten(list) {
  const value = await list;
  return Array.isArray(value) ? (await Promise.all(value.map(flatten))).flat() : value ? [value] : [];
}

/** @type {(config: any) => Promise<any>} */
const settle = async (config) => (typeof config === "function" ? config(CONTEXT) : config);

/** @param {string} path */
async function read(path) {
  const config = await settle(await (await load(host.resolve(path, "http://localhost/"))).default);
  if (typeof config !== "object" || config === null) throw new TypeError("its default export is not an object");
  return config;
}

/** @type {(parent: any, index: number) => Promise<any>} https://vitest.dev/guide/projects */
async function projectOf({ test: { projects, workspace, ...test }, ...parent }, index) {
  const { extends: base, ...project } = await settle(await (projects ?? workspace)[index]);
  if (typeof base === "string") return mergeConfig(await read(require("node:path").resolve(base)), project);
  return base ? mergeConfig({ ...parent, test }, project) : project;
}

/** @type {(pattern: string | RegExp) => [string, string]} */
const toPattern = (pattern) =>
  pattern instanceof RegExp ? [pattern.source, pattern.flags] : [pattern.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), ""];

/** @type {(value: any) => [string, string][]} */
const toPatterns = (value) => (value === true ? [["", ""]] : [value || []].flat().map(toPattern));

/** @param {{ find: string | RegExp, replacement: string }} alias */
function toAlias({ find, replacement }) {
  if (typeof replacement !== "string") throw new TypeError(`the replacement of the alias ${find} is not a string`);
  if (find instanceof RegExp) {
    const group = (/** @type {string} */ text) => (text === "$" ? "$$" : `\${${text.slice(1).replace("&", "0")}}`);
    return [toPattern(find), replacement.replace(/\$(\d|&)?/g, group)];
  }
  // A name matches itself, or the start of a path.
  const [name, target] = find.endsWith("/") ? [find.slice(0, -1), replacement.replace(/\/$/, "")] : [find, replacement];
  return [[`^${toPattern(name)[0]}(/|$)`, ""], target.replaceAll("$", "$$$$") + "${1}"];
}

/** @param {any} config */
function settingsOf({ resolve, esbuild, oxc, css, define = {}, test, ...config }) {
  const runtime = oxc?.jsx?.runtime ?? esbuild?.jsx;
  return {
    root: test.root ?? config.root,
    aliases: [...listAliases(test.alias), ...listAliases(resolve?.alias)].map(toAlias),
    conditions: resolve?.conditions,
    mainFields: resolve?.mainFields,
    extensions: resolve?.extensions,
    dedupe: resolve?.dedupe,
    define: Object.fromEntries(
      Object.entries(define).map(([name, value]) => [
        name,
        typeof value === "string" ? value : String(JSON.stringify(value)),
      ]),
    ),
    hasNoEnvFiles: config.envDir === false,
    envDir: config.envDir || undefined,
    envPrefixes: config.envPrefix && [config.envPrefix].flat(),
    base: config.base,
    jsx: {
      isAutomatic: runtime && runtime !== "preserve" ? runtime === "automatic" : undefined,
      importSource: oxc?.jsx?.importSource ?? esbuild?.jsxImportSource,
      factory: oxc?.jsx?.pragma ?? esbuild?.jsxFactory,
      fragment: oxc?.jsx?.pragmaFrag ?? esbuild?.jsxFragment,
    },
    inline: toPatterns(test.server?.deps?.inline ?? test.deps?.inline),
    styles: toPatterns(test.css === true || test.css?.include),
    stylesLeftOut: toPatterns(test.css?.exclude),
    keepsClassNames: test.css?.modules?.classNameStrategy === "non-scoped",
    hasCamelCaseClasses: Boolean(css?.modules?.localsConvention),
  };
}

/** @param {[string, number | null]} input The file, and the position of an entry of `test.projects`. */
module.exports = async ([path, project]) => {
  let config = await read(path);
  if (project !== null) config = await projectOf(config, project);
  const plugins = [];
  for (const { name = "(a plugin without a name)", options, apply } of await flatten(config.plugins)) {
    if (Object.hasOwn(PLUGINS, name)) config = mergeConfig(PLUGINS[name](options), config);
    else if (apply !== "build") plugins.push(String(name));
    const compiles = options?.babel?.plugins?.length || options?.plugins?.length || options?.template?.compilerOptions;
    if (compiles) plugins.push(`the compiler options of ${name}`);
  }
  if (config.esbuild?.jsxInject || config.oxc?.jsxInject) plugins.push("jsxInject");
  const test = (isForTests && config.test) || {};
  return { test, plugins, settings: settingsOf({ ...config, test }) };
};
