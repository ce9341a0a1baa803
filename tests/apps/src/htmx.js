import htmx from "htmx.org";
import { show } from "./util.js";

htmx.on("htmx:configRequest", ({ detail: { verb, path, formData } }) =>
  console.log(`${verb} ${path} (${new URLSearchParams(formData)})`),
);
htmx.on("htmx:beforeSwap", ({ detail: { xhr, target } }) => console.log(`${xhr.status} for <${target.localName}>`));
for (const type of ["htmx:oobAfterSwap", "htmx:afterSwap", "htmx:afterSettle"]) htmx.on(type, () => show(type));

// A booking must not be made in a list that a search is about to replace, or that htmx has yet to wire up.
const [query, stations] = ["#query", "#stations"].map((selector) => document.querySelector(selector));
query.addEventListener("input", () => (stations.inert = true));
htmx.on("htmx:afterSettle", ({ detail: { requestConfig } }) => {
  if (requestConfig.formData.get("q") === query.value) stations.inert = false;
});
