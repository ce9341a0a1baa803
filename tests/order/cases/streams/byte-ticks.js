// The microtask ticks of a readable byte stream.
import("./assets/probe.js").then(({ probe, spy, streamOf, bytes }) => probe({
  start: (log) => new ReadableStream(spy(log, "start pull", { type: "bytes" }), { highWaterMark: 1 }),
  asyncStart: (log) => new ReadableStream(spy(log, "pull", { type: "bytes", async start() {} }), { highWaterMark: 1 }),
  fill: (log) => new ReadableStream(spy(log, "pull", { type: "bytes", pull: async (c) => c.enqueue(bytes(1)) }), { highWaterMark: 3 }),
  respond(log, watch) {
    const pull = ({ byobRequest }) => ((byobRequest.view[0] = 7), byobRequest.respond(1));
    const reader = new ReadableStream(spy(log, "pull", { type: "bytes", pull })).getReader({ mode: "byob" });
    watch("a", reader.read(new Uint16Array(2))), watch("b", reader.read(bytes(0, 0, 0), { min: 3 }));
  },
  autoAllocate(log, watch) {
    const pull = ({ byobRequest }) => byobRequest.respond(2);
    watch("read", new ReadableStream({ type: "bytes", autoAllocateChunkSize: 4, pull }).getReader().read());
  },
  drain(log, watch) {
    const reader = streamOf([bytes(1, 2, 3)], "bytes").getReader({ mode: "byob" });
    watch("closed", reader.closed);
    for (const name of "abc") watch(name, reader.read(bytes(0, 0)));
  },
  cancel(log, watch) {
    const reader = new ReadableStream(spy(log, "cancel", { type: "bytes" })).getReader({ mode: "byob" });
    watch("read", reader.read(bytes(0))), watch("closed", reader.closed), watch("cancel", reader.cancel());
  },
  tee(log, watch) {
    const [left, right] = streamOf([bytes(1, 2), bytes(3)], "bytes").tee();
    const [a, b] = [left.getReader({ mode: "byob" }), right.getReader()];
    for (let count = 0; count < 4; count++) watch("a", a.read(bytes(0))), watch("b", b.read());
  },
}));
