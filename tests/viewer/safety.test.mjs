// What a run holds stays text, and the server answers its own page alone.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, folder, launch, open, outputOf, serve, texts } from "./support.mjs";

test("source, logs and content never run in the viewer", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const markup = '</script><img src="x" onerror="window.ran = 1"><!-- {{start}}';
  const html = `<a href="javascript:ran = 1" onclick="ran = 1">link</a><iframe></iframe><p></p>
    <script>const text = decodeURIComponent("${encodeURIComponent(markup)}");
    window.ran = 1; console.log(text); document.querySelector("p").textContent = text;</script>`;
  const cwd = folder(t, { "index.html": html });
  execFileSync(BINARY, ["view", "index.html", "--out", "out.html"], { cwd });
  for (const url of [pathToFileURL(join(cwd, "out.html")).href, await serve(t, ["index.html"], { cwd })]) {
    const page = await open(t, browser, url);
    await page.keyboard.press("End");
    assert.deepEqual(await texts(page, "console", ".text"), [markup]);
    assert.deepEqual(await texts(page, "page", "[data-tag=p]"), [markup]);
    await page.locator("[data-tag=a]").click();
    assert.equal(await page.locator('img:not(.shot > [src^="data:image/png;"]), iframe, a').count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    await page.close();
  }
});

test("a request needs the token and the server's own Host", async (t) => {
  const url = new URL(await serve(t, ["-"], { input: 'console.log("piped")' }));
  assert.equal(url.hostname, "127.0.0.1");
  const status = (path, host = url.host) =>
    new Promise((resolve, reject) => {
      const options = { hostname: url.hostname, port: url.port, path, headers: { host }, agent: false };
      get(options, (response) => resolve(response.resume().statusCode)).on("error", reject);
    });
  assert.equal(await status(url.pathname), 200);
  assert.equal(await status("/"), 403);
  assert.equal(await status(`/${"0".repeat(32)}/`), 403);
  assert.equal(await status(url.pathname, `other.test:${url.port}`), 403);
  assert.equal(await status(`${url.pathname}Cargo.toml`), 404);
  const post = (address) => fetch(address, { method: "POST" });
  assert.equal((await post(new URL("/run", url))).status, 403);
  assert.deepEqual((await (await post(new URL("run", url))).json()).runs[0].lines.text, ["piped"]);
});

test("bad usage is refused before anything is served", () => {
  for (const args of [["missing.js"], ["--out", "out.html"], ["--actions", "user.actions"]]) {
    const { status, stdout } = spawnSync(BINARY, ["view", "--no-open", ...args], { encoding: "utf8", timeout: 60_000 });
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
  }
});

test("a trace that is too long is cut, and the console is still whole", async () => {
  const code = 'function f() {}\nfor (let i = 0; i < 2e6; i++) f();\nsetTimeout(() => console.log("end"));';
  for await (const line of outputOf(["view", "--for-server", "-e", code])) {
    const run = JSON.parse(line).runs?.[0];
    if (!run) continue;
    assert.match(run.texts[run.steps.text.at(-1)], /too many/);
    assert.deepEqual([run.lines.text, run.lines.step], [["end"], [run.steps.length - 1]]);
    return;
  }
  assert.fail("there was no picture");
});
