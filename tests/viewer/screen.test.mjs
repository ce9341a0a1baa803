// The painted frame beside the DOM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, assertAccessible, folder, launch, open, stepTo, texts } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

async function exported(t, script) {
  const path = folder(t, {
    "index.html": `<p id="note" style="margin: 0; background: red">Ready</p><script>${script}</script>`,
  });
  execFileSync(BINARY, ["view", "index.html", "--out", "run.html"], { cwd: path });
  return open(t, browser, pathToFileURL(join(path, "run.html")).href);
}

/** The colour behind the paragraph, in the picture that is shown. */
const colour = (page) =>
  page.locator("[data-panel=screen] img").evaluate(async (image) => {
    await image.decode();
    const context = new OffscreenCanvas(300, 20).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(200, 12, 1, 1).data.slice(0, 3).join();
  });

test("a frozen page looks frozen", async (t) => {
  const page = await exported(
    t,
    `setTimeout(() => {
      note.textContent = "Working";
      note.style.background = "lime";
      for (const end = Date.now() + 500; Date.now() < end; );
      console.log("still busy");
      note.style.background = "blue";
    }, 100);`,
  );
  assert.equal(await page.locator("[data-panel=screen] img").count(), 0);
  await stepTo(page, /still busy/);
  assert.match((await texts(page, "page", ".body"))[0], /Working/);
  assert.equal(await colour(page), "255,0,0");
  assert.deepEqual(await texts(page, "screen", ".note"), ["still as at 16.7 ms"]);
  await assertAccessible(page);

  await page.keyboard.press("End");
  assert.equal(await colour(page), "0,0,255");
  assert.match((await texts(page, "screen", ".note"))[0], /^painted at \d+ ms$/);
  await page.locator(".shot").click();
  assert.ok((await page.locator("dialog img").boundingBox()).width > 700);
});

test("frames beyond the limit are not passed off as the last that was kept", async (t) => {
  const page = await exported(
    t,
    `let n = 0;
    (function step() {
      note.textContent = ++n;
      if (n === 140) console.log("late");
      if (n < 150) requestAnimationFrame(step);
      else note.style.background = "blue";
    })();`,
  );
  await stepTo(page, /prints late/);
  assert.equal(await page.locator("[data-panel=screen] img").count(), 0);
  assert.match(await page.locator("[data-panel=screen] .body").getAttribute("data-hint"), /too many frames/);
  await page.keyboard.press("End");
  assert.equal(await colour(page), "0,0,255");
});
