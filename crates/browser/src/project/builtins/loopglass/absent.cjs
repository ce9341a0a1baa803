// What an import gets for a part of Node that we lack. It can be passed around and extended, but any use throws.

/**
 * @param {string} name
 * @returns {any}
 */
function absent(name) {
  const refuse = () => {
    throw new Error(`${name} is a part of Node that loopglass does not have`);
  };
  return new Proxy(function () {}, {
    apply: refuse,
    construct: refuse,
    get(target, key) {
      if (key === "prototype") return target.prototype;
      return typeof key === "symbol" || key === "then" || key === "__esModule" ? undefined : absent(`${name}.${key}`);
    },
  });
}

module.exports = absent;
