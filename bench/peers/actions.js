// What the drivers need to play an app's actions without waiting for them.
import { readFileSync } from "node:fs";

const KEY_MS = 50;

/**
 * @typedef {object} User
 * @property {(ms: number) => Promise<unknown>} wait Advances the page's fake clock.
 * @property {(selector: string) => unknown} click
 * @property {(selector: string, key: string) => unknown} press Types one character.
 */

/**
 * Performs the `.actions` file beside a page, and then lets the page settle.
 * @param {string} page
 * @param {User} user
 */
export async function play(page, user) {
  for (const line of readFileSync(page.replace(/html$/, "actions"), "utf8").trim().split("\n")) {
    const [verb, first, text] = line.split(" ");
    if (verb === "wait") await user.wait(Number(first));
    else if (verb === "click") await user.click(first);
    else if (verb !== "type") throw new Error(`unknown action: ${line}`);
    for (const key of JSON.parse(text ?? '""')) {
      await user.press(first, key);
      await user.wait(KEY_MS);
    }
  }
  await user.wait(KEY_MS);
}
