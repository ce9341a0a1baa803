import { expect, test, vi } from "vitest";
import { useId, useState } from "react";
import { join } from "node:path";
import * as counter from "./lib/counter.js";
import { isEven } from "./lib/even.js";
import { base, load, name } from "./lib/user.js";

const { fake } = vi.hoisted(() => ({ fake: vi.fn((id: number) => `fake ${id}`) }));

vi.mock(import("./lib/api"), async (importOriginal) => ({ ...(await importOriginal()), load: fake }));
vi.mock("./lib/counter.js", () => ({ count: 7 }));
vi.mock("react", async () => ({ ...(await vi.importActual("react")), useId: () => "id" }));
vi.mock("node:path", () => ({ join: () => "joined" }));
vi.mock("./lib/odd.js", async (importOriginal) => ({ ...(await importOriginal<object>()) }));

test("a factory replaces the module for every importer, and may keep the rest of it", () => {
  expect([name(1), load(2), base]).toEqual(["default fake 1", "fake 2", "/api"]);
  expect(fake).toHaveBeenCalledTimes(2);
});

test("an export that the factory left out is an error", () => {
  expect(counter.count).toBe(7);
  expect(() => counter.add).toThrow('No "add" export is defined on the "./lib/counter.js" mock');
});

test("packages and Node's modules can be mocked", () => {
  expect([useId(), typeof useState, join("a")]).toEqual(["id", "function", "joined"]);
});

test("a mocked module may be in a cycle", () => {
  expect(isEven(0)).toBe(true);
});

test("importActual passes the mock by", async () => {
  expect((await vi.importActual<any>("./lib/api")).load(1)).toBe("real 1");
});
