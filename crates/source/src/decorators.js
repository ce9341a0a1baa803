// What oxc's output calls to apply decorators. It is a `var` because several scripts may share one global.
// oxlint-disable-next-line no-unused-vars
var babelHelpers = {
  /**
   * @param {Function[]} decorators
   * @param {object} target
   * @param {PropertyKey} [key] A class has none.
   * @param {PropertyDescriptor | null} [descriptor] Null for a method or accessor, and undefined for a field.
   */
  decorate(decorators, target, key, descriptor) {
    if (key === undefined) {
      return decorators.reduceRight((value, decorator) => decorator(value) || value, target);
    }
    const initial = descriptor === null ? Object.getOwnPropertyDescriptor(target, key) : descriptor;
    const result = decorators.reduceRight((value, decorator) => decorator(target, key, value) || value, initial);
    if (result) Object.defineProperty(target, key, result);
    return result;
  },
  /**
   * @param {number} index
   * @param {Function} decorator
   * @returns {(target: object, key: PropertyKey) => void}
   */
  decorateParam(index, decorator) {
    return (target, key) => void decorator(target, key, index);
  },
  /**
   * @param {string} key
   * @param {unknown} value
   * @returns {Function} One that does nothing, unless the page has loaded reflect-metadata.
   */
  decorateMetadata(key, value) {
    return Reflect.get(Reflect, "metadata")?.(key, value) ?? (() => {});
  },
};
