// The few helpers that every page uses. The script builds nodes and never parses text as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The address of another file of the report. */
export const pageAddress = (name) => document.querySelector("main").dataset.pages + name;

/** Changes the address without scrolling, and without a new entry in the history. */
export function setFragment(fragment, state = null) {
  try {
    history.replaceState(state, "", fragment ? `#${fragment}` : location.href.split("#")[0]);
  } catch {
    // Browsers refuse when a held key changes the address too often. The page works without it.
  }
}

export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "search") return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
