// Lets a long page be used while the browser is still reading it.
//
// Rows come in <row-block> elements. One is complete when the next starts or the page ends. Work on rows is done a
// block at a time, so no task grows with the page.

const completeBlocks = [];
const blockHandlers = [];
const sleepers = [];
let openBlock = null;

function advanceTo(block) {
  if (openBlock) {
    completeBlocks.push(openBlock);
    for (const handler of blockHandlers) handler(openBlock);
  }
  openBlock = block;
  for (const wake of sleepers.splice(0)) wake();
}

customElements.define("row-block", class extends HTMLElement {
  connectedCallback() {
    advanceTo(this);
  }
});
document.addEventListener("readystatechange", () => advanceTo(null));

export const isPageRead = () => document.readyState !== "loading";

/** Calls `handler` for each block in order, now or once it is complete. */
export function forEachBlock(handler) {
  for (const block of completeBlocks) handler(block);
  blockHandlers.push(handler);
}

/** Waits until `isEnough()` holds, or else for the end of the page. */
export async function readUntil(isEnough = () => false) {
  while (!isPageRead() && !isEnough()) await new Promise((wake) => sleepers.push(wake));
}

/** Waits until the handlers have had every row that is on the page now. */
export function finishBlock() {
  const block = openBlock;
  return readUntil(() => !block || openBlock !== block);
}
