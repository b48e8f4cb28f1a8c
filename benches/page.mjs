// node page.mjs ADDRESS SELECTOR: opens a page in a new browser, and prints the milliseconds until an element that
// the selector finds has been drawn. CHROMIUM may name the browser's program.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const [address, selector] = process.argv.slice(2);
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();

// The page watches itself, because Playwright's own waiting polls too seldom and slows a large page down.
await page.addInitScript((selector) => {
  const roots = [document];
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    roots.push(attachShadow.call(this, options));
    return roots.at(-1);
  };
  window.drawn = new Promise((resolve) => {
    const look = () => {
      const isShown = roots.some((root) => root.querySelector(selector)?.checkVisibility());
      // A timer that is set in an animation frame runs after that frame has been drawn.
      if (isShown) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}, selector);
await page.goto(address, { waitUntil: "commit" });
console.log(await page.evaluate(() => window.drawn));
await browser.close();
