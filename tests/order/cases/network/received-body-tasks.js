// How long a body that has already arrived takes to read.
import("./assets/count.js").then(({ count, drain }) => {
  const after = (use, name = "user.json") => async () => {
    const controller = new AbortController();
    const response = await fetch(`assets/${name}`, { signal: controller.signal });
    return () => use(response, controller);
  };
  count({
    text: after((response) => response.text()),
    json: after((response) => response.json()),
    badJson: after((response) => response.json(), "hello.txt"),
    arrayBuffer: after((response) => response.arrayBuffer()),
    clone: after((response) => [response.clone().text(), response.text()]),
    reader: after(({ body }, _, reader = body.getReader()) => [reader.read(), reader.read(), reader.closed]),
    drained: after((response) => drain(response.body)),
    rewrapped: after((response) => new Response(response.body).text()),
    cancelled: after((response) => response.body.cancel()),
    abortedBefore: after((response, controller) => (controller.abort("why"), response.text())),
    abortedAfter: after((response, controller) => [response.text(), controller.abort("why")].slice(0, 1)),
    abortedReader: after((response, controller) => (controller.abort("why"), response.body.getReader().read())),
  });
});
