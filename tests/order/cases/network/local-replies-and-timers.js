// A data URL answers in a task that is queued at once. Blobs live in another process, so timers overtake them.
async function race(label, start) {
  await new Promise((resolve) => setTimeout(resolve, 20));
  await scheduler.postTask(() => {});
  const events = [];
  scheduler.postTask(() => events.push("task before"));
  const done = start().catch(() => {}).then(() => events.push("done"));
  await Promise.all([done, scheduler.postTask(() => events.push("task after"))]);
  console.log(`${label}: ${events.join(", ")}`);
}
async function main() {
  const blob = new Blob(["x"]);
  await race("data URL", () => fetch("data:,x"));
  await race("unknown scheme", () => fetch("unknown:x"));
  await race("blob.text", () => blob.text());
  await race("response of text", () => new Response("x").text());
  await race("its clone", () => new Response("x").clone().text());
  await race("response of a blob", () => new Response(blob).text());
}
main();
