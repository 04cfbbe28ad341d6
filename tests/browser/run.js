// Runs the cases in one browser. The test suite does so in Chromium, and .ci/run also in Firefox.
// Usage: node run.js BROWSER COVKIT EMPTY_FOLDER [WORDS]     With words, only the cases whose claims have them.
"use strict";

const { deepEqual } = require("node:assert/strict");
const { join, resolve } = require("node:path");
const { Browser } = require("./browser.js");
const { inEveryBrowser, inChromium } = require("./cases.js");
const { Reports } = require("./reports.js");

async function main(program, covkit, folder, words = "") {
  const make = new Reports(resolve(covkit), resolve(folder));
  const reports = { change: make.change(), many: make.manyFiles(), long: make.longFile(21_000),
                    large: make.largeChange(), functions: make.functions(), tests: make.tests() };
  const cases = { ...inEveryBrowser, ...(/firefox/.test(program) ? {} : inChromium) };
  const browser = await Browser.start(program, join(resolve(folder), "profile"));
  const watchdog = setTimeout(() => browser.close(), 400_000);
  for (const [claim, run] of Object.entries(cases).filter(([name]) => name.includes(words))) {
    try {
      await run(browser, reports);
      deepEqual(browser.problems.splice(0), []);
      console.log(`ok: ${claim}`);
    } catch (error) {
      console.error(`FAILED: ${claim}\n${error.stack}\n${browser.problems.splice(0).join("\n")}`);
      process.exitCode = 1;
    }
  }
  clearTimeout(watchdog);
  await browser.close();
}

main(...process.argv.slice(2));
