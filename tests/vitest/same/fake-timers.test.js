const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("only an advance moves the clock", () => {
  const [beat, start] = [vi.fn(), Date.now()];
  setInterval(beat, 100);
  vi.advanceTimersByTime(250);
  expect([beat.mock.calls.length, Date.now() - start, vi.getTimerCount()]).toEqual([2, 250, 1]);
});

test("only the async forms run microtasks between timers", async () => {
  const log = [];
  const steps = async () => {
    for (const step of [1, 2, 3]) log.push(await sleep(10).then(() => step));
  };
  steps();
  vi.advanceTimersByTime(30);
  expect(log).toEqual([]);
  await vi.runAllTimersAsync();
  expect(log).toEqual([1, 2, 3]);
});

test("thousands of async steps fit in a short timeout", { timeout: 3000 }, async () => {
  const beat = vi.fn();
  setInterval(beat, 1);
  await vi.advanceTimersByTimeAsync(2000);
  expect(beat).toHaveBeenCalledTimes(2000);
});

test("frames and the system time", () => {
  const frame = vi.fn();
  vi.setSystemTime("2020-02-03T04:05:06Z");
  expect(new Date().toISOString()).toBe("2020-02-03T04:05:06.000Z");
  expect(new Intl.DateTimeFormat("en-US", { year: "numeric" }).format()).toBe("2020");
  requestAnimationFrame(frame);
  vi.advanceTimersToNextFrame();
  expect(frame).toHaveBeenCalledOnce();
});

test("vi.waitFor advances them", async () => {
  const late = vi.fn();
  setTimeout(late, 300);
  await vi.waitFor(() => expect(late).toHaveBeenCalled());
});

test("fails: nothing advances them", () => sleep(10), 100);
