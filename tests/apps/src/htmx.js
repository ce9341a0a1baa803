import htmx from "htmx.org";
import { show } from "./util.js";

htmx.on("htmx:configRequest", ({ detail: { verb, path, formData } }) =>
  console.log(`${verb} ${path} (${new URLSearchParams(formData)})`),
);
htmx.on("htmx:beforeSwap", ({ detail: { xhr, target } }) => console.log(`${xhr.status} for <${target.localName}>`));
for (const type of ["htmx:oobAfterSwap", "htmx:afterSwap", "htmx:afterSettle"]) htmx.on(type, () => show(type));
