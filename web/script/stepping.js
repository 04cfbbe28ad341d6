// Steps from one place of interest to the next.
//
// The first row of each place has a class such as "to-miss", so a step is a binary search. The toolbar's options say
// how many places the other pages of a large change have, and which pages come next.
import { byId, onKeys, setFragment } from "./dom.js";
import { hasDetailsOpen, showDetails } from "./line_details.js";
import { coveredAbove } from "./toolbar.js";

const stopsByKind = new Map();
let currentRow = null;
let openedByStep = null;

function stopsOf(kind) {
  if (!stopsByKind.has(kind)) stopsByKind.set(kind, document.querySelectorAll(`.to-${kind}`));
  return stopsByKind.get(kind);
}

/** The number of items before the first for which `isPast` holds. */
function countBefore(items, isPast) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

const follows = (row, other) => Boolean(other.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING);

/** The chunk is asked first, since measuring a row makes the browser lay out its chunk. */
function endsBelow(row, height) {
  const chunk = row.parentNode.getBoundingClientRect();
  return chunk.top >= height || (chunk.bottom > height && row.getBoundingClientRect().bottom > height);
}

const isInView = (row) => endsBelow(row, coveredAbove(row)) && !endsBelow(row, innerHeight + row.offsetHeight);

/** The position in `stops` to go to. It is outside them if there is none on that side. */
function nextStop(stops, forward) {
  if (currentRow && isInView(currentRow)) {
    return forward ? countBefore(stops, (row) => follows(row, currentRow))
      : countBefore(stops, (row) => !follows(currentRow, row)) - 1;
  }
  return forward ? countBefore(stops, (row) => endsBelow(row, coveredAbove(row)))
    : countBefore(stops, (row) => endsBelow(row, innerHeight)) - 1;
}

export function markRow(row) {
  currentRow?.classList.remove("current");
  currentRow = row;
  row?.classList.add("current");
}

function goTo(option, position) {
  const stops = stopsOf(option.value);
  const row = stops[position];
  if (openedByStep) showDetails(openedByStep, false);
  openedByStep = row.matches(".part") && row.querySelector(".ways.open") && !hasDetailsOpen(row) ? row : null;
  if (openedByStep) showDetails(row, true);
  markRow(row);
  setFragment(row.id);
  row.scrollIntoView();
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  const { before = 0, total = stops.length } = option.dataset;
  const kind = option.selected ? "" : `${option.text.replace(/ \(\d+\)$/, "")}: `;
  byId("position").value = `${kind}${Number(before) + position + 1} of ${total}`;
}

const optionOf = (kind) => [...byId("stops").options].find(({ value, disabled }) => value === kind && !disabled);

function step(kind, forward) {
  const option = optionOf(kind);
  if (!option) {
    byId("position").value = "None here";
    return;
  }
  const stops = stopsOf(kind);
  const position = nextStop(stops, forward);
  const otherPage = forward ? option.dataset.next : option.dataset.previous;
  if (stops[position]) goTo(option, position);
  else if (otherPage) location.assign(`${otherPage}${location.search}#${forward ? "first" : "last"}-${kind}`);
  else goTo(option, forward ? 0 : stops.length - 1);
}

function followAddress() {
  const [, end, kind] = location.hash.match(/^#(first|last)-(\w+)$/) ?? [];
  if (optionOf(kind) && stopsOf(kind).length) {
    optionOf(kind).selected = true;
    return goTo(optionOf(kind), end === "first" ? 0 : stopsOf(kind).length - 1);
  }
  const target = byId(location.hash.slice(1));
  markRow(target?.matches(".chunk > *") ? target : null);
}

/** Adds a kind of place, whose rows have got their class, and makes it the chosen one. */
export function addStops(kind, label) {
  const count = stopsOf(kind).length;
  byId("stops").add(Object.assign(new Option(`${label} (${count})`, kind, false, count > 0), { disabled: !count }));
  if (count) for (const id of ["stops", "next", "previous"]) byId(id).disabled = false;
}

export function startStepping() {
  const chosen = (forward) => () => step(byId("stops").value, forward);
  const both = (key, kind) => ({ [key]: () => step(kind, true), [key.toUpperCase()]: () => step(kind, false) });
  byId("next").onclick = chosen(true);
  byId("previous").onclick = chosen(false);
  byId("stops").onchange = () => (byId("position").value = "");
  onKeys({ n: chosen(true), p: chosen(false),
           ...both("u", "miss"), ...both("b", "part"), ...both("c", "change"), ...both("t", "test") });
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
