import { expect, test, vi } from "vitest";
import data, { answer } from "./lib/data.json";
import Anonymous, * as forms from "./lib/forms.js";
import { receiver } from "./lib/forms.js";
import legacy from "./lib/legacy.cjs";
import logo from "./lib/logo.svg?url";
import text from "./lib/data.json?raw";
import styles from "./lib/look.module.css";

test("every form of export is there, and is live", () => {
  forms.increment();
  expect([forms["the count"], forms.counter.count, forms.shorthand(), forms.shadowed(9)]).toEqual([
    1,
    1,
    { count: 1 },
    9,
  ]);
  expect([forms.first, forms.second, forms.nested.now(), typeof Anonymous]).toEqual([1, 2, "real time", "function"]);
  expect(receiver()).toBeUndefined();
});

test("other kinds of file", () => {
  expect([data, answer, text]).toEqual([{ answer: 42 }, 42, '{ "answer": 42 }\n']);
  expect(legacy).toEqual({ folder: "lib", data });
  expect(logo).toBeTypeOf("string");
  expect(styles.title).toMatchInlineSnapshot(`"_title_aaa585"`);
});

test("import.meta", async () => {
  expect(import.meta.url).toBe(`file://${__dirname}/syntax.test.js`);
  expect(import.meta.env).toMatchObject({ MODE: "test", DEV: true, PROD: false });
  vi.stubEnv("VITE_NAME", "stubbed");
  expect([import.meta.env.VITE_NAME, process.env.VITE_NAME]).toEqual(["stubbed", "stubbed"]);
  const eager = import.meta.glob("./lib/pages/*.js", { eager: true, import: "default" });
  expect(eager).toEqual({ "./lib/pages/a.js": "a", "./lib/pages/b.js": "b" });
  const lazy = import.meta.glob(["./lib/pages/*.js", "!**/b.js"]);
  expect(Object.keys(lazy)).toEqual(["./lib/pages/a.js"]);
  expect((await lazy["./lib/pages/a.js"]()).default).toBe("a");
});
