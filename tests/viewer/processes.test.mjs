// Processes, threads and tabs, and the messages between them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { assertAccessible, folder, launch, open, serve, stepTo, texts } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const sentence = (page) => page.locator(".sentence").textContent();

test("a page on a server talks to the network process, whose reply wakes the loop", async (t) => {
  const html = `<script>\nfetch("/data").then(() => console.log("fetched"));\n</script>`;
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const page = await open(t, browser, await serve(t, [`http://127.0.0.1:${server.address().port}/`]));
  await stepTo(page, /The reply for \/data .* wakes the sleeping loop/);
  assert.deepEqual(await texts(page, "source", "[data-line='2']"), [html.split("\n")[1]]);

  await page.getByRole("button", { name: "Processes" }).click();
  const processes = await page.locator(".processes strong").allTextContents();
  assert.deepEqual(processes, ["browser process", "network process", "renderer"]);
  await assertAccessible(page);
  await page.getByRole("button", { name: /network process → browser process → page.*\/data/ }).click();
  assert.match(await sentence(page), /takes the next task: the reply for \/data/);
});

test("the panels follow the tab that a step is in", async (t) => {
  const cwd = folder(t, {
    "a.html": `<p>first</p><script>
      setTimeout(function write() { localStorage.n = 1; console.log("wrote"); }, 60);
      document.onvisibilitychange = () => setTimeout(() => console.log("late"), 10);
    </script>`,
    "b.html": `<p style="background: red">second</p><script>onstorage = function hear() { console.log("heard"); }</script>`,
    actions: "wait 200\nswitch 2",
  });
  const page = await open(t, browser, await serve(t, ["a.html", "b.html", "--actions", "actions"], { cwd }));
  const shown = async () => [
    ...(await texts(page, "stack", ".note, [data-panel=stack] .title")),
    ...(await texts(page, "page", "[data-tag=p]")),
    ...(await texts(page, "workers", ".label")),
  ];
  const showsRed = () =>
    page.locator("[data-panel=screen] img").evaluate(async (image) => {
      await image.decode();
      const pen = new OffscreenCanvas(300, 40).getContext("2d");
      pen.drawImage(image, 0, 0);
      return pen.getImageData(200, 20, 1, 1).data[1] === 0;
    });
  await stepTo(page, /prints wrote/);
  assert.equal(await showsRed(), false);
  assert.deepEqual(await shown(), ["tab 1", "write", "first", "tab 2idle"]);
  await stepTo(page, /prints heard/);
  assert.equal(await showsRed(), true);
  assert.deepEqual(await shown(), ["tab 2", "hear", "second", "tab 1idle"]);
  assert.deepEqual(await texts(page, "console", ".aside"), ["tab 1", "tab 2"]);
  await assertAccessible(page);

  await page.locator(".line").last().click();
  assert.ok((await page.locator(".route").allTextContents()).includes("tab 1 → browser process → tab 2"));
  await page.keyboard.press("Escape");
  await stepTo(page, /^tab 1The 10 ms timer from line 3 is due, but its tab is hidden/);
  assert.ok((await texts(page, "pending", ".title")).includes("10 ms timer"));
});
