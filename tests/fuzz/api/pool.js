// The objects that the run has got so far. There are few, so that each gets many calls.
import { below, chance, pick } from "../chance.js";
import { membersOf } from "./members.js";

const SIZE = 70;

export const page = [self, navigator, performance, location, crypto, scheduler];
if (self.document) page.push(document, history, localStorage, getSelection(), ...document.querySelectorAll("*"));
if (self.parent && parent !== self) page.push(parent, parent.document, frameElement);
const pool = [];

export function keep(value) {
  if (Object(value) !== value || typeof value === "function") return value;
  if (value instanceof Promise) value.then(keep, () => {});
  else if (Array.isArray(value))
    value
      .slice(0, 4)
      .filter((item) => !Array.isArray(item))
      .forEach(keep);
  // There are many events, and little that one can do.
  else if (membersOf(value).length && !pool.includes(value) && !(value instanceof Event && chance(0.6)))
    pool[pool.length < SIZE ? pool.length : below(SIZE)] = value;
  return value;
}

export const anyObject = () => (chance(0.8) && pick(pool)) || pick(page);

/** Of this realm or another. */
function inherits(object, name) {
  for (; object; object = Reflect.getPrototypeOf(object))
    if (Reflect.getOwnPropertyDescriptor(object, Symbol.toStringTag)?.value === name) return true;
}

export function an(name) {
  for (let tries = 0; tries < 4; tries++) {
    const object = anyObject();
    if (inherits(object, name)) return object;
  }
  const type = self[name];
  return pick(pool.filter((object) => object instanceof type)) ?? pick(page.filter((object) => object instanceof type));
}
