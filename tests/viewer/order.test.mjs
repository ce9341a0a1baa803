// For every order case: tracing calls changes nothing, the console ends as `run`'s does, and going back is exact.
// ONLY=workers/ keeps to the cases whose path has that text.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, ROOT, launch, open, outputOf, serve } from "./support.mjs";

const CASES = join(ROOT, "tests/order/cases");
/** A longer run is compared at this many steps, spread evenly. */
const MOST_STEPS = Number(process.env.MOST_STEPS ?? 2000);

async function pictureOf(args) {
  let count = 0;
  for await (const line of outputOf(["view", "--for-server", ...args])) if (++count === 2) return line;
  assert.fail("there was no picture");
}

/** Runs in the page. */
function walk([json, mostSteps]) {
  const { app } = window;
  app.setTarget(JSON.parse(json), 0);
  const { player, stages } = app;
  const state = (step) => {
    player.seek(step);
    const parts = app.main.querySelectorAll(
      ".narration, .queues, .current, :is([data-panel=console], [data-panel=page]) .body",
    );
    return [...parts].map((part) => part.outerHTML).join();
  };
  const stride = Math.ceil((player.last + 1) / mostSteps);
  const steps = Array.from({ length: Math.floor(player.last / stride) + 1 }, (_, index) => index * stride);
  const forward = steps.map(state);
  const differing = steps.findLast((step, index) => state(step) !== forward[index]);
  // Whatever starts must have been drawn at the front of its queue.
  const { reader } = stages[0];
  const { items, bars, steps: all } = reader.run;
  const started = [
    ...bars.item,
    ...items.gone.keys().filter((item) => items.queue[item] < 0 && items.queued[item] >= 0),
  ];
  const jumper = started.slice(0, mostSteps).find((item) => {
    if (items.gone[item] < 0 || reader.kind(item) === "frame") return false;
    const { tasks, microtasks } = reader.threadsAt(items.gone[item] - 1)[items.thread[item]];
    const sharesLane = (other) => ["queue", "priority"].every((column) => items[column][other] === items[column][item]);
    const willRun = (other) => items.queue[other] < 0 || bars.item.includes(other);
    return [...tasks, ...microtasks].find((other) => sharesLane(other) && willRun(other)) !== item;
  });
  const jump = jumper === undefined ? undefined : reader.run.texts[all.text[items.gone[jumper]]];
  stages[0].console.most = Infinity;
  player.seek(Infinity);
  const lines = [...app.main.querySelectorAll(".line .text")].map((line) => line.textContent);
  const painted = reader.run.screen.paints.time.at(-1) ?? 0;
  return { differing, jump, lines, last: player.last, end: all.time[player.last], painted };
}

test("order cases", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await open(t, browser, await serve(t), { bypassCSP: true });
  // It is not laid out, which would take most of the time.
  await page.evaluate(async () => {
    window.app = new (await import("viewer/app.js")).App();
    document.body.hidden = true;
  });
  const names = readdirSync(CASES, { recursive: true }).filter(
    (name) => name.endsWith(".expected") && name.includes(process.env.ONLY ?? ""),
  );
  assert.ok(names.length > 0);
  for (const name of names.sort()) {
    await t.test(name, async () => {
      const [script, html, actions] = ["js", "html", "actions"].map((to) => join(CASES, name.replace(/\w+$/, to)));
      const args = [existsSync(html) ? html : script, "--seed", "1", "--date", "2027-01-01"];
      if (existsSync(actions)) args.push("--actions", actions);
      const run = JSON.parse(spawnSync(BINARY, ["run", "--json", ...args], { maxBuffer: 1 << 28 }).stdout);
      const picture = await pictureOf(args);
      const { differing, jump, lines, last, end, painted } = await page.evaluate(walk, [picture, MOST_STEPS]);
      assert.deepEqual(
        lines,
        run.lines.map(({ text }) => text),
      );
      assert.equal(differing, undefined, "this step looks different on the way back");
      assert.equal(jump, undefined);
      // The clock counts work, so the same end means the same work. A cut trace ends early.
      // The view goes on to the frame that shows the last change.
      const expected = Math.max(run.page_time_ms, painted / 1000);
      assert.ok(painted / 1000 < run.page_time_ms + 17);
      if (last < 1e6) assert.ok(Math.abs(end / 1000 - expected) < 0.002, `${end} ${expected}`);
    });
  }
  await page.close();
});
