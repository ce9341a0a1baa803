// The editor and its gallery, with bad input too.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, assertAccessible, edit, launch, open, serve, settled, stepTo, texts } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const printed = (page) => texts(page, "console", ".text");
const openBlank = async (t, ...args) => open(t, browser, `${await serve(t, args)}#blank`);

test("each example of the gallery prints what Chromium does", async (t) => {
  const page = await open(t, browser, await serve(t));
  const files = readdirSync(join(ROOT, "examples")).filter((name) => /^\d.*\.(js|html)$/.test(name));
  assert.ok(files.length > 0);
  for (const [index, file] of files.entries()) {
    await page.getByRole("button", { name: "Examples" }).click();
    if (index === 0) await assertAccessible(page);
    await page.locator(".gallery button").nth(index).click();
    const source = readFileSync(join(ROOT, "examples", file), "utf8");
    await page.waitForFunction((text) => document.querySelector("textarea").value === text, source);
    await settled(page);
    await page.keyboard.press("End");
    const expected = readFileSync(join(ROOT, "examples", file.replace(/\w+$/, "expected")), "utf8");
    assert.equal(`${(await printed(page)).join("\n")}\n`, expected, file);
  }
  await assertAccessible(page);
  await page.close();
});

test("a click while the stack is busy waits in its queue, and typing reaches the page", async (t) => {
  const page = await openBlank(t);
  await edit(page, "HTML", '<div><button>Go</button></div><input id="name">');
  const script = `document.querySelector("button").onclick = () => console.log("clicked");
    document.querySelector("input").oninput = ({ data }) => console.log(data);
    setTimeout(() => { const end = Date.now() + 100; while (Date.now() < end); console.log("done"); }, 50);`;
  await edit(page, "JavaScript", script);
  assert.deepEqual(await printed(page), ["done"]);
  await page.keyboard.press("Home");
  await stepTo(page, /keeps running/);
  await page.getByRole("button", { name: "Go" }).click();
  await settled(page);
  assert.match((await texts(page, "tasks", ".lane"))[0], /^user inputhighest priority/);
  assert.deepEqual(await texts(page, "stack", ".title"), ["(anonymous)"]);
  await page.keyboard.press("End");
  await page.getByLabel("name").fill('a"');
  await page.keyboard.press("Enter");
  await settled(page);
  await page.getByLabel("Last step").click();
  assert.deepEqual(await printed(page), ["done", "clicked", "a", '"']);
  assert.equal(await page.getByLabel("name").inputValue(), 'a"');
  await page.locator("[data-order=guaranteed], [data-order=timing]").first().waitFor();
  await assertAccessible(page);
  await page.close();
});

test("bad input is shown, and the editor stays usable", async (t) => {
  const page = await openBlank(t, "--task-limit", "50ms");
  const banner = () => page.locator(".banner").textContent();
  await edit(page, "JavaScript", "let a;\nlet b = ;\n");
  assert.match(await banner(), /^line 2: .*SyntaxError/);
  assert.deepEqual(await texts(page, "source", ".faulty"), ["let b = ;"]);

  await edit(page, "JavaScript", 'console.log("first");\nfunction spin() { for (;;); }\nspin();');
  assert.deepEqual(await printed(page), ["first"]);
  await page.locator(".banner button").click();
  assert.match(await banner(), /^line 2: a task was stopped/);
  assert.deepEqual(await texts(page, "stack", ".title"), ["spin", "script.js"]);

  await edit(page, "JavaScript", "function down() { down(); }\ndown();");
  assert.match(await banner(), /Maximum call stack size exceeded/);
  await page.getByLabel("Step", { exact: true }).fill("5000");
  assert.match((await texts(page, "stack", ".more"))[0], /^4,99\d more/);

  await edit(page, "Actions", "jump #nowhere");
  assert.match(await banner(), /jump/);
  await edit(page, "Actions", "");
  await edit(page, "JavaScript", 'console.log("fine")');
  assert.deepEqual([await printed(page), await banner()], [["fine"], ""]);
  await page.close();
});

test("an edit ends a run that would take long", async (t) => {
  const page = await openBlank(t, "--task-limit", "1h");
  await page.locator("textarea").fill("for (;;);");
  await page.getByText("Running…").waitFor();
  await edit(page, "JavaScript", 'console.log("next")');
  assert.deepEqual(await printed(page), ["next"]);
  await page.close();
});
