// Pages with source text: one file, or the changes.
//
// The rows are plain HTML in blocks of chunks, which the browser lays out only near the window. Work on rows follows
// suit.
import { forEachBlock, readUntil } from "./arrival.js";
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

/** Calls `start(node)` when a watched node comes near the window, and what that gave when the node leaves. */
function whileNear(start) {
  const undo = new Map();
  const leave = (node) => {
    undo.get(node)?.();
    undo.delete(node);
  };
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      leave(target);
      if (isIntersecting) undo.set(target, start(target));
    }
  }, { rootMargin: "50%" });
  return {
    watch: (node) => observer.observe(node),
    stop() {
      observer.disconnect();
      [...undo.keys()].forEach(leave);
    },
  };
}

/** Each watched node costs time in every frame, so chunks are watched only while their block is near. */
function watchChunks() {
  forEachBlock(whileNear((block) => {
    const chunks = whileNear((chunk) => {
      shortenCounts(chunk);
      return colourChunk(chunk);
    });
    [...block.children].forEach(chunks.watch);
    return chunks.stop;
  }).watch);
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

async function openLinkedFunction() {
  const id = location.hash.slice(1);
  if (!/^(F\d+|functions)$/.test(id)) return;
  await readUntil(() => byId(id));
  if (!byId(id)) return;
  byId("functions").open = true;
  if (id !== "functions") byId(id).querySelector("details")?.setAttribute("open", "");
  byId(id).scrollIntoView();
}

async function markChosenTest() {
  const chosen = await showChosenTest("Its lines are marked; the counts are those of all tests.");
  if (!chosen) return;
  document.body.classList.add("one-test");
  let inRun = false;
  forEachBlock((block) => {
    if (block.matches(":first-of-type")) inRun = false;
    for (const node of block.querySelectorAll(".count, b, .gap")) {
      const ran = chosen.sets.has(Number(node.dataset.tests));
      if (ran) node.parentNode.classList.add("by-test", ...(inRun ? [] : ["to-test"]));
      inRun = ran;
    }
  });
  await addStops("test", "Run by this test");
}

export async function startListing() {
  document.addEventListener("click", onRowClick);
  window.addEventListener("hashchange", openLinkedFunction);
  openLinkedFunction();
  startStepping();
  watchChunks();
  await markChosenTest();
}
