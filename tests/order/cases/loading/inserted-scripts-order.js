// Inserted scripts run as they arrive, unless `async` is false, and a clone of one that ran does not run again.
function insert(name, properties) {
  const script = Object.assign(document.createElement("script"), { src: `assets/trace.js?${name}` }, properties);
  script.onload = script.onerror = ({ type }) => console.log(`${type} ${name}`);
  return document.head.appendChild(script);
}
console.log(document.createElement("script").async, document.currentScript.async);
insert("slowest-ordered", { async: false });
insert("fast-ordered", { async: false });
insert("middle-async");
insert("empty", { src: "" });
insert("legacy", { noModule: true });
insert("data-block", { type: "text/template" });
document.body.appendChild(document.currentScript.cloneNode());
addEventListener("load", () => console.log("window load"));
