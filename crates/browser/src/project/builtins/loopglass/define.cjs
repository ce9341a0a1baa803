// The end of `loopglass:environment`, whose start is written by environment.rs. As in Vite's server and in Vitest,
// what the config defines becomes a global.

/** @param {Record<string, unknown>} env */
exports.applyDefinitions = (env) => {
  for (const [name, code] of Object.entries(Reflect.get(exports, "define"))) {
    const path = name.replace(/^import\.meta\.env/, "").split(".");
    const key = path.pop() ?? "";
    /** @type {(object: any, part: string) => any} */
    const enter = (object, part) => (part === "" ? env : (object[part] ??= {}));
    try {
      const owner = path.reduce(enter, globalThis);
      const value = new Function(`return (${code}\n)`)();
      if (name === "process.env" && owner.env) Object.assign(owner.env, value);
      else owner[key] = value;
    } catch (error) {
      console.warn(`The config's definition of ${name} is left out: ${error}`);
    }
  }
};

// In tests, `process` has to exist first.
if (!("root" in exports)) exports.applyDefinitions(Reflect.get(exports, "env"));
