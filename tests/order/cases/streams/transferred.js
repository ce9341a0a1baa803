// A transferred stream keeps its chunks in order, and carries closing and errors both ways.
async function main() {
  const worker = new Worker(URL.createObjectURL(new Blob([`
    onmessage = ({ data: { readable, writable } }) =>
      readable.pipeThrough(new TransformStream({ transform: (n, c) => c.enqueue(n * 2) })).pipeTo(writable);
  `])));
  const [input, output] = [new TransformStream(), new TransformStream()];
  worker.postMessage({ readable: input.readable, writable: output.writable }, [input.readable, output.writable]);
  console.log(`locked: ${input.readable.locked} ${output.writable.locked}`);
  const writer = input.writable.getWriter();
  [1, 2, 3].forEach((n) => writer.write(n));
  writer.close();
  for await (const n of output.readable) console.log(`doubled ${n}`);

  const moved = (stream) => structuredClone(stream, { transfer: [stream] });
  await new Promise((cancel) => moved(new ReadableStream({ cancel })).cancel("enough")).then(console.log);
  const uncloneable = moved(new ReadableStream({ pull: (controller) => controller.enqueue(() => {}) }));
  await uncloneable.getReader().read().catch((error) => console.log(error.name));
}
main();
