const nameOf = (node) => node.id || node.nodeName || "window";

// Logs these events as they start down the tree. `describe` adds to each line.
function watch(types, describe = () => "") {
  for (const type of types.split(" ")) {
    const log = (event) => console.log(`${type} ${nameOf(event.target)} ${describe(event) ?? ""}`.trimEnd());
    document.addEventListener(type, log, true);
  }
}

function spin(milliseconds) {
  const end = performance.now() + milliseconds;
  while (performance.now() < end);
}
