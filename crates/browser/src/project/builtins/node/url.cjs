// https://nodejs.org/api/url.html, without the legacy API.

const { URL, URLSearchParams } = globalThis;

/** @param {string | URL} location */
function fileURLToPath(location) {
  const url = new URL(location);
  if (url.protocol !== "file:") {
    throw Object.assign(new TypeError("The URL must be of scheme file"), { code: "ERR_INVALID_URL_SCHEME" });
  }
  return decodeURIComponent(url.pathname);
}

/** @param {string} path */
function pathToFileURL(path) {
  const whole = require("node:path").resolve(path) + (/.\/$/.test(path) ? "/" : "");
  return new URL(`file://${whole.replace(/[%?#\\\t\n\r]/g, encodeURIComponent)}`);
}

module.exports = { URL, URLSearchParams, fileURLToPath, pathToFileURL };
