// The microtask ticks of a writable stream.
import("./assets/probe.js").then(({ probe, spy }) => {
  const use = (sink, watch) => {
    const writer = new WritableStream(sink).getWriter();
    watch("a", writer.write(1)), watch("b", writer.write(2)), watch("ready", writer.ready);
    watch("closed", writer.closed), watch("close", writer.close());
    return writer;
  };
  probe({
    empty: (log, watch) => use({}, watch),
    plain: (log, watch) => use(spy(log, "start write close"), watch),
    async: (log, watch) => use(spy(log, "write close", { async start() {}, async write() {}, async close() {} }), watch),
    failedWrite: (log, watch) => use({ write() { throw 1; } }, watch),
    failedClose: (log, watch) => use({ close: () => Promise.reject(1) }, watch),
    abort: (log, watch) => watch("abort", use(spy(log, "write close abort"), watch).abort(1)),
    abortInFlight(log, watch) {
      const write = (chunk, { signal }) => {
        signal.onabort = () => log("signal");
        watch("abort", writer.abort(1));
      };
      const writer = use(spy(log, "write abort", { write }), watch);
    },
    release: (log, watch) => use({}, watch).releaseLock(),
  });
});
