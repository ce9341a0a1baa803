// Runs a workload in a happy-dom window.
import { Window } from "happy-dom";
import { isApp, path, workload } from "./workload.js";

const window = new Window({ console });
if (isApp) {
  window.document.write(workload.replace(/<script.*/, ""));
  await (await import("./app.js")).runApp(/** @type {any} */ (window), path);
} else {
  window.eval(workload);
}
await window.happyDOM.waitUntilComplete();
