// The dashboard in headless Chromium, during a real search. `run`, beside this file, starts it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

const PATIENCE_MS = 120_000;
const HOSTILE = "<script>alert(1)</script>";
const PAGES = ["/", "/searches/1", "/covers", "/counts", "/boards", "/boards/40x40", "/workers"];

test("a search is watched as it runs, down to its drawn cover", { timeout: 5 * PATIENCE_MS }, async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "knights-"));
  const knights = (line) => execFileSync(process.env.KNIGHTS, line.split(" "), { cwd, encoding: "utf8", stdio: "pipe" });
  const children = [];
  const start = (line) => {
    const child = spawn(process.env.KNIGHTS, line.split(" "), { cwd, stdio: "ignore" });
    children.push({ child, ended: once(child, "exit") });
    return child;
  };
  t.after(async () => {
    children.forEach(({ child }) => child.kill("SIGKILL"));
    await Promise.all(children.map(({ ended }) => ended));
    rmSync(cwd, { recursive: true });
  });

  const coordinator = start("coordinator --db k.db --listen 127.0.0.1:0 --dashboard 127.0.0.1:0");
  while (!existsSync(join(cwd, "k.owner.json"))) await setTimeout(20, null, { signal: t.signal });
  const link = JSON.parse(readFileSync(join(cwd, "k.owner.json"))).dashboard;
  const { origin } = new URL(link);
  knights("cover 40 --detach --access k.owner.json");

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const context = await browser.newContext();
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  assert.equal((await page.goto(origin)).status(), 401);

  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && troubles.push(message.text()));
  page.on("dialog", (dialog) => troubles.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(`${origin}/`) || troubles.push(request.url()));
  await page.goto(link);
  const home = page.url().slice(0, -1);
  assert.match(page.url().slice(origin.length), /^\/[0-9a-f]{32}\/$/, "the token leaves the address bar");
  assert.equal(await page.evaluate(() => document.cookie), "", "scripts cannot read the token");

  // Another server on this host is sent neither the cookie nor the secret path.
  const other = createServer((request, reply) => reply.end(JSON.stringify(request.headers))).listen(0, "127.0.0.1");
  t.after(() => other.close().closeAllConnections());
  await once(other, "listening");
  const [visit] = await Promise.all([
    context.waitForEvent("page"),
    page.evaluate((url) => void open(url), `http://127.0.0.1:${other.address().port}/`),
  ]);
  const headers = JSON.parse(await visit.locator("pre").textContent());
  assert.deepEqual([headers.cookie, headers.referer], [undefined, undefined]);
  await visit.close();

  // The figure rises twice, and the mark shows that the page was never reloaded.
  const shards = page.locator("dt:text-is('shards done') + dd");
  await page.evaluate(() => (window.mark = true));
  assert.equal(await shards.textContent(), "0");
  start(`worker --access k.worker.json --threads 1 --name ${HOSTILE}`);
  const figure = async () => Number((await shards.textContent()).replaceAll(",", ""));
  for (let rises = 0, seen = 0; rises < 2; rises++, seen = await figure()) {
    while ((await figure()) <= seen) await setTimeout(100, null, { signal: t.signal });
  }
  await page.locator("svg.plot circle").first().waitFor();
  assert.ok(await page.evaluate(() => window.mark));
  knights("pause 1 --access k.owner.json");
  await page.locator(".badge.paused").waitFor();

  await page.getByRole("link", { name: "Covers", exact: true }).click();
  await page.getByRole("link", { name: "40×40" }).first().click();
  const picture = page.locator(".picture img");
  assert.ok(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "grid" }).click()]);
  assert.match(knights(`check ${await download.path()}`), /cover of 40x40/);

  await page.setViewportSize({ width: 360, height: 700 });
  for (const path of PAGES) {
    await page.goto(home + path);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${path} fits a phone`);
  }
  await page.getByRole("cell", { name: HOSTILE }).waitFor();
  assert.deepEqual(troubles, []);

  coordinator.kill("SIGTERM");
  await page.getByText("The coordinator does not answer").waitFor();
});
