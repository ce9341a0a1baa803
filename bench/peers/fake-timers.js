// Runs a workload on a fake clock. `runAllAsync` lets microtasks run between timers, as a browser does.
import { runInThisContext } from "node:vm";
import FakeTimers from "@sinonjs/fake-timers";
import { workload } from "./workload.js";

/** @type {import("@sinonjs/fake-timers").Clock} */
const clock = FakeTimers.install({
  toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"],
  loopLimit: 1_000_000,
});
runInThisContext(workload);
await clock.runAllAsync();
