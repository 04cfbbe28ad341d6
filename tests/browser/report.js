// Uses an HTML report as a reviewer would. tests/command/reports_test.cpp makes the reports and runs this.
// Usage: node report.js BROWSER FOLDER
"use strict";

const assert = require("node:assert/strict");
const { join } = require("node:path");
const { Browser } = require("./chromium.js");

const [program, folder] = process.argv.slice(2);
const MARKUP = "<img src=x onerror=alert(1)>\"'&amp;";

async function useIndex(browser) {
  const names = () => browser.texts("#files td:first-child");
  await browser.open(join(folder, "my report#1.html"));
  assert.deepEqual(await names(), ["src/", "net/", "socket.c", "a.c", `${MARKUP}.c`]);
  await browser.click("#files td button");
  assert.deepEqual(await names(), ["src/", `${MARKUP}.c`]);
  await browser.type("\r");  // The folder kept the focus.
  await browser.click("#flat");
  await browser.click("#sort-Missed");
  assert.deepEqual(await names(), ["src/a.c", `${MARKUP}.c`, "src/net/socket.c"]);
  await browser.click("#sort-Missed");
  assert.equal((await names())[0], "src/net/socket.c");
  await browser.type("/SRC/a");
  assert.deepEqual(await names(), ["src/a.c"]);
  await browser.navigate(() => browser.click("#files a"));
  await useSource(browser);
  await browser.navigate(() => browser.evaluate(() => history.back()));
  assert.deepEqual(await names(), ["src/a.c"]);
}

async function useSource(browser) {
  assert.equal((await browser.texts("#L1 > :last-child"))[0], `/* </script>${MARKUP} */ int x;`);
  const visited = [];
  for (const key of "nnnpb") {
    await browser.type(key);
    visited.push(await browser.evaluate(() => {
      const { top, bottom } = document.activeElement.getBoundingClientRect();
      return top > 0 && bottom < innerHeight ? location.hash : "out of sight";
    }));
  }
  assert.deepEqual(visited, ["#L3", "#L150", "#L3", "#L150", "#L2"]);
  await browser.click("#L2 button");
  assert.deepEqual(await browser.texts(".decisions"), ["Branch 1: 1 time\nBranch 2: not taken"]);
  await browser.click("#L5 th");
  assert.equal(await browser.evaluate(() => location.hash), "#L5");
  assert.deepEqual(await browser.texts("#functions td:last-child"), ["f(int)\n"]);
}

async function useChanges(browser) {
  await browser.navigate(() => browser.click("nav a:last-child"));
  await browser.type("nn");
  assert.deepEqual(await browser.texts("tr:focus > th, tr:focus .tag"), ["150", "lost"]);
  await browser.navigate(() => browser.click("tr:focus a"));
  assert.deepEqual(await browser.texts(":target > th"), ["150"]);
  const paper = () => browser.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await browser.prefer("dark");
  assert.notEqual(await paper(), light);
  await browser.navigate(() => browser.click("nav a"));
}

async function useLargeIndex(browser) {
  await browser.open(join(folder, "large", "index.html"));
  await browser.click("#flat");
  assert.equal((await browser.texts("#files a")).length, 400);
  await browser.click("#more");
  assert.equal((await browser.texts("#files a")).length, 450);
  await browser.type("/f449");
  await browser.navigate(() => browser.type("\r"));
  assert.match((await browser.texts(".notice"))[0], /not found/);
}

async function main() {
  const browser = await Browser.start(program, join(folder, "profile"));
  const watchdog = setTimeout(() => browser.close().then(() => assert.fail("the browser test timed out")), 180_000);
  try {
    await browser.prefer("light");
    for (const step of [useIndex, useChanges, useLargeIndex]) await step(browser);
    assert.deepEqual(browser.problems, []);
  } finally {
    clearTimeout(watchdog);
    await browser.close();
  }
}

main();
