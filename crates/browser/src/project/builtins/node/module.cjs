// https://nodejs.org/api/module.html

const host = require("loopglass:host");
const { root } = require("loopglass:environment");
const path = require("node:path");

/** @param {string | URL} location */
exports.createRequire = (location) => {
  const file = String(location).startsWith("file:") ? require("node:url").fileURLToPath(location) : String(location);
  const names = path.relative(root, file.endsWith("/") ? `${file}index.js` : file).split("/");
  const steps = names.lastIndexOf("..") + 1;
  const rest = names.slice(steps).map((name) => encodeURI(name).replace(/[?#]/g, encodeURIComponent));
  return host.createRequire(`http://localhost/${steps ? `@up/${steps}/` : ""}${rest.join("/")}`);
};
