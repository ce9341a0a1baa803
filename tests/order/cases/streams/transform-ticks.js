// The microtask ticks of transform streams.
import("./assets/probe.js").then(({ probe, spy, bytes }) => {
  const ends = ({ readable, writable }) => [readable.getReader(), writable.getWriter()];
  const use = (stream, watch, chunks = [1, 2]) => {
    const [reader, writer] = ends(stream);
    chunks.forEach((chunk) => watch("write", writer.write(chunk)));
    watch("close", writer.close());
    for (let count = 0; count < 3; count++) watch("read", reader.read());
  };
  const transform = (chunk, controller) => controller.enqueue(chunk);
  probe({
    identity: (log, watch) => use(new TransformStream(), watch),
    plain: (log, watch) => use(new TransformStream(spy(log, "start transform flush", { transform })), watch),
    async(log, watch) {
      const methods = { async start() {}, transform: async (...args) => transform(...args), async flush() {} };
      use(new TransformStream(spy(log, "transform flush", methods)), watch);
    },
    roomy: (log, watch) => use(new TransformStream({}, {}, { highWaterMark: 5 }), watch),
    throwing: (log, watch) => use(new TransformStream({ transform() { throw 1; } }), watch),
    failedFlush: (log, watch) => use(new TransformStream({ flush() { throw 1; } }), watch),
    terminate: (log, watch) => use(new TransformStream({ transform: (chunk, c) => c.terminate() }), watch),
    cancel(log, watch) {
      const [reader, writer] = ends(new TransformStream(spy(log, "cancel")));
      watch("closed", writer.closed), watch("cancel", reader.cancel(1));
    },
    abort(log, watch) {
      const [reader, writer] = ends(new TransformStream(spy(log, "cancel")));
      watch("closed", reader.closed), watch("abort", writer.abort(1));
    },
    encoder: (log, watch) => use(new TextEncoderStream(), watch, ["a\ud83d", "\ude00\ud83d"]),
    decoder: (log, watch) => use(new TextDecoderStream(), watch, [bytes(97, 0xc3), bytes(0xa9, 0xc3)]),
    badChunk: (log, watch) => use(new TextDecoderStream(), watch, ["text"]),
  });
});
