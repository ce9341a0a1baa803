#!/usr/bin/env node
// Checks loopglass against a running Vite dev server (README.md beside this file).
//
//   dev-server.mjs APPS LOOPGLASS
//
// APPS is the folder that build.mjs has filled. Its React starter is copied and given the pages of a planted race.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const [apps, binary] = process.argv.slice(2).map((path) => resolve(path));
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const root = mkdtempSync(join(tmpdir(), "dev-server-"));
cpSync(join(apps, "starters/react"), root, { recursive: true });
cpSync(here("src/races/react-effect-fetch"), root, { recursive: true });
cpSync(here("starter.actions"), join(root, "starter.actions"));
for (const name of ["buggy", "fixed"]) {
  writeFileSync(join(root, `${name}.html`), `<main id="app"></main><script type="module" src="${name}.jsx"></script>`);
}

async function check(command, code, text) {
  const [error, stdout, stderr] = await new Promise((done) => {
    execFile(binary, command.split(" "), { cwd: root }, (...outcome) => done(outcome));
  });
  assert.equal(error?.code ?? 0, code, stdout + stderr);
  assert.ok(stdout.includes(text), stdout + stderr);
  console.log(`ok: ${command}`);
}

const { createServer } = await import(createRequire(join(root, "/")).resolve("vite"));
const server = await (await createServer({ root, server: { host: "127.0.0.1" } })).listen();
const [url] = server.resolvedUrls.local;
try {
  await check(`run ${url} --actions starter.actions --print text --record app.har`, 0, "Count is 1");
  await check(`why ${url} --actions starter.actions`, 0, "[vite] connected.");
  await check(`why ${url} --reruns 0`, 0, "network process → browser process → page");
  await check(`view ${url} --actions starter.actions --out view.out`, 0, "");
  assert.match(readFileSync(join(root, "view.out"), "utf8"), /"name":"App\.jsx"/);
  await check(`explore ${url}buggy.html --actions user.actions --runs 200 --first`, 1, "Ines works in Design");
  await check(`explore ${url}fixed.html --actions user.actions --runs 200`, 0, "runs");
  await server.close();
  await check(`run ${url} --actions starter.actions --print text --replay app.har`, 0, "Count is 1");
} finally {
  await server.close();
  rmSync(root, { recursive: true });
}
