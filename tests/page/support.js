// Makes pages with the binary that MUTJURY names, and opens them in Chromium from a `file:` address.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const CHECKOUT = process.env.MUTJURY_CHECKOUT;
const scratch = mkdtempSync(join(tmpdir(), "mutjury-page-"));
// CI's own variables would choose the base.
const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1" };
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export class Project {
  folder = mkdtempSync(join(scratch, "project-"));

  /** The example shop, on its branch or, with "base", before it. */
  static shop(...version) {
    const project = new Project();
    execFileSync(join(CHECKOUT, "examples/shop/make-repo"), [project.folder, ...version], { env });
    return project;
  }

  static withFiles(files) {
    const project = new Project().git("init", "--initial-branch=main").write({ ".gitignore": "*.json\nsecret.*", ...files });
    return project.commit().git("checkout", "-b", "feature");
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), typeof text === "string" ? text : JSON.stringify(text));
    }
    return this;
  }

  git(...words) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    execFileSync("git", [...identity, ...words], { cwd: this.folder, env, stdio: "pipe" });
    return this;
  }

  commit() {
    return this.git("add", "--all").git("commit", "--message=change");
  }

  /** Runs `mutjury report`, and returns the result and the address of the page. */
  report(...words) {
    const page = join(mkdtempSync(join(scratch, "page-")), "page.html");
    const all = ["report", "--format=json", `--out=html=${page}`, ...words];
    const run = spawnSync(process.env.MUTJURY, all, { cwd: this.folder, env, encoding: "utf8", maxBuffer: 1 << 28 });
    assert.ok(run.stdout, run.stderr);
    return { result: JSON.parse(run.stdout), address: pathToFileURL(page).href, file: page };
  }
}

/** Opens a page. The test fails if the page makes any request, logs anything or shows a dialog. */
export async function open(test, address, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith("data:") || request.url().split("#")[0] === address.split("#")[0];
    if (!isOwn) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  if (options.javaScriptEnabled !== false) await page.locator("html[data-ready]").waitFor();
  return page;
}

/** Returns the text of each visible element that the selector finds. */
export function texts(page, selector) {
  return page.locator(selector).filter({ visible: true }).allTextContents();
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]), []);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page is too wide");
}
