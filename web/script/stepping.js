// Steps from one place of interest to the next.
//
// The first row of each place has a class such as "to-miss", so a step is a binary search. The toolbar's options say
// how many places there are, and for a large change which pages come next. A step to a place that the browser has not
// read yet waits for it, and later steps wait their turn.
import { finishBlock, forEachBlock, isPageRead, readUntil } from "./arrival.js";
import { byId, onKeys, setFragment } from "./dom.js";
import { hasDetailsOpen, showDetails } from "./line_details.js";
import { coveredAbove } from "./toolbar.js";

const stopsByKind = new Map();
let currentRow = null;
let openedByStep = null;
let lastTurn = Promise.resolve();

const inTurn = (action) => (lastTurn = lastTurn.then(action).catch(reportError));
const say = (text) => (byId("position").value = text);

function collectStops(kind) {
  const stops = [];
  stopsByKind.set(kind, stops);
  forEachBlock((block) => stops.push(...block.querySelectorAll(`.to-${kind}`)));
  return stops;
}

async function waitFor(isThere) {
  if (isPageRead() || isThere()) return;
  say("Loading…");
  await readUntil(isThere);
  say("");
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

/** The block and the chunk are asked first, since measuring a node makes the browser lay out what it is in. */
function endsBelow(row, height) {
  for (const node of [row.parentNode.parentNode, row.parentNode, row]) {
    const { top, bottom } = node.getBoundingClientRect();
    if (top >= height || bottom <= height) return bottom > height;
  }
  return true;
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

/** Before it has drawn the page, Firefox does not scroll to a row that it has skipped. */
function reveal(row) {
  row.scrollIntoView();
  if (isInView(row)) return;
  const around = [row.parentNode.parentNode, row.parentNode];
  for (const node of around) node.style.contentVisibility = "visible";
  row.scrollIntoView();
}

function goTo(option, position) {
  const row = stopsByKind.get(option.value)[position];
  if (!row) return say("None here");
  if (openedByStep) showDetails(openedByStep, false);
  openedByStep = row.matches(".part") && row.querySelector(".ways.open") && !hasDetailsOpen(row) ? row : null;
  if (openedByStep) showDetails(row, true);
  markRow(row);
  setFragment(row.id);
  reveal(row);
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  const [, label, total] = option.text.match(/^(.*) \((.*)\)$/);
  say(`${option.selected ? "" : `${label}: `}${Number(option.dataset.before ?? 0) + position + 1} of ${total}`);
}

const optionOf = (kind) => stopsByKind.get(kind) &&
  [...byId("stops").options].find(({ value, disabled }) => value === kind && !disabled);

async function step(kind, forward) {
  const option = optionOf(kind);
  if (!option) return say("None here");
  const stops = stopsByKind.get(kind);
  await finishBlock();
  let position;
  const isFound = () => stops[(position = nextStop(stops, forward))];
  await waitFor(isFound);
  isFound();
  const otherPage = forward ? option.dataset.next : option.dataset.previous;
  if (stops[position]) goTo(option, position);
  else if (otherPage) location.assign(`${otherPage}${location.search}#${forward ? "first" : "last"}-${kind}`);
  else goTo(option, forward ? 0 : stops.length - 1);
}

async function followAddress() {
  const id = location.hash.slice(1);
  const [, end, kind] = id.match(/^(first|last)-(\w+)$/) ?? [];
  if (optionOf(kind)) {
    const stops = stopsByKind.get(kind);
    await waitFor(() => end === "first" && stops.length);
    optionOf(kind).selected = true;
    return goTo(optionOf(kind), end === "first" ? 0 : stops.length - 1);
  }
  if (/^(S\d+)?L\d+$/.test(id)) await waitFor(() => byId(id));
  await finishBlock();
  markRow(byId(id)?.matches(".chunk > *") ? byId(id) : null);
  // The browser would wait for the end of the page. After Back or a reload it has a position of its own to restore.
  const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (currentRow && isFresh && !isPageRead()) reveal(currentRow);
}

/** Adds a kind of place, whose rows get their class as they arrive. It is the chosen one unless it has no rows. */
export async function addStops(kind, label) {
  const stops = collectStops(kind);
  const option = Object.assign(new Option(`${label} (…)`, kind), { disabled: true });
  byId("stops").add(option);
  await readUntil(() => stops.length);
  if (stops.length) {
    Object.assign(option, { disabled: false, selected: true });
    for (const id of ["stops", "next", "previous"]) byId(id).disabled = false;
  }
  await readUntil();
  option.text = `${label} (${stops.length})`;
}

export function startStepping() {
  for (const { value, disabled, hidden } of byId("stops").options) if (!disabled && !hidden) collectStops(value);
  const stepper = (kindOf, forward) => () => inTurn(() => step(kindOf(), forward));
  const chosen = (forward) => stepper(() => byId("stops").value, forward);
  const both = (key, kind) => ({ [key]: stepper(() => kind, true), [key.toUpperCase()]: stepper(() => kind, false) });
  byId("next").onclick = chosen(true);
  byId("previous").onclick = chosen(false);
  byId("stops").onchange = () => say("");
  onKeys({ n: chosen(true), p: chosen(false),
           ...both("u", "miss"), ...both("b", "part"), ...both("c", "change"), ...both("t", "test") });
  window.addEventListener("hashchange", () => inTurn(followAddress));
  inTurn(followAddress);
}
