// Rewriting a frame fires its load again, unless a listener for that load does it.
addEventListener("load", () => {
  const frame = document.createElement("iframe");
  function rewrite(text) {
    frame.contentDocument.open();
    frame.contentDocument.write(text);
    frame.contentDocument.close();
    console.log(`wrote ${text}: ${frame.contentDocument.readyState}`);
  }
  frame.onload = () => {
    console.log("load");
    rewrite("in the listener");
  };
  document.body.append(frame);
  setTimeout(rewrite, 20, "in a timer");
});
