// Asks the server for runs. Only the latest answer counts.

/** @import { App } from "./app.js" */
/** @import { Draft, Picture } from "./types.js" */

const PAGE = crypto.getRandomValues(new Uint32Array(2)).join("-");
const WATCH_MS = 300;
const STOPPED = "loopglass has stopped. Start it again, and open the address that it prints.";
let latest = 0;

/**
 * @param {string} route
 * @param {Draft} [draft]
 */
async function ask(route, draft) {
  try {
    return await (await fetch(`${route}?${PAGE}&${latest}`, { method: "POST", body: JSON.stringify(draft) })).json();
  } catch {
    return { error: STOPPED };
  }
}

/**
 * Settles once the picture is shown. The verdicts take more runs, and follow.
 * @param {App} app
 * @param {Draft | undefined} draft
 * @param {(picture: Picture) => void} show
 */
export async function run(app, draft, show) {
  const mine = ++latest;
  app.status.textContent = "Running…";
  app.main.ariaBusy = "true";
  // One paste can be many input events.
  await new Promise((resolve) => setTimeout(resolve));
  if (mine !== latest) return;
  const answer = await ask("run", draft);
  if (mine !== latest) return;
  app.status.textContent = "";
  app.main.ariaBusy = "false";
  if (answer.error) return app.setFailure(answer.error);
  show(answer);
  void ask("verdicts").then((verdicts) => mine === latest && !verdicts.error && app.setVerdicts(verdicts));
}

/**
 * Shows the target, and again whenever its files change.
 * @param {App} app
 */
export async function watch(app) {
  const { player } = app;
  const show = (/** @type {Picture} */ picture) =>
    app.setTarget(
      picture,
      player.step > 0 && player.step === player.last ? Infinity : (picture.parting ?? player.step),
    );
  for (let changed = true; typeof changed === "boolean"; changed = await ask("changed")) {
    if (changed) await run(app, undefined, show);
    await new Promise((resolve) => setTimeout(resolve, WATCH_MS));
  }
  app.setFailure(STOPPED);
}
