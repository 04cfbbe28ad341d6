// Starts what the page needs. scripts/web_assets.py joins this file and all that it imports into covkit.js, since a
// page that is opened from a disk cannot load modules. So the names at the top level of all files must differ.
import { readUntil } from "./arrival.js";
import { startFunctions } from "./functions_page.js";
import { startIndex } from "./index_page.js";
import { startListing } from "./listing.js";
import { startTests } from "./tests_page.js";
import { startToolbar } from "./toolbar.js";

async function startPage() {
  await readUntil(() => document.querySelector("row-block"));
  const main = document.querySelector("main");
  const starts = { index: startIndex, functions: startFunctions, tests: startTests };
  startToolbar(document.querySelector(".toolbar"));
  await (starts[main.dataset.page] ?? startListing)();
  await readUntil();
  main.dataset.ready = "";
}

startPage();
