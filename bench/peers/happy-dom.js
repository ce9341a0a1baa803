// Runs a workload in an empty happy-dom window.
import { Window } from "happy-dom";
import { workload } from "./workload.js";

const window = new Window({ console });
window.eval(workload);
await window.happyDOM.waitUntilComplete();
