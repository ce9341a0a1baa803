// The events of an upload, an empty reply, a failure, a blocking request, and one that a listener aborts.
const TYPES = ["readystatechange", "loadstart", "progress", "abort", "error", "load", "loadend"];
function trace(label, method, url, { body, isAsync = true, abortAt } = {}) {
  const xhr = new XMLHttpRequest();
  const events = [];
  for (const type of TYPES) {
    xhr.addEventListener(type, () => {
      events.push(`${type} ${xhr.readyState}`);
      if (xhr.readyState === abortAt) xhr.abort();
    });
    xhr.upload.addEventListener(type, ({ loaded, total }) => events.push(`upload ${type} ${loaded}/${total}`));
  }
  const ended = new Promise((resolve) => xhr.addEventListener("loadend", () => setTimeout(resolve, 20)));
  xhr.open(method, url, isAsync);
  xhr.send(body);
  events.push("sent");
  return ended.then(() => console.log(`${label}: ${events.join(", ")}`));
}
async function main() {
  await trace("upload", "POST", "assets/user.json", { body: "abc" });
  await trace("empty", "HEAD", "assets/user.json");
  await trace("failure", "POST", "unknown:x", { body: "abc" });
  await trace("blocking", "POST", "assets/user.json", { body: "abc", isAsync: false });
  await trace("abort at headers", "GET", "assets/user.json", { abortAt: 2 });
  await trace("abort while loading", "GET", "assets/user.json", { abortAt: 3 });
}
main();
