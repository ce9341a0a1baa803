// Chromium fires close with the next frame, so a chain of tasks that starts after one frame overtakes it.
const dialog = document.body.appendChild(document.createElement("dialog"));
dialog.show();
dialog.onclose = () => console.log("close");
setTimeout(() => requestAnimationFrame(() => {
  requestAnimationFrame(() => console.log("frame"));
  dialog.close();
  setTimeout(() => console.log("timer"));
}), 200);
