// Workers
function inTheWorker() {
  postMessage("the worker starts");
  const end = Date.now() + 1000;
  while (Date.now() < end);
  postMessage("the worker is done");
}
const worker = new Worker(URL.createObjectURL(new Blob([`(${inTheWorker})()`])));
worker.onmessage = ({ data }) => {
  console.log(data);
  setTimeout(() => console.log("the page is free"), 10);
};
