// A worker has animation frames of its own, and Chromium runs no microtasks between their callbacks.
function inTheWorker() {
  const lines = [];
  requestAnimationFrame((first) => {
    lines.push("first callback");
    queueMicrotask(() => lines.push("microtask"));
    requestAnimationFrame((next) => postMessage([...lines, `next frame is later: ${next > first}`]));
  });
  cancelAnimationFrame(requestAnimationFrame(() => lines.push("cancelled")));
  requestAnimationFrame(() => lines.push("second callback"));
  lines.push("script");
}
const worker = new Worker(URL.createObjectURL(new Blob([`(${inTheWorker})()`])));
worker.onmessage = ({ data }) => data.forEach((line) => console.log(line));
