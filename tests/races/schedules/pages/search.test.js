import { expect, test } from "vitest";

const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

test("is left out of the replay", () => {
  throw new Error("the wrong test ran");
});

test("shows the last reply", async () => {
  let shown;
  await Promise.all([30, 10].map((ms) => sleep(ms).then(() => (shown = ms))));
  expect(shown).toBe(30);
});
