// The files of an input can be sent to a worker.
const input = Object.assign(document.createElement("input"), { type: "file" });
const code = "onmessage = ({ data }) => postMessage(`${data} ${data.length}`)";
const worker = new Worker(URL.createObjectURL(new Blob([code])));
worker.onmessage = ({ data }) => console.log(data);
worker.postMessage(input.files);
