// Runs a workload in a jsdom window, whose console is Node's by default.
import { JSDOM } from "jsdom";
import { isApp, path, workload } from "./workload.js";

const { window } = new JSDOM(isApp ? workload : "<!doctype html><body>", { runScripts: "outside-only" });
if (isApp) await (await import("./app.js")).runApp(/** @type {any} */ (window), path);
else window.eval(workload);
