// What oxc's output calls to apply decorators. It is a `var` because several scripts may share one global.
var babelHelpers = {
  // `descriptor` is null for a method or accessor and undefined for a field. A class has no `key` either.
  decorate(decorators, target, key, descriptor) {
    if (key === undefined) {
      return decorators.reduceRight((value, decorator) => decorator(value) || value, target);
    }
    const initial = descriptor === null ? Object.getOwnPropertyDescriptor(target, key) : descriptor;
    const result = decorators.reduceRight((value, decorator) => decorator(target, key, value) || value, initial);
    if (result) Object.defineProperty(target, key, result);
    return result;
  },
  decorateParam(index, decorator) {
    return (target, key) => void decorator(target, key, index);
  },
};
