// The script of an HTML report, in two parts. It builds nodes and never parses text as HTML.
#pragma once

#include <string_view>

namespace covkit::detail::reports {

/// The folder tree: sorting, filtering, and drawing no more rows than are in use.
inline constexpr std::string_view html_index_script = R"js("use strict";

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "search") return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

// Where each pair of found and hit, and the two single counts, stand in an entry's figures.
const CHANGED = 0, GAINED = 2, LOST = 3, LINES = 4, FUNCTIONS = 6, BRANCHES = 8, CONDITIONS = 10;
const SIDES = ["", "host", "device", "host + device"];
const PAGE_OF_ROWS = 400;

function rateText(found, hit) {
  const tenths = Math.round((1000 * hit) / found);
  return ((hit > 0 && hit < found ? Math.min(Math.max(tenths, 1), 999) : tenths) / 10).toFixed(1) + "%";
}

function rateColumn(title, at, withBar) {
  return {
    title, at,
    key: ({ figures }) => (figures[at] ? figures[at + 1] / figures[at] : null),
    cell({ figures }) {
      const found = figures[at], hit = figures[at + 1];
      if (!found) return element("td", {}, element("small", {}, "-"));
      const grade = 10 * hit >= 9 * found ? "high" : 4 * hit >= 3 * found ? "medium" : "low";
      return element("td", {},
        withBar ? element("progress", { className: grade, max: found, value: hit }) : "",
        element("span", { className: withBar || grade === "high" ? "rate" : `rate ${grade}` }, rateText(found, hit)),
        element("small", {}, `${hit}/${found}`));
    },
  };
}

function countColumn(title, count, className) {
  return {
    title, descending: true,
    key: ({ figures }) => count(figures),
    cell: ({ figures }) => element("td", { className: count(figures) ? className : "" }, count(figures) || ""),
  };
}

function indexColumns(total, hasBase) {
  return [
    { title: "Name", key: (node) => node.path },
    rateColumn("Lines", LINES, true),
    countColumn("Missed", (figures) => figures[LINES] - figures[LINES + 1], ""),
    rateColumn("Changed", CHANGED),
    ...(hasBase ? [countColumn("Gained", (figures) => figures[GAINED], "high"),
                   countColumn("Lost", (figures) => figures[LOST], "low")] : []),
    rateColumn("Functions", FUNCTIONS), rateColumn("Branches", BRANCHES), rateColumn("Conditions", CONDITIONS),
  ].filter((column) => !column.at || total[column.at]);
}

function buildTree(files) {
  const folder = (label, path) => ({ label, path, children: [], figures: [] });
  const root = folder("", "");
  const folders = new Map();
  for (const file of files) {
    let parent = root;
    const add = () => file.figures.forEach((figure, i) => (parent.figures[i] = (parent.figures[i] ?? 0) + figure));
    for (const part of file.path.match(/[^/]*\//g) ?? []) {
      add();
      const path = parent.path + part;
      if (!folders.has(path)) parent.children.push(folders.set(path, folder(part, path)).get(path));
      parent = folders.get(path);
    }
    add();
    file.label = file.path.slice(parent.path.length);
    parent.children.push(file);
  }
  // A folder that holds only a folder shares its row. The top levels start open, while they are few.
  let rows = root.children.length;
  const queue = [...root.children];
  for (const node of queue) {
    while (node.children?.length === 1 && node.children[0].children) {
      Object.assign(node, node.children[0], { label: node.label + node.children[0].label });
    }
    if (!node.children) continue;
    rows += node.children.length;
    node.startsOpen = rows <= 100 || root.children.length === 1 && node === queue[0];
    for (const child of node.children) if (child.children) queue.push(child);
  }
  return root;
}

function startIndex(table) {
  const files = JSON.parse(byId("entries").textContent).map(
    ([path, page, side, executedOnly, figures]) => ({ path, page, side, executedOnly, figures }));
  const root = buildTree(files);
  const columns = indexColumns(root.figures, "base" in table.dataset);
  table.style.setProperty("--fraction", `${2 * String(Math.max(0, ...root.figures)).length + 1}ch`);
  // Kept in the history, so that Back finds the page as it was left.
  const view = history.state ?? { column: 0, descending: false, filter: "", flat: false, toggled: [], rows: PAGE_OF_ROWS };
  const isOpen = (node) => node.startsOpen !== view.toggled.includes(node.path);

  function sorted(nodes) {
    const { key } = columns[view.column] ?? columns[0];
    const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
    return [...nodes].sort((a, b) => {
      const x = key(a), y = key(b);
      const first = view.column ? (x === null) - (y === null) : !a.children - !b.children;
      return first || (view.descending ? order(y, x) : order(x, y)) || order(a.path, b.path);
    });
  }

  function treeRows(node, depth, rows) {
    for (const child of sorted(node.children)) {
      rows.push([child, child.label, depth]);
      if (child.children && isOpen(child)) treeRows(child, depth + 1, rows);
    }
    return rows;
  }

  function folderButton(node, label) {
    const button = element("button", { id: `folder:${node.path}` }, label);
    button.setAttribute("aria-expanded", isOpen(node));
    button.onclick = () => update({
      toggled: view.toggled.includes(node.path) ? view.toggled.filter((path) => path !== node.path) : [...view.toggled, node.path],
    });
    return button;
  }

  function row([node, label, depth]) {
    const tags = [SIDES[node.side], node.executedOnly && "no rate"].filter(Boolean);
    const name = element("td", {},
      node.children ? folderButton(node, label) : element("a", { href: table.dataset.pages + node.page }, label),
      ...tags.flatMap((tag) => [" ", element("span", { className: "tag" }, tag)]));
    name.style.paddingLeft = `${4 + 18 * depth}px`;
    return element("tr", {}, name, ...columns.slice(1).map((column) => column.cell(node)));
  }

  function heading(column, i) {
    const descending = i === view.column ? !view.descending : Boolean(column.descending);
    const cell = element("th", {},
      element("button", { id: `sort-${column.title}`, onclick: () => update({ column: i, descending }) }, column.title));
    if (i === view.column) cell.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    return cell;
  }

  function update(changes) {
    Object.assign(view, changes);
    const words = view.filter.toLowerCase().split(" ").filter(Boolean);
    const matching = files.filter((file) => words.every((word) => file.path.toLowerCase().includes(word)));
    const rows = view.flat || words.length ? sorted(matching).map((file) => [file, file.path, 0]) : treeRows(root, 0, []);
    const focused = document.activeElement?.id;
    table.replaceChildren(element("thead", {}, element("tr", {}, ...columns.map(heading))),
                          element("tbody", {}, ...rows.slice(0, view.rows).map(row)));
    if (focused) byId(focused)?.focus({ preventScroll: true });
    byId("more").hidden = rows.length <= view.rows;
    byId("more").textContent = `Show more (${rows.length - view.rows} rows left)`;
    byId("position").value = `${words.length ? `${matching.length} of ` : ""}${files.length} file${files.length === 1 ? "" : "s"}`;
    history.replaceState(view, "");
  }

  const filter = Object.assign(byId("filter"), { value: view.filter });
  filter.oninput = () => update({ filter: filter.value, rows: PAGE_OF_ROWS });
  filter.addEventListener("keydown", (event) => event.key === "Enter" && table.querySelector("a")?.click());
  Object.assign(byId("flat"), { checked: view.flat, onchange: (event) => update({ flat: event.target.checked }) });
  byId("more").onclick = () => update({ rows: view.rows + 2 * PAGE_OF_ROWS });
  onKeys({ "/": () => filter.focus() });
  update({});
}

if (byId("files")) startIndex(byId("files"));
)js";

/// Source listings: jumping, links to lines, the list behind a branch count, and a little colour.
inline constexpr std::string_view html_source_script = R"js(
const C_LIKE = /^(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|cu|cuh|hip|m|mm|java|js|ts|go)$/i;
const KEYWORDS = "auto bool break case catch char class const constexpr continue default delete do double else enum " +
  "explicit extern false float for friend goto if inline int long namespace new noexcept nullptr operator override " +
  "private protected public return short sizeof static struct switch template this throw true try typedef typename " +
  "union unsigned using virtual void volatile while";
const TOKEN = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$))/.source,
  /("(?:\\.|[^"\\])*"?|'(?:\\.[^']{0,8}|[^'\\])')/.source,
  `(^\\s*#\\s*\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`].join("|"), "g");

// Returns whether the line ends within a comment.
function colourLine(text, inComment) {
  const lead = inComment ? "/*" : "";
  const line = lead + text.data;
  const parts = [];
  let done = lead.length;
  let open = false;
  for (const match of line.matchAll(TOKEN)) {
    const start = Math.max(match.index, done), end = match.index + match[0].length;
    parts.push(line.slice(done, start),
      element("span", { className: match[1] ? "comment" : match[2] ? "string" : "keyword" }, line.slice(start, end)));
    open = match[0].startsWith("/*") && !match[0].slice(2).endsWith("*/");
    done = end;
  }
  if (parts.length) text.replaceWith(...parts, line.slice(done));
  return open;
}

function colour(table) {
  if (!C_LIKE.test(table.dataset.extension) || table.rows.length > 20000) return;
  let inComment = false;
  for (const row of table.querySelectorAll("tbody tr:not(.note)")) {
    const text = row.lastElementChild.firstChild;
    if (row.className === "gap") inComment = false;
    else if (text?.nodeType === Node.TEXT_NODE && text.length < 1000) inComment = colourLine(text, inComment);
  }
}

function select(row) {
  const top = window.scrollY;
  if (row.id) location.replace(`#${row.id}`);
  window.scrollTo(window.scrollX, top);
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
}

function toggleDecisions(row) {
  const shown = row.nextElementSibling?.className === "decisions";
  const buttons = [...row.querySelectorAll("button")];
  for (const button of buttons) button.setAttribute("aria-expanded", !shown);
  if (shown) return row.nextElementSibling.remove();
  row.after(element("tr", { className: "decisions" }, element("td", { colSpan: 3 }),
                    element("td", {}, buttons.map((button) => button.title).join("\n"))));
}

// The first row of each run of `selector`. Lines without a count do not end a run.
function runs(selector) {
  const starts = [];
  let last = null;
  for (const row of document.querySelectorAll(".code :is(.hit, .miss, .part, .gap, thead)")) {
    if (row.matches(selector) && !last?.matches(selector)) starts.push(row);
    last = row;
  }
  return starts;
}

function startSource() {
  // On the page of changes, what was uncovered before is only context.
  const uncovered = runs(document.querySelector(".change") ? ".miss.added, .miss:has(.lost)" : ".miss");
  const partial = [...document.querySelectorAll(".code .part")];
  let current = document.querySelector(".code :target");
  window.addEventListener("hashchange", () => (current = document.querySelector(".code :target")));

  function jump(stops, forward) {
    if (!stops.length) return;
    const side = forward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const ahead = current ? stops.filter((row) => current.compareDocumentPosition(row) & side) : [];
    current = (ahead.length ? ahead : stops).at(forward ? 0 : -1);
    select(current);
    current.scrollIntoView();
    byId("position").value = `${stops.indexOf(current) + 1} of ${stops.length}`;
  }

  Object.assign(byId("next"), { disabled: !uncovered.length, onclick: () => jump(uncovered, true) });
  Object.assign(byId("previous"), { disabled: !uncovered.length, onclick: () => jump(uncovered, false) });
  onKeys({ n: () => jump(uncovered, true), p: () => jump(uncovered, false),
           b: () => jump(partial, true), B: () => jump(partial, false) });
  for (const table of document.querySelectorAll(".code")) {
    colour(table);
    table.tBodies[0].onclick = ({ target }) => {
      if (target.matches("button")) toggleDecisions(target.closest("tr"));
      if (target.matches("tr[id] > th")) select((current = target.parentNode));
    };
  }
}

if (byId("next")) startSource();
)js";

}  // namespace covkit::detail::reports
