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
const OWNER = "--access k.owner.json";
const PAGES = ["/", "/searches/1", "/covers", "/counts", "/boards", "/boards/40x40", "/searches/abc", "/workers"];

/** Starts a coordinator on an empty database and a browser, and stops them when the test ends. */
async function setUp(t) {
  // The space shows whether the page's commands are quoted.
  const cwd = mkdtempSync(join(tmpdir(), "knights "));
  const knights = (line) => execFileSync(process.env.KNIGHTS, line.split(" "), { cwd, encoding: "utf8", stdio: "pipe" });
  const children = [];
  const keep = (child) => children.push({ child, ended: once(child, "exit") }) && child;
  const start = (line) => keep(spawn(process.env.KNIGHTS, line.split(" "), { cwd, stdio: "ignore" }));
  /** Runs a command that a page shows, in a shell in another folder. */
  const paste = (command) => keep(spawn("sh", ["-c", command.replace("knights", 'exec "$KNIGHTS"')], { cwd: tmpdir(), stdio: "ignore" }));
  t.after(async () => {
    children.forEach(({ child }) => child.kill("SIGKILL"));
    await Promise.all(children.map(({ ended }) => ended));
    rmSync(cwd, { recursive: true });
  });

  const coordinator = start("coordinator --db k.db --listen 127.0.0.1:0 --dashboard 127.0.0.1:0");
  while (!existsSync(join(cwd, "k.owner.json"))) await setTimeout(20, null, { signal: t.signal });
  const link = JSON.parse(readFileSync(join(cwd, "k.owner.json"))).dashboard;

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const context = await browser.newContext();
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  return { knights, start, paste, coordinator, link, context, page };
}

/** Asserts that nothing on the page is cut off at the side, in the page or in a box that scrolls. */
async function assertFits(page, path) {
  const outside = await page.evaluate(() =>
    [...document.querySelectorAll("header a, main a, td, dd, code, .badge")]
      .filter((part) => part.getBoundingClientRect().right > innerWidth)
      .map((part) => part.textContent),
  );
  assert.deepEqual(outside, [], `${path} at ${page.viewportSize().width} px`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
}

test("a search is watched as it runs, down to its drawn cover", { timeout: 5 * PATIENCE_MS }, async (t) => {
  const { knights, start, coordinator, link, context, page } = await setUp(t);
  const { origin } = new URL(link);
  knights(`cover 40 --detach ${OWNER}`);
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
  knights(`pause 1 ${OWNER}`);
  await page.locator(".badge.paused").waitFor();

  await page.getByRole("link", { name: "Covers", exact: true }).click();
  await page.getByRole("link", { name: "40×40" }).first().click();
  const picture = page.locator(".picture img");
  assert.ok(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "grid" }).click()]);
  assert.match(knights(`check ${await download.path()}`), /cover of 40x40/);

  await page.goto(`${home}/workers`);
  await page.getByRole("cell", { name: HOSTILE }).waitFor();
  assert.deepEqual(troubles, []);

  coordinator.kill("SIGTERM");
  await page.getByText("The coordinator does not answer").waitFor();
});

test("a new user follows the hints, and several workers share two searches", { timeout: 5 * PATIENCE_MS }, async (t) => {
  const { knights, start, paste, link, page } = await setUp(t);
  await page.goto(link);
  const home = page.url().slice(0, -1);
  const [search, worker] = await page.locator("code.command").allTextContents();
  paste(search);
  await page.getByRole("link", { name: "#1 · 30×30" }).waitFor();
  await page.getByText("No worker is on this search").waitFor();
  paste(`${worker} --threads 1`);
  await page.locator("svg.plot circle").first().waitFor();
  knights(`cancel 1 ${OWNER}`);

  for (const name of ["second", "a-third-worker-with-a-long-name.cluster.example.org"]) {
    start(`worker --access k.worker.json --threads 1 --name ${name}`);
  }
  knights(`cover 40..41 --method local --detach --time 30m ${OWNER}`);
  const facts = (name) => page.locator(`dt:text-is('${name}') + dd`).allTextContents();
  const until = async (holds) => {
    while (!(await holds())) await setTimeout(100, null, { signal: t.signal });
  };
  await until(async () => (await facts("share of threads")).join() === "1.5,1.5");
  await until(async () => (await facts("rate")).every((rate) => rate.endsWith("units/s")));
  // The searches take turns on three threads. Their figures stay, and the countdown moves.
  const countdown = new Set();
  await until(async () => {
    assert.deepEqual(await facts("share of threads"), ["1.5", "1.5"]);
    for (const rate of await facts("rate")) assert.match(rate, /units\/s$/);
    const [left] = await facts("time left");
    assert.match(left, /^about \d+ min \d+ s$/);
    return countdown.add(left).size > 3;
  });

  for (const width of [320, 390, 844, 1280]) {
    await page.setViewportSize({ width, height: 700 });
    for (const path of PAGES) {
      await page.goto(home + path);
      await assertFits(page, path);
    }
  }
  assert.equal(await page.locator("tbody tr").count(), 3);

  knights(`resume 2 --time 1s ${OWNER}`);
  await page.goto(`${home}/searches/2`);
  await page.getByText("paused because its time is up").waitFor();
});

test("a gallery keeps its place", { timeout: 5 * PATIENCE_MS }, async (t) => {
  const { knights, link, page } = await setUp(t);
  knights("cover 6 --method exact --all --threads 1 --db k.db");
  await page.setViewportSize({ width: 390, height: 700 });
  await page.goto(link.replace("/?", "/boards/6x6?knights=8&"));
  const pictures = page.locator(".gallery a");
  const isInView = (picture) => picture.evaluate((it) => it.getBoundingClientRect().bottom > 0 && it.getBoundingClientRect().top < innerHeight);
  const first = await pictures.first().getAttribute("id");

  await page.getByRole("link", { name: "Next" }).last().click();
  await page.getByText("Page 2 of 2").first().waitFor();
  assert.notEqual(await pictures.first().getAttribute("id"), first);
  assert.ok(await isInView(pictures.first()));
  for (const goBack of [() => page.goBack(), () => page.getByRole("link", { name: "← The covers" }).click()]) {
    await pictures.last().click();
    await page.getByRole("heading", { name: "A cover of 6×6 by 8 knights" }).waitFor();
    await goBack();
    await page.getByText("Page 2 of 2").first().waitFor();
    await page.waitForLoadState();
    assert.ok(await isInView(pictures.last()));
  }
  await page.getByRole("link", { name: "Previous" }).last().click();
  await page.getByText("Page 1 of 2").first().waitFor();
  assert.equal(await pictures.first().getAttribute("id"), first);
});
