// Uses HTML reports as a reviewer would. Each case is a claim, with a function that gets a browser and the reports.
"use strict";

const { deepEqual, equal, match, notEqual, ok } = require("node:assert/strict");
const { readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { MARKUP } = require("./reports.js");

const names = (browser) => browser.texts("#list .name > :first-child");
const fragment = (browser) => browser.evaluate(() => location.hash);

/** Whether the browser shows that element, and not a toolbar or nothing, where it starts. */
const isSeen = (browser, selector) => browser.evaluate((one) => {
  const node = document.querySelector(one);
  const box = node.getClientRects()[0];
  return node.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 40), box.top + 4));
}, selector);

/** The rows that the keys lead to. */
async function stops(browser, keys) {
  const visited = [];
  for (const key of keys) {
    await browser.type(key);
    await browser.settle();
    visited.push(await isSeen(browser, ".current") ? (await fragment(browser)).slice(1) : "out of sight");
  }
  return visited;
}

/** A copy of a page, in which each function runs when the browser has read as far as the block with its number. */
function withProbes(page, probes) {
  const parts = readFileSync(page, "utf8").split("<script></script>\n");
  for (const [block, probe] of Object.entries(probes)) {
    writeFileSync(join(dirname(page), `probe${block}.js`), `(${probe})();`);
    parts[block - 1] += `<script src=probe${block}.js></script>`;
  }
  const copy = join(dirname(page), "probed.html");
  writeFileSync(copy, parts.join(""));
  return copy;
}

const inEveryBrowser = {
  async "the index sorts and filters, and the address and Back keep what was chosen"(browser, { change }) {
    await browser.open(change.index);
    deepEqual(await names(browser),
      ["src/", "net/", "socket.c", "a.c", "fresh.c", "gone.c", "moved.c", `${MARKUP}.c`]);
    await browser.click(".name button");
    deepEqual(await names(browser), ["src/", `${MARKUP}.c`]);
    await browser.type("\r");  // The folder kept the focus.
    equal((await names(browser)).length, 8);
    await browser.select("view", "flat");
    await browser.click("#sort-missed");
    deepEqual((await names(browser)).slice(0, 2), ["src/a.c", `${MARKUP}.c`]);
    await browser.click("#sort-missed");
    await browser.type("/SRC/");
    const chosen = await names(browser);
    deepEqual([chosen.length, chosen.at(-1)], [5, "src/a.c"]);
    await browser.open(change.index, await fragment(browser));
    deepEqual(await names(browser), chosen);
    await browser.follow("#list tr:last-child a");
    // The page may be gone before it answers. navigate() still fails if no other page comes.
    await browser.navigate(() => browser.evaluate(() => history.back()).catch(() => undefined));
    deepEqual(await names(browser), chosen);
  },

  async "keys step through a file, and a line shows its text and its branches"(browser, { change }) {
    await browser.open(change.page("a_c"));
    equal((await browser.texts("#L1"))[0], `1/* </script>${MARKUP} */ int x;`);
    deepEqual(await stops(browser, "nnnnpb"), ["L3", "L101", "L150", "L3", "L150", "L2"]);
    deepEqual(await browser.texts("aside li"), ["✓ Branch 1: taken 1 time", "✗ Branch 2: never taken"]);
    match((await browser.texts("aside"))[0], /does not say which operand/);
    await browser.click("#L2 button");
    deepEqual(await browser.texts("aside"), []);
    deepEqual(await stops(browser, "ccC"), ["L3", "L150", "L3"]);
    await browser.select("stops", "change");
    await browser.click("#next");
    equal(await fragment(browser), "#L150");
    await browser.click("#L5 a[href='#L5']");
    equal(await fragment(browser), "#L5");
  },

  async "in a long file, n starts from the linked line or the screen, and search finds any line"(browser, { long }) {
    await browser.open(long.page("long_c"), "#L12000");
    deepEqual(await stops(browser, "nn"), ["L12005", "L12015"]);
    await browser.evaluate(() => {
      document.getElementById("L7006").scrollIntoView();
      scrollBy(0, document.getElementById("L7006").getBoundingClientRect().top - 40);
    });
    await browser.settle();
    deepEqual(await stops(browser, "np"), ["L7015", "L7005"]);
    deepEqual(await browser.texts("#position"), ["701 of 2100"]);
    const isLaidOut = (id) => document.getElementById(id).checkVisibility({ contentVisibilityAuto: true });
    deepEqual([await browser.evaluate(isLaidOut, "L7005"), await browser.evaluate(isLaidOut, "L3000")], [true, false]);
    ok(await browser.evaluate(() => window.find("scale(value_14321,")));
    await browser.settle();
    equal(await browser.evaluate(() => getSelection().anchorNode.parentNode.id), "L14321");
    await browser.until(() => CSS.highlights.get("keyword").size > 0);
  },

  async "keys and links work before a long page is read, and a step to its end waits"(browser, { long }) {
    const note = () => {
      const { top } = document.querySelector(".current").getBoundingClientRect();
      document.body.dataset.noted = [location.hash, top > 0 && top < innerHeight, document.readyState];
    };
    const noted = () => browser.evaluate(() => document.body.dataset.noted);
    const twoSteps = () => [..."nn"].forEach((key) => document.dispatchEvent(new KeyboardEvent("keydown", { key })));
    await browser.open(withProbes(long.page("long_c"), { 2: twoSteps, 6: note }));
    equal(await noted(), "#L15,true,loading");
    await browser.open(withProbes(long.page("long_c"), { 2: twoSteps, 12: note }), "#L7500");
    equal(await noted(), "#L7515,true,loading");
    ok(await isSeen(browser, ".current"));
    const back = () => [..."npp"].forEach((key) => document.dispatchEvent(new KeyboardEvent("keydown", { key })));
    await browser.open(withProbes(long.page("long_c"), { 2: back }));
    deepEqual([await fragment(browser), await browser.texts("#position")], ["#L20985", ["2099 of 2100"]]);
    ok(await isSeen(browser, ".current"));
  },

  async "a long table of functions is below the source, and links open it"(browser, { long }) {
    await browser.open(long.page("long_c"));
    await browser.click("a[href='#functions']");
    await browser.until(() => document.querySelector(".code ~ #functions").open);
    await browser.settle();
    ok(await isSeen(browser, "#F0"));
  },

  async "copied source has no numbers or counts"(browser, { tests }) {
    await browser.open(tests.page("a_c"));
    equal(await browser.evaluate(() => {
      getSelection().selectAllChildren(document.querySelector(".chunk"));
      return getSelection().toString().trim();
    }), "a;\nb;\nc;");
  },

  async "the changes have every file's state and the verdict, and n stops at a lost branch"(browser, { change }) {
    await browser.open(change.index);
    deepEqual(await browser.texts(".name .tag"),
      ["1 branch lost", "edited", "1 line lost", "added", "unmeasured: no data", "deleted", "renamed from src/old.c"]);
    await browser.follow("nav a[href$='changes.html']");
    deepEqual(await browser.texts(".notice > b"), ["1 gate failed", "1 gate passed", "2 warnings"]);
    deepEqual(await browser.texts("#changed-files summary"),
      ["4 changed files: 1 edited, 1 added, 1 renamed, 1 deleted"]);
    await browser.evaluate(() => scrollTo(0, 0));
    const files = [];
    for (const key of "nnnn") {
      await stops(browser, key);
      files.push((await browser.texts(".change:has(.current) h2"))[0].split(" ")[0]);
    }
    deepEqual(files, ["src/a.c", "src/a.c", "src/net/socket.c", "src/fresh.c"]);
    await browser.type("p");
    deepEqual(await browser.texts(".current .tag"), ["branch lost"]);
    await browser.type("p");
    await browser.follow(".current a");
    equal(await browser.evaluate(() => document.querySelector(".current").id), "L150");
  },

  async "stepping goes on through the pages of a large change, with the file's name in view"(browser, { large }) {
    await browser.open(large.page("changes.html"));
    deepEqual(await stops(browser, "nn"), ["S0L10", "S0L5990"]);
    ok(await isSeen(browser, ".change h2 a"));
    await browser.navigate(() => browser.type("n"));
    deepEqual([await fragment(browser), await browser.texts("#position")], ["#S1L10", ["3 of 6"]]);
    await browser.navigate(() => browser.type("p"));
    equal(await fragment(browser), "#S0L5990");
    ok(await isSeen(browser, ".current"));
  },

  async "the functions sort by risk and filter to those that never ran, and all instances open"(browser, reports) {
    await browser.open(reports.functions.index);
    ok((await browser.texts(".card")).includes("Functions33.3%1 of 3"));
    await browser.follow("nav a[href$='functions.html']");
    deepEqual(await browser.texts(".function"), ["tangled()", "plain()", "f"]);
    deepEqual(await browser.texts("#list td:last-child"), ["20.0", "2.0", "1.0"]);  // 4*4 + 4, 1*1 + 1, and 1.
    await browser.select("show", "never-ran");
    deepEqual(await browser.texts("#position"), ["2 of 3 functions"]);
    await browser.select("show", "all");
    await browser.follow(".place a");
    ok(await isSeen(browser, "#functions pre"));
    const instances = (await browser.texts("#functions pre"))[0].split("\n");
    deepEqual([instances.length, instances.at(-1)], [8, "5 × void f<int>(int)"]);
  },

  async "a line names its tests, and a chosen test shows what it covers"(browser, { tests }) {
    await browser.open(tests.page("a_c"));
    await browser.click("#L1 .count");
    await browser.until(() => document.querySelector("aside button")?.click() ?? document.querySelector("aside a"));
    equal((await browser.texts("aside a")).length, 12);
    await browser.follow("aside li:nth-child(4) a");
    deepEqual([await browser.texts("#chosen-test b"), await browser.texts(".by-test > a")], [["t03"], ["1", "3"]]);
    deepEqual(await stops(browser, "t"), ["L3"]);
    await browser.follow("nav a");
    deepEqual(await names(browser), ["a.c"]);
    deepEqual(await browser.texts("#list td:nth-child(2) small"), ["2/3"]);
    await browser.follow("nav a[href$='tests.html']");
    await browser.click("#sort-own-lines");
    deepEqual((await browser.texts("#list tbody td")).slice(0, 8), ["t03", "1", "2", "1", "t04", "2", "2", "1"]);
    await browser.follow("#list tr:nth-child(2) a");
    deepEqual(await names(browser), ["a.c", "b.c"]);
    await browser.follow("#chosen-test a");
    deepEqual(await browser.texts("#chosen-test"), []);
  },

  async "Windows paths get a tree, headings stay in view, and the focus is never under them"(browser, { many }) {
    await browser.open(many.index);
    deepEqual((await names(browser)).slice(0, 3), ["C:/work/", "d0/", "f0.c"]);
    await browser.select("view", "flat");
    equal((await names(browser)).length, 400);
    await browser.click("#more");
    equal((await names(browser)).length, 450);
    ok(await isSeen(browser, "#sort-name"));
    await browser.evaluate(() => {
      document.querySelector("#list tr:nth-child(200) a").focus();
      scrollBy(0, document.activeElement.getBoundingClientRect().top - 110);
    });
    for (const key of "\b\b\b\b\b") {
      await browser.type(key);
      ok(await isSeen(browser, ":focus"));
    }
    await browser.type("/d8\\f449");
    await browser.navigate(() => browser.type("\r"));
    match((await browser.texts(".notice"))[0], /not found/);
  },
};

const inChromium = {
  async "a component has a row, and narrows the files to its own"(browser, { change }) {
    await browser.open(change.index);
    deepEqual(await browser.texts(".above button"), ["(other files)", "network"]);
    await browser.click(".above tr:last-child button");
    deepEqual([await names(browser), await fragment(browser)], [["src/net/", "socket.c"], "#component=network"]);
  },

  async "in source text too, the focus is never under the toolbar"(browser, { change }) {
    await browser.open(change.page("a_c"), "#L100");
    await browser.evaluate(() => document.querySelector("#L100 a").focus());
    for (const key of "\b".repeat(20)) {
      await browser.type(key);
      ok(await isSeen(browser, ":focus"));
    }
  },

  async "on a phone no page scrolls sideways, and a row has 40 characters"(browser, { change, functions, tests }) {
    await browser.resize(390, 800);
    for (const page of [change.index, change.page("changes"), functions.page("functions"), tests.page("tests.html"),
                        change.page("a_c")]) {
      await browser.open(page);
      ok(await browser.evaluate(() => document.documentElement.scrollWidth <= document.body.clientWidth), page);
    }
    ok(await browser.evaluate(() => {
      const range = document.createRange();
      range.setStart(document.getElementById("L5").lastChild, 0);
      const row = getComputedStyle(document.getElementById("L5"));
      const room = parseFloat(row.width) - parseFloat(row.paddingLeft);
      range.setEnd(range.startContainer, 1);
      return room / range.getBoundingClientRect().width >= 40;
    }));
    await browser.until(() => document.querySelector("#L5 b").dataset.short === "123M");
    await browser.resize(1280, 800);
  },

  async "without scripts a long file has all its lines, and links to them"(browser, { long }) {
    await browser.send("Emulation.setScriptExecutionDisabled", { value: true });
    try {
      await browser.visit(`${pathToFileURL(long.page("long_c"))}#L20005`);
      await browser.until(() => document.elementFromPoint(600, document.querySelector(":target")
        .getBoundingClientRect().top + 4)?.matches("#L20005.miss") && !document.querySelector("row-block:defined"));
    } finally {
      await browser.send("Emulation.setScriptExecutionDisabled", { value: false });
    }
  },

  async "the colours follow the system"(browser, { change }) {
    await browser.open(change.index);
    const paper = async (scheme) => {
      await browser.prefer(scheme);
      return browser.evaluate(() => getComputedStyle(document.body).backgroundColor);
    };
    notEqual(await paper("dark"), await paper("light"));
  },
};

module.exports = { inEveryBrowser, inChromium };
