// A frame that is moved starts afresh, and one that is removed while it loads stops delaying its parent.
addEventListener("load", () => console.log("window load"));
const stuck = Object.assign(document.createElement("iframe"), { src: "assets/child.html?slow" });
const moved = Object.assign(document.createElement("iframe"), { srcdoc: "<script>setTimeout(parent.console.log, 400, 'timer')</script>" });
document.body.append(stuck, moved);
let first;
moved.onload = () => {
  console.log("frame load", first === undefined, first === moved.contentWindow);
  if (first) return stuck.remove();
  first = moved.contentWindow;
  document.body.prepend(moved);
};
