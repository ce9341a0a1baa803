// A frame keeps its window for its first navigation only, and is told when it is left.
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, (event) => setTimeout(resolve, 0, event), { once: true }));
addEventListener("load", async () => {
  const frame = Object.assign(document.createElement("iframe"), { src: "assets/child.html?1", name: "inner" });
  document.body.append(frame);
  const held = frame.contentWindow;
  held.mark = true;
  console.log(held.location.href, held.document.readyState, held.document.compatMode, held.frameElement === frame);
  console.log(length, frames[0] === held, inner === held, held.parent === window, held.top === window, held.name);
  await next(frame, "load");
  console.log("first", held === frame.contentWindow, history.length);
  frame.src = "assets/child.html?2";
  console.log("src set");
  await next(frame, "load");
  console.log("second", held.location.search, history.length);
  held.postMessage("a message");
  console.log((await next(window, "message")).data);
  history.back();
  await next(frame, "load");
  frame.remove();
  console.log("removed", held.closed, held.parent, frame.contentWindow, length);
});
