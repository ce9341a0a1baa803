// Calls whatever a page, a frame or a worker can reach. Any exception is fine; a crash is not.
// In the query, `log` prints each call before it is made, `short` makes few, and `members` lists what there is to call.
import { below, chance, pick } from "../chance.js";
import { allow, attempt, interfere, reportReach, step, stepOnAGlobal } from "./calls.js";
import { allMembers } from "./members.js";
import { SCENES, receive } from "./scenes.js";
import { make } from "./values.js";

const query = new URLSearchParams(location.search);
const isTop = self === self.top;
const ROUNDS = query.has("short") ? 4 : isTop ? 30 : 6;
const STEPS_PER_ROUND = query.has("short") ? 15 : 60;
const { log, warn } = console;

const scenes = Array.from({ length: 1 + below(3) }, () => pick(Object.values(SCENES))).flat();
function playRound() {
  // What is left over is for callbacks.
  allow(STEPS_PER_ROUND * 3);
  for (let steps = 0; steps < STEPS_PER_ROUND; steps++) {
    if (chance(0.2)) {
      const scene = pick(scenes);
      if (query.has("log")) warn(String(scene));
      attempt(scene);
    } else if (chance(0.05)) stepOnAGlobal();
    else step();
  }
  reportReach();
}

if (query.has("members")) {
  log(
    "members",
    allMembers()
      .map(({ name }) => name)
      .join(" "),
  );
} else {
  Object.defineProperty(self, "interfere", { value: interfere });
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, (event) => event.preventDefault());
  addEventListener("message", receive);
  self.customElements?.define("x-a", make("class"));
  // No call can cancel these, as one could a timer.
  for (let round = 0; round < ROUNDS; round++) scheduler.postTask(playRound, { delay: round * 7 });
  if (isTop) scheduler.postTask(() => log("finished"), { delay: ROUNDS * 7 });
}
