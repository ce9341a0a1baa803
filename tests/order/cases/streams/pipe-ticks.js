// The microtask ticks of pipes, which the standard leaves to the browser.
import("./assets/probe.js").then(({ probe, spy, streamOf }) => {
  const sink = (log, methods, strategy) => new WritableStream(spy(log, "write close abort", methods), strategy);
  const endless = (log) => new ReadableStream(spy(log, "pull cancel", { pull: (c) => c.enqueue(1) }));
  probe({
    whole: (log, watch) => watch("pipe", streamOf([1, 2, 3]).pipeTo(sink(log))),
    roomy: (log, watch) => watch("pipe", streamOf([1, 2, 3]).pipeTo(sink(log, {}, { highWaterMark: 9 }))),
    empty: (log, watch) => watch("pipe", streamOf([]).pipeTo(sink(log))),
    preventClose: (log, watch) => watch("pipe", streamOf([1]).pipeTo(sink(log), { preventClose: true })),
    sourceFails: (log, watch) => watch("pipe", new ReadableStream({ pull: (c) => c.error(1) }).pipeTo(sink(log))),
    sinkFails: (log, watch) => watch("pipe", endless(log).pipeTo(sink(log, { write() { throw 1; } }))),
    aborted: (log, watch) => watch("pipe", endless(log).pipeTo(sink(log), { signal: AbortSignal.abort(1) })),
    abortedWithoutActions(log, watch) {
      const options = { signal: AbortSignal.abort(1), preventAbort: true, preventCancel: true };
      watch("pipe", endless(log).pipeTo(sink(log), options));
    },
    abortedLater(log, watch) {
      const controller = new AbortController();
      watch("pipe", endless(log).pipeTo(sink(log, { write: () => controller.abort(1) }), controller));
    },
    through: (log, watch) => watch("pipe", streamOf([1, 2]).pipeThrough(new TransformStream()).pipeTo(sink(log))),
  });
});
