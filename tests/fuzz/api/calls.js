// Makes the calls, also from inside the platform's own.
import { below, chance, pick } from "../chance.js";
import { globals, membersOf } from "./members.js";
import { an, anyObject, keep } from "./pool.js";
import { overloadsOf } from "./signatures.js";
import { arbitrary, buffers, make, trapped } from "./values.js";

const DEEPEST = 4;
const { apply, construct } = Reflect;
const [{ log, warn }, logs] = [console, new URLSearchParams(location.search).has("log")];

let [depth, budget] = [0, 0];
export const allow = (calls) => (budget = calls);
/** The receivers and arguments of the calls that are under way. */
const inUse = [];

const [reached, unreported] = [new Set(), []];
export function reportReach() {
  if (unreported.length) log("reached", unreported.splice(0).join(" "));
}

const describe = (value) =>
  Object(value) === value ? apply(Object.prototype.toString, value, []) : JSON.stringify(String(value).slice(0, 40));

function argumentsFor(name, key, length) {
  const kinds = chance(0.85) && pick(overloadsOf(name, key));
  const values = kinds
    ? kinds.map((kind) => (chance(0.08) ? arbitrary() : make(kind)))
    : Array.from({ length: length + below(2.5) }, () => arbitrary());
  if (values.length > length && chance(0.2)) values.pop();
  return values.map((value) => (chance(0.2) ? trapped(value) : value));
}

/** Without a receiver it constructs. Few calls get past their checks, so each is tried several times. */
function call(name, key, callee, receiver, tries = 4) {
  const outer = inUse.length;
  while (tries-- > 0) {
    try {
      const values = argumentsFor(name, key, callee.length);
      if (logs) warn(" ".repeat(depth), name, ...[receiver, ...values].map(describe));
      inUse.push(receiver, receiver, ...values);
      const result = receiver ? apply(callee, receiver, values) : construct(callee, values);
      if (reached.size < reached.add(name.replace("=", "")).size) unreported.push(name.replace("=", ""));
      return keep(result);
    } catch {
    } finally {
      inUse.length = outer;
    }
  }
}

export const create = (type) => call(type.name, type.name, type);

function callMember(target, { name, key, value, get, set }) {
  const receiver = chance(0.02) ? anyObject() : target;
  if (value) return call(name, key, value, receiver);
  if (set && chance(0.6)) return call(`${name}=`, `${key}=`, set, receiver);
  const result = call(name, "", get, receiver, 1);
  // Such as `format`, which is bound.
  return typeof result === "function" && name.startsWith("Intl") ? call(name, key, result, receiver) : result;
}

export function invoke(target, key) {
  return callMember(
    target,
    membersOf(target)
      .flat()
      .find((member) => member.key === key),
  );
}

function callAnyMember(target) {
  const levels = membersOf(target);
  // An object's own interface comes first, and methods do more than getters.
  const [one, other] = [0, 1].map(() => pick(chance(0.4) ? levels[0] : pick(levels)));
  const result = callMember(target, one.get && !one.set ? other : one);
  // Collections and the like have members that no prototype lists.
  if (chance(0.05)) {
    const key = make(pick(["index", "name", "number", "property"]));
    const operation = pick(["get", "get", "set", "deleteProperty", "ownKeys", "getOwnPropertyDescriptor"]);
    if (logs) warn(" ".repeat(depth), operation, describe(target), key);
    keep(operation === "set" ? Reflect.set(target, key, trapped(arbitrary())) : Reflect[operation](target, key));
  }
  return result;
}

/** Returns whether the round had a call left. */
export function attempt(action) {
  if (depth >= DEEPEST || budget-- <= 0) return false;
  depth++;
  try {
    keep(action());
  } catch {
  } finally {
    depth--;
  }
  return true;
}

export const step = (target = anyObject()) => attempt(() => callAnyMember(target));
export const stepOnAGlobal = (global = pick(globals)) =>
  attempt(() => (typeof global === "function" && chance(0.7) ? create(global) : callAnyMember(global)));

/** Each takes away something that a call under way may count on. */
const SABOTAGE = [
  () => pick(buffers).transfer(),
  () => pick(buffers).resize(below(3)),
  () => an("HTMLIFrameElement").remove(),
  (used) => (used.ownerDocument ?? used.document ?? used).defaultView.frameElement.remove(),
  (used) => used.remove(),
  (used) => used.parentNode.replaceChildren(),
  (used) => (used.textContent = ""),
  (used) => new Document().adoptNode(used),
  (used) =>
    used[
      pick(
        ["close", "abort", "cancel", "disconnect", "releaseLock", "error", "terminate", "reset", "clear"].filter(
          (key) => key in used,
        ),
      )
    ](),
  (used) => structuredClone(0, { transfer: [used] }),
  () => an("AbortController").abort(),
  () => document.body.offsetTop,
];

/** Calls back into the platform from inside one of its own calls, mostly on what that call is using. */
export function interfere(...received) {
  received.forEach(keep);
  if (depth === 0 && chance(0.2)) reportReach();
  const used =
    pick([...inUse, ...received].filter((value) => Object(value) === value && value !== callback)) ?? anyObject();
  if (chance(0.75)) return step(chance(0.7) ? used : undefined);
  const sabotage = pick(SABOTAGE);
  if (logs) warn(" ".repeat(depth), String(sabotage), describe(used));
  return attempt(() => sabotage(used));
}

export function callback(...received) {
  if (!interfere(this, ...received)) return;
  if (chance(0.03)) throw arbitrary();
  return make(pick(["index", "index", "promise", "any"]));
}
