// The harness's hook for runners: prints a file's results as one line, which `cargo xtask wpt` reads.
// A test's own frames and pop-ups may load it too, and stay silent.
if ((self.parent ?? self) === self && !self.opener) {
  // Taken now, because tests replace them.
  const log = console.log.bind(console);
  const { stringify } = JSON;
  const text = (value) => String(value ?? "").toWellFormed();

  setup({ output: false });
  add_completion_callback((tests, harness) => {
    const subtests = tests.map((test) => [text(test.name), test.status, text(test.message)]);
    log(`wpt-report ${stringify([harness.status, text(harness.message), subtests])}`);
  });
}
