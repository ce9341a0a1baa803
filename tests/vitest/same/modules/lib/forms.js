import * as counter from "./counter.js";
import { count, add as increment } from "./counter.js";

export { counter, count as "the count", increment };
export * as nested from "./clock.js";
export const {
  first,
  rest: [second],
} = { first: 1, rest: [2] };
export const shorthand = () => ({ count });
export const shadowed = (count) => count;
export function receiver() {
  return this;
}
export default class {}
