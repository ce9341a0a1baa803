// Vitest runs this on Node itself, which makes it the check of our modules against Node's.
import assert from "node:assert";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import util from "node:util";
import { expect, test } from "vitest";

const PATHS = ["", ".", "..", "/", "/a", "a/", "/a/b.c.d", "../a/./b/../.c", "/../a//b/", "a/..", "a."];

test("path", () => {
  const describe = (text) => [path.normalize(text), path.dirname(text), path.basename(text), path.extname(text)];
  expect(
    PATHS.map((text) => [...describe(text), path.join("x", text), path.resolve("/r/s", text)].join(" ")),
  ).toMatchSnapshot();
  expect([path.relative("/a/b/c", "/a/d"), path.basename("a/b.js", ".js"), path.format(path.parse("/a.b"))]).toEqual([
    "../../d",
    "b",
    "/a.b",
  ]);
  expect(fileURLToPath(pathToFileURL("/a b/#%é"))).toBe("/a b/#%é");
});

test("util", async () => {
  class Point {
    x = 1;
  }
  const values = ["it's", -0, 1n, Symbol("s"), [1, [2, [3, [4]]]], { "a-b": null, f() {} }, new Point(), Point];
  values.push(new Map([[1, {}]]), new Set(["a"]), new Date(0), /a/g, Object.create(null), new Uint8Array(2));
  expect(values.map((value) => util.inspect(value))).toMatchSnapshot();
  expect(util.format("%s %d %i %j %% %s", "a", "2.5", "2.5", { a: 1 }, [1], "more", {})).toBe(
    'a 2.5 2 {"a":1} % [ 1 ] more {}',
  );
  await expect(util.promisify((value, done) => done(null, value + 1))(1)).resolves.toBe(2);
  await expect(util.promisify((done) => done(new Error("no")))()).rejects.toThrow("no");
});

test("assert", async () => {
  const pairs = [
    [1, "1"],
    [NaN, NaN],
    [[1], [1, undefined]],
    [{ a: 1 }, { a: "1" }],
    [{}, Object.create(null)],
    [{}, []],
  ];
  pairs.push([new Set([{}, 1]), new Set([1, {}])], [new Map([[1, 2]]), new Map([[1, 3]])], [new Date(0), new Date(1)]);
  const holds = (name, [a, b]) => {
    try {
      assert[name](a, b);
      return "y";
    } catch (error) {
      return error.code === "ERR_ASSERTION" ? "n" : "?";
    }
  };
  const names = ["equal", "strictEqual", "deepEqual", "deepStrictEqual", "notDeepStrictEqual"];
  expect(names.map((name) => pairs.map((pair) => holds(name, pair)).join(""))).toMatchSnapshot();
  assert.throws(() => assert(false, "why"), { name: "AssertionError", message: /why/ });
  expect(() => assert.throws(() => {})).toThrow("Missing expected exception.");
  await expect(assert.rejects(Promise.reject(new TypeError()), RangeError)).rejects.toThrow();
});

test("events", async () => {
  const [emitter, heard] = [new EventEmitter(), []];
  emitter.on("a", () => heard.push("on")).prependOnceListener("a", (value) => heard.push(value));
  const first = once(emitter, "a");
  expect([emitter.emit("a", 1), emitter.emit("a", 2), emitter.emit("b"), await first]).toEqual([
    true,
    true,
    false,
    [1],
  ]);
  expect([heard, emitter.listenerCount("a"), emitter.removeAllListeners().eventNames()]).toEqual([
    [1, "on", "on"],
    1,
    [],
  ]);
  expect(() => emitter.emit("error", new Error("nobody"))).toThrow("nobody");
});

test("buffer", () => {
  const encodings = ["utf8", "latin1", "utf16le", "hex", "base64", "base64url"];
  expect(encodings.map((name) => Buffer.from("é?>~").toString(name))).toMatchSnapshot();
  expect(encodings.map((name) => Buffer.from("4142", name).toString("hex"))).toMatchSnapshot();
  const bytes = Buffer.concat([Buffer.alloc(3, "ab"), Buffer.from([1, 2])]);
  bytes.slice(1).write("Z");
  expect([bytes.toJSON().data, bytes.readUInt16BE(3), bytes.indexOf("Za")]).toEqual([[97, 90, 97, 1, 2], 258, 1]);
});

test("fs, module and timers", async () => {
  const file = path.join(import.meta.dirname, "lib/data.json");
  expect(JSON.parse(await readFile(file))).toEqual(createRequire(import.meta.url)("./lib/data.json"));
  expect([fs.readdirSync(`${__dirname}/lib/pages`), fs.statSync(file).size]).toEqual([["a.js", "b.js"], 17]);
  expect(() => fs.readFileSync(`${file}.no`)).toThrow("ENOENT");
  const order = [];
  clearImmediate(setImmediate(() => order.push("cleared")));
  setImmediate(() => order.push("immediate"));
  process.nextTick(() => order.push("tick"));
  expect([await sleep(50, "slept"), order]).toEqual(["slept", ["tick", "immediate"]]);
});
