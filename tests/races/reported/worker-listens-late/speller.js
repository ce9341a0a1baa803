const words = await (await fetch("words.json")).json();
onmessage = ({ data }) => postMessage(words.includes(data) ? "No mistakes" : "One mistake");
postMessage("ready");
