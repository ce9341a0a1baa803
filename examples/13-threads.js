// Two threads at once
function busy(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
const code = `${busy}; onmessage = () => (busy(1000), postMessage("done")); postMessage("ready")`;
const worker = new Worker(URL.createObjectURL(new Blob([code])));
worker.onmessage = async () => {
  await new Promise((resolve) => setTimeout(resolve, 100));
  const start = Date.now();
  worker.onmessage = () => console.log("both are done, in under 2 s:", Date.now() - start < 2000);
  worker.postMessage("go");
  busy(1000);
  console.log("the page is done");
};
