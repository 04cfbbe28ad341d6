// The toolbar stays at the top of the window, with headings below it. This keeps the focus from going under them.

/** How far down the window is covered above `node`. */
export function coveredAbove(node) {
  const heading = node?.closest("table.list, .change")?.querySelector("thead, h2");
  const bar = document.querySelector(".toolbar");
  return bar.offsetHeight + (heading && !heading.contains(node) ? heading.offsetHeight : 0);
}

export function startToolbar(bar) {
  // Its height depends on how it wraps. Setting the property restyles the page, so that is left to the headings.
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  new ResizeObserver(() => sheet.replaceSync(`.list thead, .change h2 { top: ${bar.offsetHeight}px; }`)).observe(bar);

  document.addEventListener("keyup", ({ key }) => key === "Tab" && uncover(document.activeElement));
  document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && uncover(target));

  function uncover(node) {
    if (bar.contains(node) || !(bar.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING)) return;
    const hidden = coveredAbove(node) - node.getBoundingClientRect().top;
    if (hidden > 1) window.scrollBy(0, -hidden - 8);
  }
}
