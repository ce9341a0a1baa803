const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeAll(() => void setInterval(() => {}, 7));

test("leaves an interval", async () => {
  setInterval(() => {}, 10);
  await sleep(35);
});

test("cleans up", async () => {
  const timer = setTimeout(() => {}, 500);
  onTestFinished(() => clearTimeout(timer));
  await sleep(35);
});

test("comes last", () => sleep(35));
