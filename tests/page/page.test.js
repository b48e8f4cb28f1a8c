// The HTML page in a real browser. `.ci/page` runs these tests.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { CHECKOUT, Project, assertAccessible, open, texts } from "./support.js";

const earlier = Project.shop("base");
earlier.write({ "main.json": earlier.report().result });
const shop = Project.shop().report("--base=main", `--compare=${earlier.folder}/main.json`);
const INVOICE = "billing/src/billing/invoice.py";
const ID = "0e1dabf9314d";

const fileNames = (page) => texts(page, "tbody th");
const selectedId = (page) => page.locator(".mutant.selected").getAttribute("data-id");
const shownIds = (page, section) =>
  page.locator(`${section} .mutant`).filter({ visible: true }).evaluateAll((all) => all.map((it) => it.dataset.id));
const idsOf = (survivors) => survivors.map(({ id }) => id);
const isOpen = (page, name) => page.locator("#file:not([hidden]) h1", { hasText: name }).waitFor();

/** A project with one report of these mutants, which are all in `a.ts` unless they name a `path`. */
function withMutants(files, mutants, ...options) {
  const project = Project.withFiles({ "package.json": "{}" }).write(files);
  const byPath = Map.groupBy(mutants, ({ path }) => (path === undefined ? "a.ts" : path));
  const entries = [...byPath].map(([path, all]) => {
    const inFile = all.map((mutant) => ({ ...mutant, path: undefined }));
    return { path, engine: "stryker", source: files[path], mutants: inFile };
  });
  return project.write({ "report.json": { mutjury_common: 1, files: entries } }).report("report.json", ...options);
}

test("the first screen has the verdict, and each new survivor under its line, also without script", async (t) => {
  assert.ok(statSync(shop.file).size < 400_000);
  const page = await open(t, shop.address, { javaScriptEnabled: false });
  assert.deepEqual(await texts(page, "h1"), ["Fail 38 of 76 mutants on your lines survived"]);
  assert.match((await texts(page, ".messages"))[0], /below-threshold/);
  assert.deepEqual(await texts(page, "nav, #search, .copy"), []);
  const survivors = shop.result.survivors.filter((survivor) => survivor.new);
  assert.equal(survivors.length, 38);
  for (const { id, file, line, hint } of survivors) {
    const inFile = page.locator("details.file", { has: page.getByRole("heading", { name: file }) });
    const mutant = inFile.locator(`[data-line="${line}"] + .mutants > [data-id="${id}"]`);
    assert.equal(await mutant.locator(".hint").filter({ visible: true }).textContent(), hint);
  }
  await page.locator(`[data-id="${ID}"] summary`).click();
  assert.match((await texts(page, ".small-diff"))[0], /^- if days_since_issue <= .*\+ if days_since_issue < /);
  assert.ok((await texts(page, ".row.removed")).length > 0);
});

test("a survivor is found from the list of files, and has its tests and its commands", async (t) => {
  const page = await open(t, shop.address, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("link", { name: "Files" }).click();
  assert.equal((await fileNames(page))[0], INVOICE);
  assert.deepEqual(await texts(page, "tfoot td"), ["71.4%", "54", "12", "135", "189"]);
  await page.getByRole("link", { name: INVOICE }).first().click();
  await isOpen(page, INVOICE);
  assert.deepEqual(await shownIds(page, "#file"), idsOf(shop.result.survivors.filter(({ file }) => file === INVOICE)));
  assert.ok((await texts(page, "#file .keyword")).includes("def"));

  const mutant = page.locator(`#file [data-id="${ID}"]`);
  await mutant.locator("summary").click();
  assert.match(await mutant.locator("dl").innerText(), /Reached by\s+tests\/test_invoice\.py::/);
  await mutant.getByRole("button", { name: "Copy" }).first().click();
  await mutant.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `mutjury retry ${ID}`);
  assert.equal((await texts(page, ".command code"))[1], `mutjury accept ${ID} --reason TEXT`);
});

test("a line's marks show its killed mutants with their killers", async (t) => {
  const page = await open(t, `${shop.address}#file=web/src/cart.ts`);
  const marks = page.locator('#file [data-line="8"] .marks');
  const onLine = '#file [data-line="8"] + .mutants';
  assert.equal((await marks.textContent()).trim(), "1 survived 4 killed");
  await marks.click();
  assert.equal((await shownIds(page, onLine)).length, 5);
  await page.locator(`${onLine} [data-status=killed] summary`).first().click();
  assert.match((await texts(page, `${onLine} dl`))[0], /Killed by.* in web\/test\/cart\.test\.ts/);
  await marks.click();
  assert.equal((await shownIds(page, onLine)).length, 1);
  await page.getByLabel("Mutator").selectOption("ArrowFunction");
  assert.equal((await shownIds(page, "#file")).length, 4);
});

test("files are sorted, searched and filtered, and the filters follow into a file", async (t) => {
  const page = await open(t, `${shop.address}#view=files`);
  await page.getByRole("button", { name: "Score" }).click();
  assert.equal((await fileNames(page))[0], "pricing/crates/quote/src/coupon.rs");
  await page.getByRole("button", { name: "Score" }).click();
  assert.equal((await fileNames(page))[0], "pricing/crates/quote/src/lib.rs");
  await page.getByRole("searchbox").fill("index.ts");
  assert.deepEqual(await fileNames(page), ["web/src/index.ts"]);
  await page.getByRole("searchbox").fill("/SRC coupon");
  assert.deepEqual(await fileNames(page), ["web/src/coupon.ts", "pricing/crates/quote/src/coupon.rs"]);
  await page.getByRole("searchbox").fill("nothing");
  assert.equal((await texts(page, "#no-files")).length, 1);
  await page.getByRole("searchbox").fill("");

  let survivors = shop.result.survivors;
  for (const [label, option, isWanted] of [
    ["Engine", "stryker", ({ engine }) => engine === "stryker"],
    ["Age", "New survivors", (survivor) => survivor.new],
    ["Status", "Not covered", ({ status }) => status === "no_coverage"],
    ["Mutator", "ConditionalExpression", ({ mutator }) => mutator === "ConditionalExpression"],
  ]) {
    await page.getByLabel(label).selectOption({ label: option });
    assert.ok(survivors.some((survivor) => !isWanted(survivor)), label);
    survivors = survivors.filter(isWanted);
    assert.equal((await texts(page, "tfoot td"))[1], String(survivors.length), label);
  }
  await page.getByRole("link", { name: "web/src/coupon.ts" }).click();
  await isOpen(page, "web/src/coupon.ts");
  assert.deepEqual(await shownIds(page, "#file"), idsOf(survivors));
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal((await shownIds(page, "#file")).length, 9);
});

test("the tree has the totals of packages and folders", async (t) => {
  const page = await open(t, `${shop.address}#view=tree`);
  for (const { name, counts } of shop.result.packages) {
    const row = page.getByRole("row").filter({ has: page.getByRole("button", { name: `${name} package` }) });
    assert.equal(await row.getByRole("cell").nth(1).textContent(), String(counts.survived + counts.no_coverage));
  }
  assert.ok((await fileNames(page)).includes("cart.ts"));
  await page.getByRole("button", { name: "web/src/" }).press("Enter");
  assert.ok(!(await fileNames(page)).includes("cart.ts"));
  await page.keyboard.press("Enter");
  assert.ok((await fileNames(page)).includes("cart.ts"));
});

test("keys go through the survivors of the change, and through those of all files", async (t) => {
  const page = await open(t, shop.address);
  const ids = await shownIds(page, "#start");
  for (const key of "jjjk") await page.keyboard.press(key);
  assert.equal(await selectedId(page), ids[1]);
  assert.equal((await texts(page, ".small-diff")).length, 1);

  await page.locator(`#start [data-id="${ids[20]}"]`).evaluate((mutant) => mutant.scrollIntoView({ block: "center" }));
  await page.keyboard.press("j");
  assert.ok(Math.abs(ids.indexOf(await selectedId(page)) - 20) < 8);

  await page.keyboard.press("f");
  const visited = new Set();
  for (let count = 0; count < 54; count++) {
    await page.keyboard.press("j");
    const selected = page.locator(`#file .selected${[...visited].map((id) => `:not([data-id="${id}"])`).join("")}`);
    visited.add(await selected.getAttribute("data-id"));
    const { y } = await selected.boundingBox();
    assert.ok(y > 0 && y < page.viewportSize().height);
  }
  assert.deepEqual(visited, new Set(idsOf(shop.result.survivors)));

  await page.keyboard.press("?");
  assert.match(await page.getByRole("dialog").innerText(), /next or the previous survivor/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.keyboard.type(ID.slice(0, 6));
  assert.deepEqual(await fileNames(page), [INVOICE]);
  await page.keyboard.press("Enter");
  await isOpen(page, INVOICE);
  assert.equal(await selectedId(page), ID);
  await page.getByRole("searchbox").fill("web/src/cart.ts:25:3");
  await page.keyboard.press("Enter");
  await page.locator('#file [data-line="25"].selected').waitFor();
});

test("Back and a reload return to the same height", async (t) => {
  const page = await open(t, shop.address);
  await page.keyboard.press("j");
  await page.evaluate(() => scrollTo(0, 2000));
  await page.waitForFunction(() => history.state?.scroll === 2000);
  await page.keyboard.press("f");
  await page.goBack();
  await page.waitForFunction(() => scrollY === 2000);
  await page.reload();
  await page.waitForFunction(() => scrollY === 2000);
});

test("every place has an address, and Back returns to the last", async (t) => {
  const page = await open(t, `${shop.address}#view=files&engine=mutmut`);
  await page.getByRole("link", { name: INVOICE }).click();
  await page.locator(`#file [data-id="${ID}"] summary`).click();
  assert.equal(new URL(page.url()).hash, `#file=${INVOICE}&engine=mutmut&mutant=${ID}`);
  await page.reload();
  assert.equal(await selectedId(page), ID);
  await page.goBack();
  await page.locator("#files:not([hidden])").waitFor();
  assert.equal((await fileNames(page)).length, 3);
  await page.goForward();
  await isOpen(page, INVOICE);

  const inChange = new Set(await page.locator("#start .mutant").evaluateAll((all) => all.map((it) => it.dataset.id)));
  const elsewhere = shop.result.survivors.find(({ id }) => !inChange.has(id));
  await page.goto(`${shop.address}#mutant=${elsewhere.id}`);
  await isOpen(page, elsewhere.file);
  for (const hash of ["file=gone.ts", 'mutant="]%', "mutant=ffffffffffff", `file=${INVOICE}&mutant=ffff`]) {
    await page.goto(`${shop.address}#view=tree`);
    await page.goto(`${shop.address}#${hash}`);
    await page.getByRole("heading", { name: "does not have" }).waitFor();
  }
});

test("text from files and reports stays text", async (t) => {
  const hostile = `"'><img src=x onerror=alert(1)></script></template><script>alert(2)</script>&amp;`;
  const path = `<b>&file=a #%41+/"'.ts`;
  const source = `const a = 1; // ${hostile}\u202e\nconst b = \`${hostile}\`;\n`;
  const about = { mutator: hostile, description: hostile, symbol: hostile, killed_by: hostile };
  const { address } = withMutants({ [path]: source }, [
    { path, status: "survived", line: 1, original: "1", replacement: hostile, covering_tests: [hostile], ...about },
    { path, status: "killed", line: 2, ...about, mutator: "other" },
  ], "--base=main");
  const page = await open(t, address);
  await page.keyboard.press("f");
  await page.getByLabel("Mutator").selectOption({ label: hostile });
  await page.getByRole("link", { name: path }).click();
  await isOpen(page, path);
  await page.keyboard.press("j");
  await page.getByRole("link", { name: await selectedId(page) }).click();
  await page.reload();
  await isOpen(page, path);
  assert.deepEqual(await texts(page, ".row > code"), source.replace("\u202e", "\\u{202e}").trim().split("\n"));
  assert.ok((await texts(page, "#file dd")).includes(hostile));
  assert.equal(await page.locator("img, main script").count(), 0);
});

test("the content security policy stops what an escape would have missed", async (t) => {
  const { address, file } = Project.shop().report();
  assert.match(readFileSync(file, "utf8"), /content="default-src 'none'; /);
  const page = await (await open(t, address)).context().newPage();
  await page.goto(address);
  const blocked = await page.evaluate(() => {
    const directives = [];
    return new Promise((resolve) => {
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.push(effectiveDirective) === 2) resolve(directives.sort());
      });
      document.body.insertAdjacentHTML("beforeend", '<img src="other.png" onerror="document.title = 1">');
    });
  });
  assert.deepEqual(blocked, ["img-src", "script-src-attr"]);
});

test("an indeterminate page has no score and nothing green", async (t) => {
  const mutants = [{ status: "killed", line: 1 }];
  const isGreen = (page) =>
    page.evaluate(() =>
      [...document.querySelectorAll("body *")].filter((it) => it.checkVisibility()).some((it) =>
        ["color", "backgroundColor"].some((property) => {
          const [red, green, blue] = getComputedStyle(it)[property].match(/[\d.]+/g).map(Number);
          return green > red + 8 && green > blue + 8;
        }),
      ),
    );
  const files = { "a.ts": "export const a = (b) => b + 1;\n" };
  assert.ok(await isGreen(await open(t, withMutants(files, mutants, "--base=main").address)));

  const page = await open(t, withMutants(files, mutants, "lost.json", "--base=main").address);
  assert.match(await page.title(), /^Indeterminate/);
  assert.match((await texts(page, ".summary"))[0], /This is not a pass.*lost\.json/s);
  for (const key of "cft") {
    await page.keyboard.press(key);
    assert.ok(!(await isGreen(page)));
    assert.doesNotMatch(await page.locator("body").innerText(), /%/);
  }
});

test("mutants without a file, a line or a source are shown, and an ignored file is not", async (t) => {
  const { address } = withMutants({ "a.ts": "f();\n", "secret.ts": 'if (a > 1 && b === "the secret") f();' }, [
    { path: null, status: "survived", description: "in no file" },
    { status: "survived", description: "on no line" },
    { path: "gone.ts", status: "survived", line: 3, original: "a < b", replacement: "a <= b" },
    { path: "secret.ts", status: "survived", line: 1, original: ">", replacement: ">=" },
  ]);
  const page = await open(t, address);
  const edits = await texts(page, ".edit");
  assert.deepEqual(edits, ["in no file", "on no line", "line 3: a <→<= b", "line 1: >→>="]);
  await page.goto(`${address}#file=secret.ts`);
  await isOpen(page, "secret.ts");
  assert.doesNotMatch(await page.locator("body").textContent(), /the secret/);

  const log = Project.withFiles({}).report(`${CHECKOUT}/tests/cases/cargo-mutants/mixed/console.log`);
  const counted = await open(t, `${log.address}#view=files`);
  const total = Object.values(log.result.counts).reduce((sum, count) => sum + count);
  assert.equal((await texts(counted, "tfoot td")).at(-1), String(total));
});

test("a long list has more rows on request, and a long file scrolls to a mutant", async (t) => {
  const paths = Array.from({ length: 250 }, (_, index) => `src/${index}.ts`);
  const files = { ...Object.fromEntries(paths.map((path) => [path, "f();\n"])), "a.ts": "f();\n".repeat(2000) };
  const inLongFile = Array.from({ length: 2000 }, (_, index) => ({ status: "survived", line: index + 1 }));
  const { address, result } = withMutants(files, [...inLongFile, ...paths.map((path) => ({ path, status: "killed" }))]);
  const page = await open(t, `${address}#view=files`);
  assert.equal((await fileNames(page)).length, 200);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal((await fileNames(page)).length, 251);
  await page.goto(`${address}#mutant=${result.survivors[1500].id}`);
  await isOpen(page, "a.ts");
  await page.waitForTimeout(200);
  const { y } = await page.locator(".selected").boundingBox();
  assert.ok(y > 0 && y < page.viewportSize().height, String(y));
});

const recorded = Project.withFiles({ "package.json": "{}" });
for (const status of ["survived", "killed"]) {
  const source = `export const ${status} = (a) => a + 1;\n`;
  const report = { mutjury_common: 1, files: [{ path: "a.ts", engine: "stryker", source, mutants: [{ status, line: 1 }] }] };
  recorded.write({ "a.ts": source, "report.json": report }).commit().report("report.json", "--record");
}
const withHistory = recorded.report("report.json");

test("the trend is shown where there is history", async (t) => {
  assert.deepEqual(await texts(await open(t, shop.address), "nav a"), ["Change", "Files", "Tree"]);
  const page = await open(t, withHistory.address);
  await page.getByRole("link", { name: "Trend" }).click();
  const chart = page.getByRole("img", { name: "The score went from 0% to 100%" });
  assert.equal(await chart.evaluate((image) => image.decode().then(() => image.naturalWidth)), 800);
});

const indeterminate = Project.shop().report("--base=main", "web", "lost.json");
for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 360], ["dark", 360]]) {
  test(`axe finds no fault in the ${colorScheme} theme at ${width} pixels`, async (t) => {
    for (const [address, keys] of [
      [shop.address, "j"],
      [`${shop.address}#view=tree`, ""],
      [`${shop.address}#view=files`, "?"],
      [`${shop.address}#file=web/src/cart.ts&line=8`, "j"],
      [`${withHistory.address}#view=trend`, ""],
      [indeterminate.address, ""],
    ]) {
      const page = await open(t, address, { colorScheme, viewport: { width, height: 800 } });
      for (const key of keys) await page.keyboard.press(key);
      await assertAccessible(page);
    }
  });
}
