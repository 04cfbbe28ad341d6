// How long a source page takes to open and to step through, by its length.
// Usage: node long_pages.js BROWSER COVKIT EMPTY_FOLDER [LINES...]
"use strict";

const { join, resolve } = require("node:path");
const { Browser } = require("../tests/browser/browser.js");
const { Reports } = require("../tests/browser/reports.js");

const STEPS = 21;

/** In the page: the time from a key to the end of the frame that shows its effect. */
function timeKey(key) {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  return new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
}

/** In the page: when it first showed text, when its keys began to work, and its longest task if the browser tells. */
function timeOpening() {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "longtask", buffered: true });
  const tasks = observer.takeRecords().map(({ duration }) => duration);
  return [performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
          performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
          PerformanceObserver.supportedEntryTypes.includes("longtask") ? Math.max(0, ...tasks) : NaN];
}

async function main(program, covkit, folder, ...lengths) {
  const make = new Reports(resolve(covkit), resolve(folder));
  const browser = await Browser.start(program, join(resolve(folder), "profile"));
  const rows = [];
  try {
    await browser.open(make.longFile(100).page("long_c"));  // The first page also pays for fonts and a process.
    for (const lines of lengths.length ? lengths.map(Number) : [500, 5000, 50_000]) {
      await browser.open(make.longFile(lines).page("long_c"));
      const [shown, ready, stall] = await browser.evaluate(timeOpening);
      const steps = [];
      for (let i = 0; i < STEPS; ++i) steps.push(await browser.evaluate(timeKey, "n"));
      steps.sort((a, b) => a - b);
      await browser.evaluate(() => (location.hash = "L1"));
      await browser.settle();
      const far = await browser.evaluate(timeKey, "p");
      const times = { shown, ready, "longest task": stall,
                      "median step": steps[STEPS >> 1], "worst step": steps.at(-1), "to the end": far };
      rows.push({ lines, ...Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, Math.round(ms)])) });
    }
  } finally {
    await browser.close();
  }
  console.log("Milliseconds");
  console.table(rows);
}

main(...process.argv.slice(2));
