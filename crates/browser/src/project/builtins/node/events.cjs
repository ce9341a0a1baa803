// https://nodejs.org/api/events.html

/**
 * @typedef {Function & { listener?: Function }} Listener
 * @typedef {string | symbol} Name
 */

/** Old code inherits without calling the constructor, so the listeners are kept apart. */
const tables = new WeakMap();
const limits = new WeakMap();

/** @type {(emitter: object) => Map<Name, Listener[]>} */
const tableOf = (emitter) => tables.get(emitter) ?? tables.set(emitter, new Map()).get(emitter);

/** @type {(emitter: any, name: Name, listener: Listener, isFirst: boolean, isOnce: boolean) => unknown} */
function add(emitter, name, listener, isFirst, isOnce) {
  if (typeof listener !== "function") throw new TypeError('The "listener" argument must be of type function.');
  if (tableOf(emitter).has("newListener")) emitter.emit("newListener", name, listener);
  let hasFired = false;
  const once = (/** @type {unknown[]} */ ...values) => {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(name, once);
    return listener.apply(emitter, values);
  };
  const [entry, others] = [isOnce ? Object.assign(once, { listener }) : listener, tableOf(emitter).get(name) ?? []];
  tableOf(emitter).set(name, isFirst ? [entry, ...others] : [...others, entry]);
  return emitter;
}

// Not a class, since old code calls it without `new`.
function EventEmitter() {}

/** @type {Record<string, (this: any, name: Name, ...rest: any[]) => unknown>} */
const methods = {
  addListener(name, listener) {
    return add(this, name, listener, false, false);
  },
  prependListener(name, listener) {
    return add(this, name, listener, true, false);
  },
  once(name, listener) {
    return add(this, name, listener, false, true);
  },
  prependOnceListener(name, listener) {
    return add(this, name, listener, true, true);
  },
  removeListener(name, listener) {
    const [table, list] = [tableOf(this), tableOf(this).get(name) ?? []];
    const index = list.findLastIndex((entry) => entry === listener || entry.listener === listener);
    if (index < 0) return this;
    if (list.length === 1) table.delete(name);
    else table.set(name, list.toSpliced(index, 1));
    if (table.has("removeListener")) this.emit("removeListener", name, list[index].listener ?? listener);
    return this;
  },
  removeAllListeners(name) {
    const names = name === undefined ? this.eventNames() : [name];
    const isLast = (/** @type {Name} */ name) => Number(name === "removeListener");
    for (const each of names.sort((/** @type {Name} */ a, /** @type {Name} */ b) => isLast(a) - isLast(b))) {
      for (const listener of this.rawListeners(each).reverse()) this.removeListener(each, listener);
    }
    return this;
  },
  emit(name, ...values) {
    const list = tableOf(this).get(name);
    if (!list && name === "error") {
      if (values[0] instanceof Error) throw values[0];
      const error = new Error(`Unhandled error. (${require("node:util").inspect(values[0])})`);
      throw Object.assign(error, { code: "ERR_UNHANDLED_ERROR", context: values[0] });
    }
    for (const listener of list ?? []) listener.apply(this, values);
    return list !== undefined;
  },
  rawListeners(name) {
    return [...(tableOf(this).get(name) ?? [])];
  },
  listeners(name) {
    return (tableOf(this).get(name) ?? []).map((entry) => entry.listener ?? entry);
  },
  listenerCount(name) {
    return tableOf(this).get(name)?.length ?? 0;
  },
  eventNames() {
    return [...tableOf(this).keys()];
  },
  setMaxListeners(limit) {
    limits.set(this, limit);
    return this;
  },
  getMaxListeners() {
    return limits.get(this) ?? EventEmitter.defaultMaxListeners;
  },
};
Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener });

/** @type {(emitter: any, name: string) => Promise<unknown[]>} */
const once = (emitter, name) =>
  new Promise((resolve, reject) => {
    if (!emitter.once) return emitter.addEventListener(name, (/** @type {Event} */ event) => resolve([event]), { once: true });
    const succeed = (/** @type {unknown[]} */ ...values) => (emitter.off("error", fail), resolve(values));
    const fail = (/** @type {unknown} */ error) => (emitter.off(name, succeed), reject(error));
    emitter.once(name, succeed);
    if (name !== "error") emitter.once("error", fail);
  });

EventEmitter.defaultMaxListeners = 10;
module.exports = Object.assign(EventEmitter, { EventEmitter, once });
