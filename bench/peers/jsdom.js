// Runs a workload in an empty jsdom window, whose console is Node's by default.
import { JSDOM } from "jsdom";
import { workload } from "./workload.js";

const { window } = new JSDOM("<!doctype html><body>", { runScripts: "outside-only" });
window.eval(workload);
