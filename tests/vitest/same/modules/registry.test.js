import { expect, test, vi } from "vitest";
import * as api from "./lib/api";
import { name } from "./lib/user.js";

test("a spy on a namespace is seen by importers, but not inside the module", () => {
  const spy = vi.spyOn(api, "load").mockReturnValue("spied");
  expect([name(1), api.loadTwice(1)]).toEqual(["default spied", ["real 1", "real 1"]]);
  spy.mockRestore();
  expect(name(1)).toBe("default real 1");
});

test("resetModules runs a module again", async () => {
  (await import("./lib/counter.js")).add();
  expect((await import("./lib/counter.js")).count).toBe(1);
  vi.resetModules();
  expect((await import("./lib/counter.js")).count).toBe(0);
});

test("doMock and doUnmock apply to later imports", async () => {
  const time = "later";
  vi.doMock("./lib/clock.js", () => ({ now: () => time }));
  expect((await import("./lib/clock.js")).now()).toBe("later");
  vi.doUnmock("./lib/clock.js");
  expect((await import("./lib/clock.js")).now()).toBe("real time");
});

test("a factory that throws rejects the import", async () => {
  vi.doMock("./lib/odd.js", () => {
    throw new Error("no");
  });
  await expect(import("./lib/odd.js")).rejects.toMatchObject({ cause: { message: "no" } });
});

test("dynamicImportSettled waits for imports that nothing awaits", async () => {
  let page;
  import("./lib/pages/b.js").then((module) => (page = module.default));
  await vi.dynamicImportSettled();
  expect(page).toBe("b");
});
