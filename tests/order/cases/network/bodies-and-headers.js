// What requests, responses, blobs and form data hold, and what they refuse.
const show = async (label, get) => {
  try {
    console.log(`${label}: ${JSON.stringify(await get())}`);
  } catch (error) {
    console.log(`${label}: ${error.name}`);
  }
};
const xhr = (url, setUp) =>
  new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { onloadend: () => resolve(request) });
    request.open("GET", url);
    setUp?.(request);
    request.send();
  });
async function main() {
  await show("headers", () => [...new Headers([["B", " 1 "], ["a", "2"], ["b", "3"], ["Set-Cookie", "x"], ["set-cookie", "y"]])]);
  await show("guard", () => [...new Request("/", { headers: { cookie: "x", "x-ok": "y" } }).headers.keys()]);
  await show("immutable", async () => (await fetch("data:,")).headers.set("a", "b"));
  await show("blob type", async () => (await new Response("x").blob()).type);
  await show("blob type as given", async () => (await new Response("", { headers: { "content-type": "A/b; c=D" } }).blob()).type);
  await show("reply", async () => {
    const { type, statusText, redirected, url } = await fetch("assets/hello.txt#part");
    return [type, statusText, redirected, new URL(url).pathname + new URL(url).hash];
  });
  await show("head", async () => (await fetch("assets/hello.txt", { method: "HEAD" })).text());
  await show("form data", async () => {
    const form = new FormData();
    form.append('a"b', "1\n2");
    form.append("file", new Blob(["x"], { type: "A/b" }), "x.txt");
    return [...(await new Response(form).formData())].map(([name, value]) => [name, value.name ?? value, value.type]);
  });
  await show("moved body", async () => {
    const first = new Request("/", { method: "post", body: new URLSearchParams({ a: "b c" }) });
    const second = new Request(first);
    return [first.bodyUsed, second.method, second.headers.get("content-type"), await second.text()];
  });
  await show("object URL", async () => {
    const url = URL.createObjectURL(new Blob(["a", new Uint8Array([98])]));
    const replies = [fetch(url), URL.revokeObjectURL(url) ?? fetch(url).catch((error) => new Response(error.name))];
    return Promise.all(replies.map(async (reply) => (await reply).text()));
  });
  await show("revoked after the request was made", async () => {
    const request = new Request(URL.createObjectURL(new Blob(["kept"])));
    URL.revokeObjectURL(request.url);
    return (await fetch(request)).text();
  });
  await show("small buffers", async () => {
    const reader = (await fetch("assets/hello.txt")).body.getReader({ mode: "byob" });
    return [(await reader.read(new Uint8Array(4))).value.length, (await reader.read(new Uint8Array(4))).value.length];
  });
  await show("text stream", () => Array.fromAsync(new Response("é").textStream()));
  await show("streamed upload", () => fetch("assets/hello.txt", { method: "POST", body: new Blob(["x"]).stream(), duplex: "half" }));
  await show("xhr json", async () => (await xhr("assets/user.json", (x) => (x.responseType = "json"))).response);
  await show("xhr blob", async () => (await xhr("assets/hello.txt", (x) => (x.responseType = "blob"))).response.type);
  await show("xhr charset", async () => (await xhr("data:,%E9", (x) => x.overrideMimeType("text/plain;charset=latin1"))).responseText);
  await show("xhr XML", async () => (await xhr("data:text/xml,<a b='c'/>")).responseXML.documentElement.getAttribute("b"));
  await show("xhr bad XML", async () => (await xhr("data:text/xml,<a>")).responseXML);
  await show("xhr HTML", async () => (await xhr("data:text/html,<title>t", (x) => (x.responseType = "document"))).response.title);
  await show("no arguments", () => fetch().catch(() => "rejected"));
  await show("replaced body", () => {
    const first = new Request("/", { method: "POST", body: "a" });
    return new Request(first, { body: "b" }) && first.bodyUsed;
  });
  await show("user agent", () => new Request("/", { headers: { "user-agent": "x" } }).headers.has("user-agent"));
  await show("beacon", () => [navigator.sendBeacon("assets/hello.txt", "x"), navigator.sendBeacon("/", new Uint8Array(70000))]);
  await show("xhr failure", async () => (await xhr("unknown:x")).status);
  await show("data URL", () => new Promise((resolve) => {
    Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(new Blob(["hi"]));
  }));
}
main();
