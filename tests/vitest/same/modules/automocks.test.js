import { expect, test, vi } from "vitest";
import { Client, base, limits, load } from "./lib/api";
import { now } from "./lib/clock.js";
import { add } from "./lib/counter.js";

vi.mock("./lib/api");
vi.mock("./lib/clock.js");
vi.mock("./lib/counter.js", { spy: true });

test("without a factory, functions return nothing and arrays are empty", () => {
  expect([load(1), new Client().send(), base, limits]).toEqual([undefined, undefined, "/api", { most: 3, tags: [] }]);
  vi.mocked(load).mockReturnValue("told");
  expect(load(1)).toBe("told");
});

test("a file in __mocks__ is taken instead", () => {
  expect(now()).toBe("mock time");
});

test("spy: true keeps the code", () => {
  expect(add()).toBe(1);
  expect(add).toHaveBeenCalledOnce();
});

test("importMock automocks a module that is not mocked", async () => {
  expect((await vi.importMock("./lib/even.js")).isEven(0)).toBeUndefined();
  expect((await import("./lib/even.js")).isEven(4)).toBe(true);
});
