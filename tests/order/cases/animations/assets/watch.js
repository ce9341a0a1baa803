// What the animation cases share.
const TYPES = ["run", "start", "end", "cancel"]
  .map((phase) => `transition${phase}`)
  .concat(["start", "iteration", "end", "cancel"].map((phase) => `animation${phase}`));
const describe = (event) =>
  `${event.type} ${event.target.id}${event.pseudoElement} ${event.propertyName ?? event.animationName}`;
let isDone = false;
const watch = (target = document, tell = describe) =>
  TYPES.forEach((type) => target.addEventListener(type, (event) => isDone || console.log(tell(event))));
const frame = () => new Promise((done) => requestAnimationFrame(() => done()));
const task = (ms) => new Promise((done) => setTimeout(done, ms));
/** Prints a line from each of the next frames, and ends in a task after the last. */
async function frames(count) {
  for (let n = 1; n <= count; n++) await frame().then(() => console.log(`frame ${n}`));
  await task();
}
/** Starts in a task, once the page has been rendered. Events are watched until the steps end. */
const start = (steps) =>
  addEventListener("load", async () => {
    await frame().then(frame).then(task).then(steps);
    isDone = true;
    console.log("done");
    // Those that were only there to be stepped through would keep a run on the real clock waiting.
    for (const animation of document.getAnimations()) if (animation.effect.getTiming().duration > 1000) animation.cancel();
  });
const names = (animations) => animations.map((one) => one.transitionProperty ?? one.animationName ?? one.id).join();
const attempt = (steps) => {
  try {
    return steps();
  } catch (error) {
    return error.name;
  }
};
