const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function never() {
  await new Promise(() => {});
}

afterEach(() => vi.useRealTimers());

test("fails: hangs", async () => {
  setTimeout(() => {}, 60_000);
  await never();
});

test("fails: under fake timers", async () => {
  vi.useFakeTimers();
  await sleep(10);
});

test("fails: at a stated timeout that equals the default", () => sleep(6000), 5000);

test("fails: polls for ever", async ({ signal }) => {
  while (!signal.aborted) await sleep(50);
});

test("comes after them", () => sleep(30_000));
