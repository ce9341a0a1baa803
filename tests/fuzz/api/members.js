// What can be called on an object.
import { chance, words } from "../chance.js";

const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

// The language's own objects are left alone, or the fuzzer would soon have broken itself.
const LANGUAGE = words(`Object Function Array Number Boolean String Symbol Date Promise RegExp Error Math JSON Reflect
  Proxy Map Set WeakMap WeakSet WeakRef BigInt Atomics Iterator ArrayBuffer SharedArrayBuffer DataView eval console`);
const isLanguage = (name) => LANGUAGE.includes(name) || /^(Big)?(Ui|I)nt\d+\w*Array$|^Float\d+Array$/.test(name);
const names = ownKeys(self).filter((key) => typeof key === "string");
const untouchable = new Set(
  names
    .filter(isLanguage)
    .flatMap((name) => [self[name], self[name].prototype, getPrototypeOf(self[name].prototype ?? {})]),
);

// Most runs stay on the page.
const LEAVING = /^(location|href|assign|replace|reload|go|back|forward|submit|requestSubmit|open|write|writeln|stop)$/;
const CAN_LEAVE = /^(Window|Document|Location|History|HTMLFormElement)$/;
export const mayLeave = chance(0.2);
const DULL = /^(constructor|[A-Z_\d]+|on(?!click|message|load|change|abort|finish|error).*|aria.*)$/;

/** Constructors and namespaces. */
export const globals = names
  .filter((name) => /^[A-Z]/.test(name) && !isLanguage(name))
  .map((name) => self[name])
  .concat(ownKeys(Intl).map((key) => Intl[key]))
  .filter((value) => value instanceof Object);

const tagOf = (object) => getOwnPropertyDescriptor(object, Symbol.toStringTag)?.value;
const isStatic = (object) => typeof object === "function";

/** Each has a `key`, a `name` such as `Node.appendChild`, and a `value` or accessors. */
export function ownMembers(object, withLeaving = mayLeave) {
  const owner = isStatic(object) ? object.name : object === self ? tagOf(getPrototypeOf(self)) : tagOf(object);
  const isLeaving = (key) => CAN_LEAVE.test(owner) && (LEAVING.test(key) || owner === "Location");
  return ownKeys(object)
    .filter((key) => !DULL.test(String(key)) && !isLanguage(String(key)) && (withLeaving || !isLeaving(String(key))))
    .map((key) => ({ key: String(key), name: `${owner}.${String(key)}`, ...getOwnPropertyDescriptor(object, key) }))
    .filter(({ key, value, get }) => get || (typeof value === "function" && !/^[A-Z]/.test(key)));
}

const known = new WeakMap();
/** A list for each interface that the object inherits. */
export function membersOf(object) {
  if (!object || untouchable.has(object) || !getPrototypeOf(object)) return [];
  const hasOwn = object === self || isStatic(object) || object === self.location || tagOf(object);
  if (!hasOwn) return membersOf(getPrototypeOf(object));
  if (!known.has(object))
    known.set(
      object,
      [ownMembers(object), ...membersOf(getPrototypeOf(object))].filter((level) => level.length),
    );
  return known.get(object);
}

export const allMembers = () =>
  [self, ...globals, ...globals.map((value) => value.prototype)]
    .filter((object) => object && !untouchable.has(object))
    .flatMap((object) => ownMembers(object, true));
