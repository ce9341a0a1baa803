import { assert, expect, expectTypeOf, test, vi } from "vitest";

interface User {
  name: string;
}

test("fails: with a diff", () => {
  const user: User = { name: "Ann" };
  expect(user).toEqual({ name: "Bob" });
});

test("fails: softly, twice", () => {
  expect.soft(1).toBe(2);
  expect.soft(3).toBe(4);
});

test("fails: with too few assertions", () => {
  expect.assertions(2);
  expect(1).toBe(1);
});

test("promises, polls, chai and types", async () => {
  await expect(Promise.resolve(1)).resolves.toBe(1);
  await expect(Promise.reject(new TypeError("no"))).rejects.toThrow(TypeError);
  let isReady = false;
  setTimeout(() => (isReady = true), 120);
  await expect.poll(() => isReady).toBe(true);
  assert.deepEqual([1], [1]);
  expectTypeOf(1).toEqualTypeOf<number>();
});

test("snapshots", async () => {
  document.body.innerHTML = `<p class="note" hidden>Hello <b>you</b></p>`;
  expect(document.body.firstChild).toMatchSnapshot();
  expect(new Map([["a", new Set([1])]])).toMatchSnapshot();
  expect({ a: [1] }).toMatchInlineSnapshot(`
    {
      "a": [
        1,
      ],
    }
  `);
  await expect(Promise.resolve("é")).resolves.toMatchInlineSnapshot(`"é"`);
  expect(() => JSON.parse("")).toThrowErrorMatchingInlineSnapshot(`[SyntaxError: Unexpected end of JSON input]`);
  await expect("plain text\n").toMatchFileSnapshot("./__snapshots__/plain.txt");
});

test("fails: an inline snapshot", () => {
  expect("new").toMatchInlineSnapshot(`"old"`);
});

test("stubs", async () => {
  vi.stubGlobal("innerWidth", 5).stubEnv("FLAVOUR", "mint");
  expect([window.innerWidth, process.env.FLAVOUR, import.meta.env.FLAVOUR]).toEqual([5, "mint", "mint"]);
  vi.unstubAllGlobals().unstubAllEnvs();
  expect(window.innerWidth).not.toBe(5);
  expect(import.meta.env.FLAVOUR).toBeUndefined();
  expect([process.env.NODE_ENV, import.meta.env.MODE, import.meta.env.DEV]).toEqual(["test", "test", true]);
  const count = vi.fn().mockReturnValueOnce(0).mockReturnValue(7);
  expect(await vi.waitUntil(count)).toBe(7);
});
