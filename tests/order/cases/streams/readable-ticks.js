// The microtask ticks of a default readable stream.
import("./assets/probe.js").then(({ probe, spy, streamOf }) => probe({
  start: (log) => new ReadableStream(spy(log, "start pull")),
  noStart: (log) => new ReadableStream(spy(log, "pull")),
  asyncStart: (log) => new ReadableStream(spy(log, "pull", { async start() {} })),
  failedStart: (log, watch) => watch("closed", new ReadableStream({ start: () => Promise.reject(1) }).getReader().closed),
  fill: (log) => new ReadableStream(spy(log, "pull", { pull: (c) => c.enqueue(1) }), { highWaterMark: 3 }),
  asyncFill: (log) => new ReadableStream(spy(log, "pull", { pull: async (c) => c.enqueue(1) }), { highWaterMark: 3 }),
  throwingPull: (log, watch) => watch("read", new ReadableStream({ pull() { throw 1; } }).getReader().read()),
  read(log, watch) {
    const reader = streamOf([1]).getReader();
    watch("closed", reader.closed), watch("a", reader.read()), watch("b", reader.read());
  },
  close(log, watch) {
    let controller;
    const reader = new ReadableStream({ start: (c) => (controller = c) }).getReader();
    watch("read", reader.read()), watch("closed", reader.closed), controller.close();
  },
  cancel(log, watch) {
    const reader = new ReadableStream(spy(log, "cancel")).getReader();
    watch("read", reader.read()), watch("closed", reader.closed), watch("cancel", reader.cancel());
  },
  asyncCancel: (log, watch) => watch("cancel", new ReadableStream({ async cancel() {} }).cancel()),
  plainCancel: (log, watch) => watch("cancel", new ReadableStream().cancel()),
  release(log, watch) {
    const reader = new ReadableStream().getReader();
    watch("read", reader.read()), watch("closed", reader.closed), reader.releaseLock();
  },
  async iterate(log) {
    for await (const chunk of streamOf([1, 2, 3])) log(chunk);
    log("end");
  },
  async iterateAndBreak(log) {
    for await (const chunk of new ReadableStream(spy(log, "pull cancel", { pull: (c) => c.enqueue(1) }))) break;
    log("end");
  },
  overlappingNext(log, watch) {
    const iterator = streamOf([1, 2]).values();
    for (const name of "abcd") watch(name, iterator.next());
    watch("return", iterator.return(5));
  },
  returnFirst(log, watch) {
    const iterator = streamOf([1]).values({ preventCancel: true });
    watch("return", iterator.return(5)), watch("next", iterator.next());
  },
  returnThenNext(log, watch) {
    const iterator = streamOf([1]).values();
    watch("return", iterator.return(5)), watch("next", iterator.next()), watch("again", iterator.return(6));
  },
  iterateErrored(log, watch) {
    const iterator = new ReadableStream({ start: (c) => c.error(1) }).values();
    watch("a", iterator.next()), watch("b", iterator.next());
  },
  tee(log, watch) {
    const [a, b] = streamOf([1, 2]).tee().map((branch) => branch.getReader());
    for (let count = 0; count < 3; count++) watch("a", a.read()), watch("b", b.read());
  },
  teeCancel(log, watch) {
    new ReadableStream(spy(log, "pull cancel")).tee().forEach((branch) => watch("branch", branch.cancel()));
  },
  teeError(log, watch) {
    new ReadableStream({ pull: (c) => c.error(1) }).tee().forEach((branch) => watch("closed", branch.getReader().closed));
  },
  from: (log) => log(typeof ReadableStream.from),
}));
