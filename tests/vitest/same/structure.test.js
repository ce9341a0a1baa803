import { afterAll, aroundEach, beforeAll, describe, expect, inject, it, onTestFailed, onTestFinished } from "vitest";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

describe("hooks", () => {
  const log = [];
  beforeAll(() => void log.push("before all"));
  beforeEach(() => {
    log.push("before");
    return () => log.push("cleanup");
  });
  afterEach(() => log.push("after 1"));
  afterEach(() => log.push("after 2"));
  afterAll(() => expect(log.at(-1)).toBe("cleanup"));

  it("fails: and tells its hooks", () => {
    onTestFinished(() => log.push("finished"));
    onTestFailed(() => log.push("failed"));
    throw new Error("on purpose");
  });
  it("ran in order", () => {
    expect(log).toEqual(["before all", "before", "after 2", "after 1", "cleanup", "finished", "failed", "before"]);
  });
});

describe("around", () => {
  let isInside = false;
  aroundEach(async (run) => {
    await sleep(5);
    isInside = true;
    await run();
  });
  it("wraps the test", () => expect(isInside).toBe(true));
});

describe.each([1, 2])("each %i", (number) => {
  it.for([{ factor: 2 }, { factor: 4 }])("times $factor", ({ factor }, { expect }) => {
    expect(number * factor).toBeEven();
  });
});

test.each`
  a    | sum
  ${1} | ${2}
`("a table with $a", ({ a, sum }) => expect(a + a).toBe(sum));

test("twice", () => expect(inject("answer")).toBe(42));
test("twice", ({ task }) => expect(task.name).toBe("twice"));
test.skip("skips: skip", () => expect.unreachable());
test.skipIf(true)("skips: skipIf", () => expect.unreachable());
test.runIf(false)("skips: runIf", () => expect.unreachable());
test.todo("skips: todo");
test("skips: itself", ({ skip }) => skip("not today"));
describe.skip("a skipped suite", () => test("skips: inside", () => expect.unreachable()));
test.fails("is meant to fail", () => expect(1).toBe(2));
test.fails("fails: is meant to fail, and does not", () => expect(1).toBe(1));

let tries = 0;
test("passes on a retry", { retry: 2 }, () => expect(++tries).toBe(3));

describe.concurrent("concurrent", () => {
  const { promise, resolve } = Promise.withResolvers();
  test("waits for the next", async ({ expect }) => expect(await promise).toBe("go"));
  test("lets it go on", () => resolve("go"));
});

const withList = test.extend({ list: async ({ task }, use) => use([task.name]) });
withList("has a fixture", ({ list }) => expect(list).toEqual(["has a fixture"]));

test("fails: a stated timeout counts waiting", () => sleep(200), 50);
test("fails: throws what is no error", () => Promise.reject("text"));
