// Pages with source text: one file, or the changes.
//
// The rows are plain HTML in chunks, which the browser lays out only near the window. Work on rows follows suit.
import { colourChunk } from "./colour.js";
import { byId, setFragment } from "./dom.js";
import { hasDetailsOpen, showDetails } from "./line_details.js";
import { addStops, markRow, startStepping } from "./stepping.js";
import { showChosenTest } from "./test_index.js";

/** A narrow window has room for four characters. */
function shortenCounts(chunk) {
  const format = new Intl.NumberFormat("en", { notation: "compact" });
  for (const count of chunk.querySelectorAll("div > b, .count")) {
    const number = Number(count.textContent);
    if (number < 10_000) continue;
    count.dataset.short = number < 1e15 ? format.format(number) : `1e${count.textContent.length - 1}`;
  }
}

function watchChunks() {
  const undo = new Map();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      undo.get(target)?.();
      undo.delete(target);
      if (!isIntersecting) continue;
      undo.set(target, colourChunk(target));
      shortenCounts(target);
    }
  }, { rootMargin: "50%" });
  for (const chunk of document.querySelectorAll(".chunk")) observer.observe(chunk);
}

function onRowClick(event) {
  const { target } = event;
  const row = target.parentNode;
  if (!row?.matches?.(".chunk > div")) return;
  if (target.matches("button, [data-short]")) showDetails(row, !hasDetailsOpen(row));
  if (!target.matches("a[href^='#']") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();  // Following the link would move the line away from under the pointer.
  markRow(row);
  setFragment(row.id);
}

function openLinkedFunction() {
  const row = byId(location.hash.slice(1));
  if (!row?.closest("#functions")) return;
  for (const details of [byId("functions"), ...row.querySelectorAll("details")]) details.open = true;
  row.scrollIntoView();
}

async function markChosenTest() {
  const chosen = await showChosenTest("Its lines are marked; the counts are those of all tests.");
  if (!chosen) return;
  document.body.classList.add("one-test");
  let inRun = false;
  for (const node of document.querySelectorAll(".code :is(.count, b, .gap), .code")) {
    const ran = chosen.sets.has(Number(node.dataset.tests));
    if (ran) node.parentNode.classList.add("by-test", ...(inRun ? [] : ["to-test"]));
    inRun = ran;
  }
  addStops("test", "Run by this test");
}

export async function startListing() {
  document.addEventListener("click", onRowClick);
  openLinkedFunction();
  startStepping();
  watchChunks();
  await markChosenTest();
}
