/** @import { Start } from "./types.js" */
import { App } from "./app.js";
import { watch } from "./client.js";
import { Editor } from "./editor.js";

const data = document.getElementById("start");
/** @type {Start} */
const start = JSON.parse(data?.textContent ?? "");
data?.remove();

const app = new App();
if (start.mode === "editor") new Editor(app, start.examples);
else if (start.mode === "target") void watch(app);
else {
  app.setTarget(start.picture, start.picture.parting ?? 0);
  app.setVerdicts(start.verdicts);
}
