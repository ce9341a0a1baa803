// A timer finds a long document half parsed, though nothing in it has to be waited for.
const rows = 60_000;
const probe = `setTimeout(() => parent.console.log(document.readyState, document.querySelectorAll("br").length < ${rows}))`;
const frame = Object.assign(document.createElement("iframe"), { hidden: true });
frame.srcdoc = `<body><script>${probe}</script>${"<br>".repeat(rows)}`;
frame.onload = () => console.log(frame.contentDocument.querySelectorAll("br").length);
document.body.append(frame);
