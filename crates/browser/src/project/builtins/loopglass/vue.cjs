// Makes one module of a single-file component, as Vite does in development. vue.rs is the other side.

const host = require("loopglass:host");
const fs = require("node:fs");

const SELF = "_sfc_main";
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @param {string} segment https://tc39.es/ecma426/#sec-base64-vlq */
const decode = (segment) =>
  (segment.match(/[g-z0-9+/]*[A-Za-f]/g) ?? []).map((digits) => {
    const value = [...digits].reduceRight((sum, digit) => sum * 32 + (DIGITS.indexOf(digit) & 31), 0);
    return value & 1 ? -(value >> 1) : value >> 1;
  });

/** @param {number} number */
function encode(number) {
  let [rest, digits] = [number < 0 ? 1 - 2 * number : 2 * number, ""];
  for (; rest >= 32; rest >>= 5) digits += DIGITS[32 + (rest & 31)];
  return digits + DIGITS[rest];
}

/**
 * The mappings of the parts, one after another. Each part counts its places from zero.
 * @param {{ code: string, map?: { mappings: string } }[]} parts
 */
function joinMappings(parts) {
  let [line, column] = [0, 0];
  const lines = parts.flatMap(({ code, map }) => {
    let [lineBefore, columnBefore] = [line, column];
    const shift = (/** @type {string} */ segment) => {
      const [start, , down, right] = decode(segment);
      if (down === undefined) return segment;
      const steps = [start, 0, down - lineBefore, right - columnBefore];
      [line, column, lineBefore, columnBefore] = [line + steps[2], column + steps[3], 0, 0];
      return steps.map(encode).join("");
    };
    const own = map?.mappings.split(";") ?? [];
    return code.split("\n").map((_, index) => (own[index] ?? "").replace(/[^,]+/g, shift));
  });
  return lines.join(";");
}

/** @param {any[]} errors */
function refuse([error]) {
  if (!error) return;
  const place = error.loc ? ` (line ${error.loc.start.line})` : "";
  throw new Error(`${error.message ?? error}${place}`);
}

/** @typedef {{ compiler: string, path: string, text: string, id: string, hasStyles: boolean }} Input */

/** @type {(compiler: any, styles: any[], input: Input) => string} */
function compileStyles(compiler, styles, { path, id, hasStyles }) {
  const compile = (/** @type {any} */ { content, scoped, lang = "css", module, src }) => {
    if (module) throw new Error("<style module> is not supported");
    if (!hasStyles) return "";
    if (lang !== "css") throw new Error(`<style lang="${lang}"> needs a preprocessor, and loopglass runs none`);
    if (src && !scoped) return `import ${JSON.stringify(src)};`;
    if (src) throw new Error("<style scoped src> is not supported");
    const { code, errors } = compiler.compileStyle({ source: content, filename: path, id: `data-v-${id}`, scoped });
    refuse(errors);
    return `document.head.appendChild(document.createElement("style")).textContent = ${JSON.stringify(code)};`;
  };
  return styles.map(compile).join("\n");
}

/** @param {Input} input */
function compile(input) {
  const { path, text, id } = input;
  const compiler = host.importNow(input.compiler);
  const { descriptor, errors } = compiler.parse(text, { filename: path, sourceMap: true });
  refuse(errors);
  const { template, styles, script: plain, scriptSetup: setup, slotted } = descriptor;
  if (template?.src || plain?.src) throw new Error("`src` on <template> or <script> is not supported");
  if ((template?.lang ?? "html") !== "html") throw new Error(`<template lang="${template.lang}"> needs a preprocessor`);
  const extension = (setup ?? plain)?.lang ?? "js";
  if (extension.endsWith("sx")) throw new Error("Vue's JSX needs a plugin, and loopglass runs no plugins");

  const files = { fileExists: isFile, readFile: (/** @type {string} */ file) => fs.readFileSync(file, "utf8") };
  const script = (plain || setup) && compiler.compileScript(descriptor, { id, genDefaultAs: SELF, fs: files });
  const parts = [script ? { code: script.content, map: script.map } : { code: `const ${SELF} = {};` }];
  const scoped = styles.some((/** @type {any} */ style) => style.scoped);
  if (template) {
    const compilerOptions = {
      bindingMetadata: script?.bindings,
      expressionPlugins: extension === "ts" ? ["typescript"] : [],
    };
    const source = { source: template.content, ast: template.ast, inMap: template.map, filename: path };
    const { code, map, errors } = compiler.compileTemplate({ ...source, id, scoped, slotted, compilerOptions });
    refuse(errors);
    parts.push({ code: `${code.replace("export function render", "function _sfc_render")}\n${SELF}.render = _sfc_render;`, map });
  }
  const marks = JSON.stringify({ __file: path, __scopeId: scoped ? `data-v-${id}` : undefined });
  parts.push({ code: `${compileStyles(compiler, styles, input)}\nexport default Object.assign(${SELF}, ${marks});` });

  const sources = [encodeURIComponent(path.replace(/.*\//, ""))];
  const map = JSON.stringify({ version: 3, sources, sourcesContent: [text], names: [], mappings: joinMappings(parts) });
  const link = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString("base64")}`;
  const code = [...parts.map((part) => part.code), link].join("\n");
  return { code, extension, hasDependencies: script?.deps?.length > 0 };
}

const isFile = (/** @type {string} */ file) => fs.existsSync(file) && fs.statSync(file).isFile();

/** @param {Input} input */
module.exports = (input) => {
  try {
    return { Ok: compile(input) };
  } catch (error) {
    return { Err: error instanceof Error ? error.message : String(error) };
  }
};
