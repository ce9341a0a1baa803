// Runs a workload in headless Chromium, through Playwright. An app gets Playwright's fake clock, so nothing waits.
import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { play } from "./actions.js";
import { isApp, path, workload } from "./workload.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
const page = await browser.newPage();
page.on("console", (message) => message.type() === "log" && console.log(message.text()));

if (isApp) {
  await page.route("**", (route) =>
    route.fulfill({ path: join(dirname(path), new URL(route.request().url()).pathname) }),
  );
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto(`http://localhost/${basename(path)}`);
  await play(path, {
    wait: (ms) => page.clock.runFor(ms),
    click: (selector) => page.click(selector),
    press: (_, key) => page.keyboard.press(key),
  });
} else {
  await Promise.all([page.waitForEvent("console", { timeout: 0 }), page.addScriptTag({ content: workload })]);
}
await browser.close();
