// How long a body that the page made takes to read.
import("./assets/count.js").then(({ count, drain }) => {
  const streamOf = (...chunks) =>
    new ReadableStream({ start: (c) => (chunks.forEach((chunk) => c.enqueue(chunk)), c.close()) });
  const byte = new Uint8Array([49]);
  count({
    none: () => () => [new Response().text(), new Response().json(), new Response().blob(), new Response().formData()],
    text: () => () => [new Response("x").text(), new Response("").text(), new Response(byte).bytes()],
    json: () => () => [Response.json(1).json(), new Response("x").json()],
    blob: () => () => new Response("x").blob(),
    formData: () => () => [new Response(new URLSearchParams("a=1")).formData(), new Response("x").formData()],
    multipart: () => () => new Response(new FormData()).text(),
    request: () => () => new Request("/", { method: "POST", body: "x" }).arrayBuffer(),
    twice: () => (response = new Response("x")) => [response.text(), response.text()],
    reader: () => (reader = new Response("x").body.getReader()) => [reader.read(), reader.read(), reader.closed],
    drained: () => () => [drain(new Response("x").body), drain(new Response("").body)],
    cancelled: () => () => new Response("x").body.cancel(),
    stream: () => () => [new Response(streamOf(byte, byte)).text(), new Response(streamOf()).text()],
    streamOfBadJson: () => () => [[], [new Uint8Array(1)], [byte, new Uint8Array(1)]].map((chunks) => new Response(streamOf(...chunks)).json()),
    streamOfStrings: () => () => new Response(streamOf("x")).text(),
    erroredStream: () => () => new Response(new ReadableStream({ start: (c) => c.error("why") })).text(),
    clonedStream: () => () => new Response(streamOf(byte)).clone().text(),
  });
});
