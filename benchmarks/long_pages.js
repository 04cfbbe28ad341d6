// How long a source page takes to open and to step through, by its length.
// Usage: node long_pages.js BROWSER COVKIT EMPTY_FOLDER [LINES...]
"use strict";

const { readFileSync, writeFileSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { Browser } = require("../tests/browser/browser.js");
const { Reports } = require("../tests/browser/reports.js");

const RUNS = 3;
const STEPS = 21;

const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

/** In the page: the time from a key to the end of the frame that shows its effect. */
function timeKey(key) {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  return new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
}

/** In the page, before its script: presses a key as soon as one is taken, and notes when the step is drawn. */
function pressFirstKey() {
  const timer = setInterval(() => {
    if (document.dispatchEvent(new KeyboardEvent("keydown", { key: "n", cancelable: true }))) return;
    clearInterval(timer);
    const look = () => (location.hash ? setTimeout(() => performance.mark("first step")) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, 5);
}

/** In the page: when it showed text and its first step, its longest task if the browser tells, and its end. */
function timeOpening() {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "longtask", buffered: true });
  const tasks = observer.takeRecords().map(({ duration }) => duration);
  const timeOf = (name) => performance.getEntriesByName(name)[0]?.startTime;
  return timeOf("first step") && [timeOf("first-contentful-paint"), timeOf("first step"),
    PerformanceObserver.supportedEntryTypes.includes("longtask") ? Math.max(0, ...tasks) : NaN,
    performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd];
}

async function measure(browser, page) {
  await browser.open(page);
  const [shown, firstStep, stall, read] = await browser.until(timeOpening);
  const steps = [];
  for (let i = 0; i < STEPS; ++i) steps.push(await browser.evaluate(timeKey, "n"));
  await browser.evaluate(() => (location.hash = "L1"));
  await browser.settle();
  return { "first text": shown, "first step": firstStep, "longest task": stall, "step": median(steps),
           "to the end": await browser.evaluate(timeKey, "p"), "all read": read };
}

async function main(program, covkit, folder, ...lengths) {
  const make = new Reports(resolve(covkit), resolve(folder));
  const browser = await Browser.start(program, join(resolve(folder), "profile"));
  const rows = [];
  try {
    await browser.open(make.longFile(100).page("long_c"));  // The first page also pays for fonts and a process.
    for (const lines of lengths.length ? lengths.map(Number) : [5000, 50_000, 200_000]) {
      const { page } = make.longFile(lines);
      writeFileSync(page("covkit.js"), `(${pressFirstKey})();\n${readFileSync(page("covkit.js"))}`);
      const runs = [];
      for (let i = 0; i < RUNS; ++i) runs.push(await measure(browser, page("long_c")));
      const typical = (name) => [name, Math.round(median(runs.map((run) => run[name])))];
      rows.push({ lines, ...Object.fromEntries(Object.keys(runs[0]).map(typical)) });
    }
  } finally {
    await browser.close();
  }
  console.log(`Milliseconds, the median of ${RUNS} runs`);
  console.table(rows);
}

main(...process.argv.slice(2));
