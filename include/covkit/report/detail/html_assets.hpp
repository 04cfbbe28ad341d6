// The script and the style sheet of an HTML report, in parts.
//
// scripts/web_assets.py makes this file. Edit the files in web/ instead.
#pragma once

#include <string_view>

namespace covkit::detail::reports {

// clang-format off
inline constexpr std::string_view html_script[] = {
    R"web("use strict";

)web",
    R"web(// Lets a long page be used while the browser is still reading it.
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

const isPageRead = () => document.readyState !== "loading";

/** Calls `handler` for each block in order, now or once it is complete. */
function forEachBlock(handler) {
  for (const block of completeBlocks) handler(block);
  blockHandlers.push(handler);
}

/** Waits until `isEnough()` holds, or else for the end of the page. */
async function readUntil(isEnough = () => false) {
  while (!isPageRead() && !isEnough()) await new Promise((wake) => sleepers.push(wake));
}

/** Waits until the handlers have had every row that is on the page now. */
function finishBlock() {
  const block = openBlock;
  return readUntil(() => !block || openBlock !== block);
}

)web",
    R"web(// The few helpers that every page uses. The script builds nodes and never parses text as HTML.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The address of another file of the report. */
const pageAddress = (name) => document.querySelector("main").dataset.pages + name;

/** Changes the address without scrolling, and without a new entry in the history. */
function setFragment(fragment, state = null) {
  try {
    history.replaceState(state, "", fragment ? `#${fragment}` : location.href.split("#")[0]);
  } catch {
    // Browsers refuse when a held key changes the address too often. The page works without it.
  }
}

function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "search") return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

)web",
    R"web(// The kinds of column in a list. A column has a title, a key to sort by, and the content of its cell.

const noFigure = () => element("span", { className: "none" }, "-");

/** As in the other reports, only all is 100.0% and only none is 0.0%. */
function rateText(found, hit) {
  const tenths = Math.round((1000 * hit) / found);
  return `${((hit > 0 && hit < found ? Math.min(Math.max(tenths, 1), 999) : tenths) / 10).toFixed(1)}%`;
}

/** `tallyOf` gives [found, hit]. */
function rateColumn(title, tallyOf, { withBar = false, graded = true } = {}) {
  return {
    title,
    isEmptyFor: (item) => !tallyOf(item)[0],
    widest: (item) => String(tallyOf(item)[0]).length,
    key(item) {
      const [found, hit] = tallyOf(item);
      return found ? hit / found : null;
    },
    cell(item) {
      const [found, hit] = tallyOf(item);
      if (!found) return [noFigure()];
      const grade = !graded || 10 * hit >= 9 * found ? "high" : 4 * hit >= 3 * found ? "medium" : "low";
      return [
        withBar ? element("progress", { className: grade, max: found, value: hit }) : "",
        element("span", { className: grade === "high" ? "rate" : `rate ${grade}` }, rateText(found, hit)),
        element("small", {}, `${hit}/${found}`),
      ];
    },
  };
}

/** Sorts with the greatest first. `countOf` gives null where the figure is not known. */
function countColumn(title, countOf, { tone = () => "", text = String } = {}) {
  return {
    title,
    descending: true,
    isEmptyFor: (item) => countOf(item) === null,
    key: countOf,
    cell(item) {
      const count = countOf(item);
      return [count === null ? noFigure() : element("span", { className: tone(count) }, text(count))];
    },
  };
}

/** `tags` are pairs of a text and a class. */
function tagNodes(tags) {
  return tags.flatMap(([text, tone]) => [" ", element("span", { className: `tag ${tone}` }, text)]);
}

)web",
    R"web(// A table that sorts and filters, and draws no more rows than are in use. The index, the functions and the tests are
// each one. What the user chose is in the address, so it can be passed on.

const ROWS_AT_FIRST = 400;
const DENSITIES = ["roomy", "tight", "stacked"];

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const slug = (title) => title.toLowerCase().replaceAll(" ", "-");

class List {
  #table = byId("list");
  #columns;
  #defaults;
  #content;

  /**
   * `defaults` has the choices and their usual values. A control of the toolbar with the id of a choice sets it.
   * `content(list)` gives { rows, summary, above }. Rows are items for the columns, and those `above` stand apart.
   */
  constructor(columns, defaults, content) {
    this.#columns = columns;
    this.#defaults = { filter: "", sort: slug(columns[0].title), order: "", ...defaults };
    this.#content = content;
    for (const name of Object.keys(this.#defaults)) {
      byId(name)?.addEventListener("input", ({ target }) => this.choose({ [name]: target.value }));
    }
    byId("filter").addEventListener("keydown", ({ key }) => key === "Enter" && this.#table.querySelector("a")?.click());
    byId("more").onclick = () => this.remember({ rows: this.memory.rows + 2 * ROWS_AT_FIRST });
    onKeys({ "/": () => byId("filter").focus() });
    window.addEventListener("hashchange", () => this.#readAddress());
    window.addEventListener("resize", () => this.#fit());
    this.#readAddress();
  }

  /** Changes choices, which go into the address. */
  choose(changes) {
    Object.assign(this.choices, changes);
    this.remember({ rows: ROWS_AT_FIRST });
  }

  /** Changes what only Back needs to find the page as it was left, such as the open folders. */
  remember(changes) {
    Object.assign(this.memory, changes);
    const chosen = Object.entries(this.choices).filter(([name, value]) => value !== this.#defaults[name]);
    setFragment(new URLSearchParams(chosen).toString(), this.memory);
    this.#draw();
  }

  /** Those whose text has every word of the filter. */
  matching(items, textOf) {
    const plain = (text) => text.toLowerCase().replaceAll("\\", "/");
    const words = plain(this.choices.filter).split(" ").filter(Boolean);
    if (!words.length) return items;
    return items.filter((item) => {
      const text = plain(textOf(item));
      return words.every((word) => text.includes(word));
    });
  }

  /** Items without a figure come last in either order. */
  sorted(items) {
    const { column, descending } = this.#sorting();
    const keyed = items.map((item) => ({ item, key: column.key(item) }));
    keyed.sort((a, b) => (a.key === null) - (b.key === null) || compare(a.key, b.key) * (descending ? -1 : 1));
    return keyed.map(({ item }) => item);
  }

  #sorting() {
    const named = (name) => this.#columns.find(({ title }) => slug(title) === name);
    const column = named(this.choices.sort) ?? this.#columns[0];
    const { order } = this.choices;
    return { column, descending: order ? order === "descending" : Boolean(column.descending) };
  }

  #readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    this.choices = { ...this.#defaults };
    for (const name of Object.keys(this.choices)) {
      const options = byId(name)?.options;
      if (!given.has(name) || (options && ![...options].some(({ value }) => value === given.get(name)))) continue;
      this.choices[name] = given.get(name);
    }
    this.memory = { rows: ROWS_AT_FIRST, toggled: [], ...history.state };
    this.#draw();
  }

  #heading(column) {
    const now = this.#sorting();
    const usual = Boolean(column.descending);
    const reversed = column === now.column && now.descending === usual;
    const choice = { sort: slug(column.title), order: !reversed ? "" : usual ? "ascending" : "descending" };
    const cell = element("th", { scope: "col", title: column.help ?? "" },
      element("button", { id: `sort-${choice.sort}`, onclick: () => this.choose(choice) }, column.title));
    if (column === now.column) cell.setAttribute("aria-sort", now.descending ? "descending" : "ascending");
    return cell;
  }

  #draw() {
    const { rows, summary, above = [] } = this.#content(this);
    const shown = rows.slice(0, this.memory.rows);
    const digits = this.#columns.map((column) => Math.max(0, ...[...above, ...shown].map(column.widest ?? (() => 0))));
    const row = (item) => element("tr", {}, ...this.#columns.map((column, i) => {
      const cell = element("td", {}, ...column.cell(item));
      if (digits[i]) cell.style.setProperty("--fraction", `${2 * digits[i] + 1}ch`);
      return cell;
    }));
    const focused = document.activeElement?.id;
    this.#table.replaceChildren(
      element("thead", {}, element("tr", {}, ...this.#columns.map((column) => this.#heading(column)))),
      ...(above.length ? [element("tbody", { className: "above" }, ...above.map(row))] : []),
      element("tbody", {}, ...shown.map(row)));
    if (focused) byId(focused)?.focus({ preventScroll: true });
    for (const [name, value] of Object.entries(this.choices)) {
      if (byId(name) && byId(name).value !== value) byId(name).value = value;
    }
    byId("more").hidden = shown.length === rows.length;
    byId("more").textContent = `Show more (${rows.length - shown.length} left)`;
    byId("position").value = summary;
    this.#fit();
  }

  // The number of columns depends on the data, so no fixed width tells when they stop fitting.
  #fit() {
    for (const density of DENSITIES) {
      this.#table.className = `list ${density}`;
      if (this.#table.offsetWidth <= this.#table.parentNode.clientWidth) break;
    }
  }
}

/** What the page carries for its list. */
const listData = () => JSON.parse(byId("entries").textContent);

/** "3 of 20 files", or "20 files". */
const shareText = (count, all, noun) => (count === all ? "" : `${count} of `) + counted(all, noun);

)web",
    R"web(// The functions of the whole report, as they are written in the source.

// The score at which its authors call a function too risky to change.
const HIGH_RISK = 30;

function functionCell({ name, file, line, position, instances: [found, ran], tags }) {
  const link = (properties, fragment, text) =>
    element("a", { ...properties, href: pageAddress(file.page) + fragment }, text);
  return [
    link({ className: "function" }, line ? `#L${line}` : `#F${position}`, name),
    ...tagNodes(tags),
    element("div", { className: "place" }, line ? `${file.path}:${line}` : file.path,
      ...(found > 1 ? [", ", link({}, `#F${position}`, `${ran} of ${found} instances ran`)] : [])),
  ];
}

function startFunctions() {
  const { files, knowsComplexity } = listData();
  const all = files.flatMap(([path, page, functions]) => {
    const file = { path, page };
    return functions.map(([name, line, calls, tags, complexity, risk, instances, lines, branches, regions], position) =>
      ({ name, file, line, position, calls, tags, complexity, risk, instances, lines, branches, regions }));
  });
  const columns = [
    { title: "Function", key: (each) => each.name, cell: functionCell, isEmptyFor: () => false },
    {
      // Calls are text, since a count may be too large for a number of JavaScript.
      ...countColumn("Calls", (each) => Number(each.calls)),
      cell: ({ calls }) => [element("span", { className: calls === "0" ? "alarm" : "" }, calls)],
    },
    rateColumn("Lines", (each) => each.lines),
    rateColumn("Branches", (each) => each.branches),
    rateColumn("Regions", (each) => each.regions),
    knowsComplexity && { ...countColumn("Complexity", (each) => each.complexity), help: "Its decisions, plus one" },
    knowsComplexity && {
      ...countColumn("Risk", (each) => each.risk,
        { tone: (risk) => (risk > HIGH_RISK ? "alarm" : ""), text: (risk) => risk.toFixed(1) }),
      help: "The CRAP score: it grows with complexity, and falls as more of the lines run",
    },
  ].filter((column) => column && !all.every(column.isEmptyFor));
  const selections = {
    "all": () => true,
    "never-ran": ({ calls }) => calls === "0",
    "partly-ran": ({ calls, lines, branches, regions }) =>
      calls !== "0" && [lines, branches, regions].some(([found, hit]) => hit < found),
  };
  return new List(columns, { sort: knowsComplexity ? "risk" : "function", show: "all" }, (list) => {
    const rows = list.matching(all.filter(selections[list.choices.show]), ({ name, file }) => `${name} ${file.path}`);
    return { rows: list.sorted(rows), summary: shareText(rows.length, all.length, "function") };
  });
}

)web",
    R"web(// Puts files into folders, and adds up their figures.

const ROWS_OPEN_AT_FIRST = 100;

function addFigures(sum, figures) {
  figures.forEach((figure, i) => (sum[i] = (sum[i] ?? 0) + figure));
  return sum;
}

/** Each file has a `path` with forward slashes, and `figures`. Gives the top folder. */
function folderTree(files) {
  const folder = (label, path) => ({ label, path, children: [], figures: [], tags: [] });
  const top = folder("", "");
  const folders = new Map();
  for (const file of files) {
    let parent = top;
    for (const part of file.path.match(/[^/]*\//g) ?? []) {
      const path = parent.path + part;
      if (!folders.has(path)) parent.children.push(folders.set(path, folder(part, path)).get(path));
      parent = folders.get(path);
      addFigures(parent.figures, file.figures);
    }
    parent.children.push({ ...file, label: file.path.slice(parent.path.length) });
  }
  // A folder that holds only a folder shares its row. The top levels start open, while they are few.
  let rows = top.children.length;
  const queue = top.children.filter((node) => node.children);
  for (const node of queue) {
    while (node.children.length === 1 && node.children[0].children) {
      Object.assign(node, node.children[0], { label: node.label + node.children[0].label });
    }
    rows += node.children.length;
    node.startsOpen = rows <= ROWS_OPEN_AT_FIRST || (top.children.length === 1 && node === queue[0]);
    for (const child of node.children) if (child.children) queue.push(child);
  }
  return top;
}

)web",
    R"web(// Which tests ran what. It is in a file of its own, tests.js, which is only loaded when somebody asks.
//
// That file has the `names` of the tests, the `sets` of tests by their ids, and for each of the `files` pairs of a
// set's id and the number of lines that this set ran. A test is chosen by the address: "?test=NAME".

let loadingTests;

function testIndex() {
  loadingTests ??= new Promise((resolve, reject) => document.head.append(element("script", {
    src: pageAddress("tests.js"),
    onload: () => resolve(window.covkitTests),
    onerror: () => reject(new Error("tests.js is missing from this report")),
  })));
  return loadingTests;
}

/** A set is written as lengths in base 36, of tests that are not in it and that are, by turns. */
function testsOfSet(index, id) {
  const tests = [];
  let next = 0;
  index.sets[id].split(" ").forEach((word, i) => {
    const end = next + parseInt(word, 36);
    for (; i % 2 && next < end; ++next) tests.push(next);
    next = end;
  });
  return tests;
}

const testQuery = (name) => `?${new URLSearchParams({ test: name })}`;

/** For each file, how many of its lines the chosen test ran. */
function linesOfTest({ index, sets }) {
  return index.files.map((pairs) => pairs.reduce((sum, [id, lines]) => sum + (sets.has(id) ? lines : 0), 0));
}

/** Says on the page which test is chosen, and gives { index, sets } with the ids of its sets. Null if none is. */
async function showChosenTest(effect) {
  const name = new URLSearchParams(location.search).get("test");
  if (name === null) return null;
  const index = "tests" in document.querySelector("main").dataset ? await testIndex() : { names: [] };
  const test = index.names.indexOf(name);
  const clear = element("a", { href: location.pathname }, "Show all tests");
  clear.onclick = () => (clear.hash = location.hash);
  document.querySelector(".toolbar").append(element("p", { id: "chosen-test" },
    ...(test < 0 ? ["This report has no test ", element("b", {}, name), ". "]
      : ["Test ", element("b", {}, name), ". ", element("span", {}, effect, " ")]), clear));
  if (test < 0) return null;
  const keepTest = () => {
    for (const link of document.querySelectorAll("nav .keeps-test, .pages a")) link.search = location.search;
  };
  keepTest();
  if (document.querySelector("main > .pages")) readUntil().then(keepTest);  // They are also at the foot.
  const ids = Object.keys(index.sets).map(Number);
  return { index, sets: new Set(ids.filter((id) => testsOfSet(index, id).includes(test))) };
}

)web",
    R"web(// The index: components, and files as a tree or a flat list.

// Where things stand in a file's figures. The lines and the other kinds of point follow, each as found and hit.
const BY_TEST = 0, CHANGED = 1, GAINED = 3, LOST = 4, OTHERS_LOST = 5, KINDS = 6;
const NO_COMPONENT = "(other files)";

function figureColumns({ kinds, hasBase }, total, hasTest) {
  const pair = (at) => ({ figures }) => [figures[at], figures[at + 1]];
  const count = (title, countOf, tone) => countColumn(title, ({ figures }) => countOf(figures) ?? 0,
    { tone: () => tone, text: (figure) => String(figure || "") });
  return [
    hasTest && {
      ...rateColumn("This test", ({ figures }) => [figures[KINDS], figures[BY_TEST]], { withBar: true, graded: false }),
      descending: true,
    },
    rateColumn(kinds[0], pair(KINDS), { withBar: !hasTest }),
    count("Missed", (figures) => figures[KINDS] - figures[KINDS + 1] || 0, ""),
    total[CHANGED] && rateColumn("Changed", pair(CHANGED)),
    hasBase && count("Gained", (figures) => figures[GAINED], "high"),
    hasBase && count("Lost", (figures) => figures[LOST], "alarm"),
    total[OTHERS_LOST] && {
      ...count("Also lost", (figures) => figures[OTHERS_LOST], "alarm"),
      help: "Functions, branches, conditions and regions that lost their coverage",
    },
    ...kinds.map((kind, i) => i && total[KINDS + 2 * i] && rateColumn(kind, pair(KINDS + 2 * i))),
  ].filter(Boolean);
}

function componentRows(names, files) {
  if (!names.length) return [];
  const rows = [...names, NO_COMPONENT].map((path) => ({ path, isComponent: true, figures: [], members: [] }));
  for (const file of files) {
    for (const at of file.components.length ? file.components : [names.length]) {
      addFigures(rows[at].figures, file.figures);
      rows[at].members.push(file);
    }
  }
  return rows.filter((row) => row.path !== NO_COMPONENT || row.members.some((file) => file.page));
}

function componentCell(list, { path, members }) {
  const chosen = list.choices.component === path;
  const button = element("button", { id: `component:${path}` }, path);
  button.setAttribute("aria-pressed", chosen);
  button.onclick = () => list.choose({ component: chosen ? "" : path });
  return [button, ...tagNodes([[`component, ${counted(members.length, "file")}`, ""]])];
}

const isOpen = (list, folder) => folder.startsOpen !== list.memory.toggled.includes(folder.path);

function folderButton(list, folder) {
  const button = element("button", { id: `folder:${folder.path}` }, folder.label);
  button.setAttribute("aria-expanded", isOpen(list, folder));
  button.onclick = () => {
    const others = list.memory.toggled.filter((path) => path !== folder.path);
    list.remember({ toggled: others.length < list.memory.toggled.length ? others : [...others, folder.path] });
  };
  return button;
}

function nameCell(list, node) {
  if (node.isComponent) return componentCell(list, node);
  const label = node.label ?? node.path;
  const name = node.children ? folderButton(list, node)
    : node.page ? element("a", { href: pageAddress(node.page) + location.search }, label)
      : element("span", { className: "no-page" }, label);
  const cell = element("div", { className: "name" }, name, ...tagNodes(node.tags));
  cell.style.setProperty("--depth", node.depth ?? 0);
  return [cell];
}

function treeRows(list, folder, depth, rows) {
  const children = list.sorted(folder.children);
  if (list.choices.sort === "name") children.sort((a, b) => !a.children - !b.children);
  for (const child of children) {
    rows.push(Object.assign(child, { depth }));
    if (child.children && isOpen(list, child)) treeRows(list, child, depth + 1, rows);
  }
  return rows;
}

async function startIndex() {
  const data = listData();
  const chosen = await showChosenTest("Only the files that it ran are listed.");
  const byTest = chosen && linesOfTest(chosen);
  const all = data.files.map(([path, page, tags, changed, components, figures], i) =>
    ({ path, page, tags, changed, components, figures: [byTest?.[i] ?? 0, ...figures] }));
  const components = componentRows(data.components, all);
  const total = all.reduce((sum, file) => addFigures(sum, file.figures), []);

  let owner;
  const columns = [{ title: "Name", key: (node) => node.path, cell: (node) => nameCell(owner, node) },
                   ...figureColumns(data, total, Boolean(chosen))];
  return new List(columns, { view: "tree", component: "" }, (list) => {
    owner = list;
    const { view, filter, component } = list.choices;
    const among = components.find(({ path }) => path === component)?.members ?? all;
    const wanted = among.filter((file) => (view !== "changed" || file.changed) && (!chosen || file.figures[BY_TEST]));
    const files = list.matching(wanted, (file) => file.path);
    return {
      above: filter.trim() && !component ? [] : list.sorted(components),
      rows: view === "tree" && !filter.trim() ? treeRows(list, folderTree(files), 0, []) : list.sorted(files),
      summary: shareText(files.length, all.length, "file"),
    };
  });
}

)web",
    R"web(// A little syntax colour for the chunks of a listing that are near the window.
//
// It paints ranges and changes no node, so what the browser's search has found stays found.

const C_LIKE = /^(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inc|inl|ipp|tcc|cu|cuh|hip|m|mm|java|js|ts|go|rs|kt|swift)$/i;
const KEYWORDS = "auto bool break case catch char class const constexpr continue default delete do double else enum " +
  "explicit extern false float for friend goto if inline int long namespace new noexcept nullptr operator override " +
  "private protected public return short sizeof static struct switch template this throw true try typedef typename " +
  "union unsigned using virtual void volatile while";
const TOKEN = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$))/.source,
  /("(?:\\.|[^"\\])*"?|'(?:\\.[^']{0,8}|[^'\\])')/.source,
  `(^\\s*#\\s*\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`].join("|"), "g");
const LONGEST_COLOURED_LINE = 1000;

/** The nodes with a row's source text. */
function sourceNodes(row) {
  return [...row.childNodes].map((node) => (node.localName === "mark" ? node.firstChild : node))
    .filter((node) => node?.nodeType === Node.TEXT_NODE);
}

/** Calls `onToken(kind, range)`, and returns whether the row ends within a comment. */
function scanRow(row, inComment, onToken) {
  const nodes = sourceNodes(row);
  const lead = inComment ? "/* " : "";
  const text = (lead + nodes.map((node) => node.data).join("")).replace(/\n$/, "");
  if (text.length > LONGEST_COLOURED_LINE) return inComment;
  const place = (position) => {
    let offset = Math.max(position - lead.length, 0);
    for (const node of nodes) {
      if (offset <= node.length) return [node, offset];
      offset -= node.length;
    }
  };
  let open = false;
  for (const match of text.matchAll(TOKEN)) {
    const [startContainer, startOffset] = place(match.index);
    const [endContainer, endOffset] = place(match.index + match[0].length);
    onToken(match[1] ? "comment" : match[2] ? "string" : "keyword",
      { startContainer, startOffset, endContainer, endOffset });
    open = match[0].startsWith("/*") && !match[0].slice(2).endsWith("*/");
  }
  return open;
}

function scanChunk(chunk, startsInComment, onToken) {
  let inComment = startsInComment;
  for (const row of chunk.children) {
    if (row.className === "gap") inComment = false;
    else if (row.id) inComment = scanRow(row, inComment, onToken);
  }
  return inComment;
}

function chunkBefore(chunk) {
  const pause = chunk?.parentNode.previousElementSibling;
  return chunk?.previousElementSibling ?? pause?.previousElementSibling?.lastElementChild;
}

/** Colours the chunk, and gives the function that undoes it. */
function colourChunk(chunk) {
  if (!CSS.highlights || !C_LIKE.test(chunk.closest(".code").dataset.extension)) return () => {};
  const painted = [];
  // Only two chunks are read to find a comment that is still open, so the work does not grow with the file.
  const inComment = [chunkBefore(chunkBefore(chunk)), chunkBefore(chunk)]
    .reduce((open, before) => Boolean(before) && scanChunk(before, open, () => {}), false);
  scanChunk(chunk, inComment, (kind, ends) => {
    if (!CSS.highlights.has(kind)) CSS.highlights.set(kind, new Highlight());
    const range = new StaticRange(ends);
    CSS.highlights.get(kind).add(range);
    painted.push([kind, range]);
  });
  return () => painted.forEach(([kind, range]) => CSS.highlights.get(kind).delete(range));
}

)web",
    R"web(// The panel below a line, with its branches, its conditions and the tests that ran it.

const TESTS_AT_FIRST = 10;
const UNNAMED_BRANCHES = "This data does not say which operand or outcome a branch stands for. Compilers list two " +
  "for each condition, in the order of the compiled code, and GCC adds two for each call that may throw.";

function decisionNodes(button) {
  const lines = button.title.split("\n");
  return [
    element("ul", {}, ...lines.map((line) => element("li", { className: line.startsWith("\u{2713}") ? "" : "open" }, line))),
    button.classList.contains("unnamed") ? element("p", {}, UNNAMED_BRANCHES) : "",
  ];
}

async function testNodes(row, id) {
  if (id === "0") return [element("p", {}, "It ran outside any test.")];
  const index = await testIndex();
  const names = testsOfSet(index, id).map((test) => index.names[test]);
  const item = (name) => element("li", {}, element("a", { href: `${testQuery(name)}#${row.id}` }, name));
  const list = element("ul", { className: "tests" }, ...names.slice(0, TESTS_AT_FIRST).map(item));
  const more = element("button", { hidden: names.length <= TESTS_AT_FIRST }, `Show all ${names.length}`);
  more.onclick = () => {
    for (const name of names.slice(TESTS_AT_FIRST)) list.append(item(name));
    list.children[TESTS_AT_FIRST].firstChild.focus();
    more.remove();
  };
  return [element("p", {}, `Run by ${counted(names.length, "test")}. Click a name to see what it covers.`), list, more];
}

const hasDetailsOpen = (row) => row.nextElementSibling?.localName === "aside";

function showDetails(row, shown) {
  if (shown === hasDetailsOpen(row)) return;
  for (const button of row.querySelectorAll("button")) button.setAttribute("aria-expanded", shown);
  if (!shown) return row.nextElementSibling.remove();
  const count = row.querySelector(".count, b");
  const decisions = row.querySelector(".ways");
  const panel = element("aside", {},
    count ? element("p", { className: "exact-count" }, `Count: ${count.textContent}`) : "",
    ...(decisions ? decisionNodes(decisions) : []));
  row.after(panel);
  if (!count?.dataset.tests) return;
  testNodes(row, count.dataset.tests).then((nodes) => panel.append(...nodes), ({ message }) => panel.append(message));
}

)web",
    R"web(// The toolbar stays at the top of the window, with headings below it. This keeps the focus from going under them.

/** How far down the window is covered above `node`. */
function coveredAbove(node) {
  const heading = node?.closest("table.list, .change")?.querySelector("thead, h2");
  const bar = document.querySelector(".toolbar");
  return bar.offsetHeight + (heading && !heading.contains(node) ? heading.offsetHeight : 0);
}

function startToolbar(bar) {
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

)web",
    R"web(// Steps from one place of interest to the next.
//
// The first row of each place has a class such as "to-miss", so a step is a binary search. The toolbar's options say
// how many places there are, and for a large change which pages come next. A step to a place that the browser has not
// read yet waits for it, and later steps wait their turn.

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
  say("Loading\u{2026}");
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

function markRow(row) {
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
async function addStops(kind, label) {
  const stops = collectStops(kind);
  const option = Object.assign(new Option(`${label} (\u{2026})`, kind), { disabled: true });
  byId("stops").add(option);
  await readUntil(() => stops.length);
  if (stops.length) {
    Object.assign(option, { disabled: false, selected: true });
    for (const id of ["stops", "next", "previous"]) byId(id).disabled = false;
  }
  await readUntil();
  option.text = `${label} (${stops.length})`;
}

function startStepping() {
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

)web",
    R"web(// Pages with source text: one file, or the changes.
//
// The rows are plain HTML in blocks of chunks, which the browser lays out only near the window. Work on rows follows
// suit.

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

async function startListing() {
  document.addEventListener("click", onRowClick);
  window.addEventListener("hashchange", openLinkedFunction);
  openLinkedFunction();
  startStepping();
  watchChunks();
  await markChosenTest();
}

)web",
    R"web(// The list of tests. Choosing one leads to the files that it ran.

async function startTests() {
  const index = await testIndex();
  const all = index.names.map((name) => ({ name, lines: 0, own: 0, files: 0, lastFile: -1 }));
  index.files.forEach((pairs, file) => {
    for (const [id, lines] of pairs) {
      const tests = testsOfSet(index, id);
      for (const test of tests) {
        all[test].lines += lines;
        if (all[test].lastFile !== file) ++all[test].files;
        all[test].lastFile = file;
      }
      if (tests.length === 1) all[tests[0]].own += lines;
    }
  });
  const files = document.querySelector("nav a").getAttribute("href");
  const link = (name) => element("a", { href: files + testQuery(name) }, name);
  const columns = [
    { title: "Test", key: ({ name }) => name, cell: ({ name }) => [link(name)] },
    countColumn("Files", (test) => test.files),
    countColumn("Lines", (test) => test.lines),
    { ...countColumn("Own lines", (test) => test.own), help: "Lines that no other test ran" },
  ];
  return new List(columns, {}, (list) => {
    const rows = list.matching(all, ({ name }) => name);
    return { rows: list.sorted(rows), summary: shareText(rows.length, all.length, "test") };
  });
}

)web",
    R"web(// Starts what the page needs. scripts/web_assets.py joins this file and all that it imports into covkit.js, since a
// page that is opened from a disk cannot load modules. So the names at the top level of all files must differ.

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

)web",
};

inline constexpr std::string_view html_style[] = {
    R"web(/* What all pages share.

   Covered is blue and uncovered is orange, which people who confuse red and green tell apart.
   No state is told by colour alone: each also has a mark or a word. */
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f8fa; --rule: #d8dee4; --text: #1f2328; --faint: #59636e; --link: #0a5bc4;
  --hit: #1763c0; --hit-back: #e6f0fc; --miss: #b03900; --miss-back: #ffdfcb; --miss-mark: #ffc6a1;
  --part: #8a6200; --part-back: #fff5cc;
  --keyword: #7a36c2; --string: #0b6560;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --panel: #181e26; --rule: #323a45; --text: #e3e8ee; --faint: #9aa5b1; --link: #79b8ff;
    --hit: #62a8f7; --hit-back: #13263e; --miss: #ff9a5c; --miss-back: #4a2410; --miss-mark: #6e3212;
    --part: #e6c252; --part-back: #322b10;
    --keyword: #cfa9ff; --string: #7fd6cb;
  }
}

* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
main { max-width: 1500px; margin: 0 auto; padding: 0 24px 48px; overflow-wrap: anywhere; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
small, output { color: var(--faint); font-size: 12px; font-weight: 400; }
button, input, select { font: inherit; color: inherit; }
button, summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
thead th { color: var(--faint); font: 600 12px system-ui, sans-serif; }
main > details { margin: 8px 0; }
main > details > summary { padding: 4px 0; font-weight: 600; }

header { display: flex; flex-wrap: wrap; gap: 0 20px; align-items: baseline; padding: 0 max(24px, calc(50% - 726px));
  background: var(--panel); border-bottom: 1px solid var(--rule); }
header b { padding: 9px 0; font-size: 16px; overflow-wrap: anywhere; }
header > span { margin-left: auto; }
nav a { display: inline-block; padding: 12px 12px 10px; color: var(--text); border-bottom: 2px solid transparent; }
nav a[aria-current] { border-color: var(--link); font-weight: 600; }

.cards { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 12px; }
.card { display: grid; flex: 1 1 130px; max-width: 300px; gap: 3px; align-content: start; padding: 10px 14px;
  border: 1px solid var(--rule); border-radius: 8px; }
.card span { color: var(--faint); }
.card b { font-size: 24px; line-height: 1.15; }
progress { appearance: none; width: 100%; height: 7px; overflow: hidden; border: 0; border-radius: 4px;
  background: var(--rule); vertical-align: middle; }
progress::-webkit-progress-bar { background: var(--rule); }
progress::-webkit-progress-value { background: currentColor; }
progress::-moz-progress-bar { background: currentColor; }
.high { color: var(--hit); }
.medium { color: var(--part); }
.low, .alarm { color: var(--miss); }
.alarm { font-weight: 700; }
progress.medium { color: #dba91c; }
progress.low { color: #e8682a; }

.notice { margin: 8px 0; padding: 8px 12px; background: var(--panel); border-left: 3px solid var(--faint); }
.notice:has(ul) { display: grid; grid-template-columns: 9em minmax(0, 1fr); padding-block: 6px; }
.notice ul { margin: 0; padding-left: 20px; }
.notice.passed { background: var(--hit-back); border-color: var(--hit); }
.notice.warning { background: var(--part-back); border-color: var(--part); }
.notice.failed { background: var(--miss-back); border-color: var(--miss); }
.tag { display: inline-block; padding: 0 7px; border: 1px solid; border-radius: 9px; color: var(--faint); background: var(--page);
  font: 600 11px system-ui, sans-serif; white-space: normal; user-select: none; }
.tag.lost, .tag.failed { color: var(--page); background: var(--miss); border-color: var(--miss); }
.tag.gained, .tag.passed { color: var(--hit); }
.tag.warning { color: var(--part); }

.toolbar { position: sticky; top: 0; z-index: 3; display: flex; flex-wrap: wrap; gap: 6px 10px; align-items: center;
  padding: 8px 0; background: var(--page); border-bottom: 1px solid var(--rule); }
.toolbar h1 { flex: 1 1 auto; margin: 0; font-size: 15px; }
.toolbar h1 .folder { color: var(--faint); font-weight: 400; }
.toolbar :is(button, select, input), #more { height: 30px; padding: 0 10px; background: var(--panel);
  border: 1px solid var(--rule); border-radius: 6px; white-space: nowrap; }
.toolbar :disabled { opacity: .5; cursor: default; }
#filter { flex: 0 1 360px; min-width: 0; background: var(--page); }
#chosen-test { flex-basis: 100%; margin: 0; padding: 4px 10px; background: var(--hit-back); border-radius: 6px; }
kbd { padding: 0 4px; color: var(--faint); border: 1px solid var(--rule); border-radius: 4px; font: 11px var(--mono); }

@media (max-width: 700px) {
  main { padding-inline: 6px; }
  header { gap: 0 8px; padding-inline: 6px; }
  header nav { order: 1; flex-basis: 100%; }
  nav a { padding: 4px 9px 8px; }
  .notice:has(ul) { display: block; font-size: 13px; }
  .cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(100px, 1fr)); gap: 6px; margin-block: 8px; }
  .card { padding: 6px 8px; font-size: 12px; }
  .card b { font-size: 18px; }
  .toolbar { gap: 4px 6px; margin-inline: -6px; padding: 6px; }
  .toolbar h1 { flex-basis: 100%; font-size: 13px; }
  .toolbar kbd, #chosen-test span { display: none; }
  #filter { flex: 1 1 120px; }
  #stops { flex: 1 1 0; min-width: 0; padding: 0 4px; }
}

)web",
    R"web(/* The lists of files, functions and tests. The script picks the roomiest of three densities that fits. */
.list { border-collapse: separate; border-spacing: 0; }
.list thead { position: sticky; z-index: 2; background: var(--page); }
.list :is(th, td) { padding: 4px 10px; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
.list tr > :first-child { width: 100%; min-width: 260px; padding-left: 4px; text-align: left; white-space: normal; }
.list tr > :nth-child(n+3) { border-left: 1px solid var(--rule); }
.list tbody tr:hover, .list .above { background: var(--panel); }
.list .above tr:last-child > * { border-bottom-width: 3px; }
.list button { padding: 0; background: none; border: 0; text-align: left; font-weight: 600; }
.list th button { padding: 4px 0; }
.list th[aria-sort] { color: var(--text); }
.list th[aria-sort=ascending] button::after { content: "\A0\25B4"; }
.list th[aria-sort=descending] button::after { content: "\A0\25BE"; }
.list td button::before { content: "\25B8"; display: inline-block; width: 16px; color: var(--faint); }
.list td button[aria-expanded=true]::before { content: "\25BE"; }
.list td button[aria-pressed]::before { content: "\25CB"; }
.list td button[aria-pressed=true]::before { content: "\25CF"; color: var(--link); }
.list .name { padding-left: calc(16px + var(--depth) * 18px); }
.list .name button { margin-left: -16px; }
.list progress { width: 110px; margin-right: 4px; }
.list .rate { display: inline-block; width: 6.5ch; }
.roomy progress + .rate { color: inherit; }
.list small { display: inline-block; width: var(--fraction); margin-left: 8px; }
.list :is(.none, .no-page, .place) { color: var(--faint); }
.list .function { font: 13px var(--mono); }
.list .place { font-size: 12px; }
#more { margin-top: 12px; }

.list:not(.roomy) :is(small, progress) { display: none; }

/* The name has a line to itself, and the figures stand below it. */
.list.stacked, .stacked :is(thead, tbody) { display: block; }
.stacked tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(58px, 1fr)); padding: 3px 4px;
  border-bottom: 1px solid var(--rule); }
.list.stacked tr > *, .list.stacked .above tr:last-child > * { padding: 0; border: 0; font-size: 12px; white-space: normal; }
.list.stacked tr > :first-child { grid-column: 1 / -1; min-width: 0; }
.list.stacked td:first-child { font-size: 14px; }
.list.stacked th button { font-size: 10px; font-weight: 400; white-space: nowrap; }
.stacked .name { padding-left: calc(16px + var(--depth) * 10px); }
.stacked .rate { width: auto; }

/* Tables that need no script. */
.plain { width: auto; }
.plain tr > * { padding: 2px 10px; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: top; }
.plain tr > :first-child, .plain.words tr > * { text-align: left; }
#categories tr > :not(:first-child) { overflow-wrap: normal; }
#categories, #changed-files > div { overflow: auto; }
#changed-files > div { max-height: 50vh; }

#functions { scroll-margin-top: 90px; }
#functions :is(table, thead, tbody) { display: block; font: 12px/20px var(--mono); }
#functions tbody { content-visibility: auto; contain-intrinsic-height: auto 2000px; }
#functions tr { display: grid; grid-template-columns: 64px 110px minmax(0, 1fr); scroll-margin-top: 35vh;
  border-bottom: 1px solid var(--rule); }
#functions tr > * { padding: 1px 8px; text-align: right; }
#functions tr > :last-child { text-align: left; }
#functions .miss { background: var(--miss-back); }
#functions .part { background: var(--part-back); }
#functions .miss > :nth-child(2) { color: var(--miss); font-weight: 700; }
#functions pre { max-height: 60vh; margin: 2px 0 4px 14px; overflow: auto; color: var(--faint); font: inherit;
  white-space: pre-wrap; }

@media (max-width: 700px) {
  #functions tr { grid-template-columns: 44px 60px minmax(0, 1fr); }
  #functions tr > *, .plain tr > * { padding-inline: 3px; }
}

)web",
    R"web(/* Source text. A row is one block with the text in it, and the rest stands in its left padding. The page sets the
   widths of those columns in characters: --line, --count and --ways. */
.code {
  --line-end: calc(var(--line) * 1ch + 16px);
  --count-end: calc(var(--line-end) + var(--count) * 1ch + 28px);
  --gutter: calc(var(--count-end) + var(--ways) * 1ch + 6px);
  --indent: 24px;
  font: 12.5px/20px var(--mono);
  tab-size: 4;
}

/* For a server that forbids a page to set them. */
@property --line { syntax: "<integer>"; inherits: true; initial-value: 6; }
@property --count { syntax: "<integer>"; inherits: true; initial-value: 9; }
@property --ways { syntax: "<integer>"; inherits: true; initial-value: 9; }

/* The browser lays out only the blocks and chunks near the window, and its search still finds the others. */
row-block, .chunk { display: block; content-visibility: auto; contain-intrinsic-height: auto calc(var(--rows) * 20px); }
row-block { --rows: 1000; }
.chunk { --rows: 50; }
.chunk > div, .columns { position: relative; min-height: 20px; padding-left: calc(var(--gutter) + var(--indent));
  white-space: pre-wrap; scroll-margin-top: 35vh; }
.chunk > div > :is(a, b, button), .columns > * { position: absolute; top: 0; padding: 0 8px 0 0; border: 0;
  background: none; font-weight: 400; text-align: right; white-space: nowrap; user-select: none; }
.chunk > div > a, .columns > :first-child { left: 0; width: var(--line-end); color: var(--faint); }
.chunk > div > a:hover { color: var(--link); }
.chunk > div > :is(b, .count), .columns > :nth-child(2) { left: var(--line-end);
  width: calc(var(--count-end) - var(--line-end)); }
.chunk > div > .count { text-decoration: underline dotted; text-underline-offset: 3px; }
.chunk > div > .ways, .columns > :nth-child(3) { right: calc(100% - var(--gutter) + 4px); padding: 0 4px; }
.chunk > div > .ways { top: 1px; border: 1px solid transparent; border-radius: 4px; color: var(--faint); line-height: 16px; }
.chunk > .part > .ways.open { color: var(--text); border-color: var(--part); }
.columns { margin: 3px 0; color: var(--faint); }
.columns > * { font-weight: inherit; }

.chunk > .hit { background: linear-gradient(to right, var(--hit-back) var(--gutter), transparent 0); }
.chunk > .hit > :is(b, .count) { color: var(--hit); }
.chunk > .miss, .legend .miss { background: var(--miss-back); }
.chunk > .part, .legend .part { background: var(--part-back); }
.chunk > .miss > b, .legend .miss { color: var(--miss); font-weight: 700; }
.chunk > .miss > b::before, .legend .miss::before { content: "\2717"; }
.chunk > .part > :is(b, .count)::before, .legend .part::before { content: "\25D0"; color: var(--part); }
.chunk > div > :is(b, .count)::before { position: absolute; left: 2px; }
main mark { background: var(--miss-mark); color: inherit; border-bottom: 2px solid var(--miss); }
.chunk > .added::before { content: "+"; position: absolute; top: 0; bottom: 0; left: var(--gutter); padding-left: 5px;
  border-left: 3px solid var(--text); font-weight: 700; }
.chunk > .note { color: var(--faint); font-style: italic; user-select: none; }
.chunk > .unmeasured { padding: 6px 12px; background: var(--part-back); font: 13px/20px system-ui, sans-serif; }
.chunk > .gap { min-height: 10px; background: var(--panel); border-block: 1px dashed var(--rule); }
.chunk > .current, row-block:not(:defined) :target { outline: 2px solid var(--link); outline-offset: -2px; }

.one-test .chunk > :is(.hit, .part, .miss):not(.by-test) { background: none; opacity: .6; }
.one-test .chunk > .by-test { background: var(--hit-back); box-shadow: inset 4px 0 var(--hit); }

.chunk aside { padding: 4px 8px 6px calc(var(--gutter) + var(--indent)); background: var(--panel);
  border-block: 1px solid var(--rule); }
.chunk aside p { max-width: 100ch; margin: 2px 0; color: var(--faint); font: 12px/18px system-ui, sans-serif; }
.chunk aside ul { max-height: 40vh; margin: 0; padding: 0; overflow: auto; list-style: none; }
.chunk aside .open { color: var(--miss); }
.chunk aside button { padding: 0 8px; background: var(--page); border: 1px solid var(--rule); border-radius: 4px; }
.chunk aside .exact-count:not(:only-child) { display: none; }

::highlight(comment) { color: var(--faint); }
::highlight(keyword) { color: var(--keyword); }
::highlight(string) { color: var(--string); }

.legend { margin: 6px 0; color: var(--faint); font-size: 12px; }
.legend > span { margin-right: 12px; white-space: nowrap; }
.legend i { display: inline-block; width: 18px; height: 16px; margin-right: 4px; border-radius: 3px; text-align: center;
  vertical-align: middle; font: 700 12px/16px var(--mono); }
.legend .hit { background: var(--hit-back); }
.legend .added::before { content: "+"; color: var(--text); }

.change { margin-top: 16px; border: 1px solid var(--rule); border-radius: 8px; overflow: clip; scroll-margin-top: 90px; }
.change h2 { position: sticky; z-index: 2; margin: 0; padding: 8px 12px; background: var(--panel);
  border-bottom: 1px solid var(--rule); font-size: 14px; }
.change h2 small { margin: 0 6px; }
.pages a { display: inline-block; padding: 2px 8px; }
.pages [aria-current] { color: var(--text); font-weight: 700; }

/* On a phone the gutter has short numbers only, and the branches go to the end of their line. */
@media (max-width: 700px) {
  .code { --line-end: calc(var(--line) * 6.1px + 4px); --count-end: calc(var(--line-end) + 30px);
    --gutter: var(--count-end); --indent: 10px; margin-inline: -6px; font-size: 11.5px; line-height: 18px; tab-size: 2; }
  .columns { display: none; }
  .chunk > div { min-height: 18px; }
  .chunk > div > :is(a, b, .count) { padding-right: 2px; font-size: 10px; }
  .chunk > div > [data-short] { font-size: 0; }
  .chunk > div > [data-short]::after { content: attr(data-short); font-size: 10px; vertical-align: top; }
  .chunk > div > :is(b, .count)::before { left: 100%; padding-left: 1px; font-size: 10px; }
  .chunk > .added > :is(b, .count)::before { display: none; }
  .chunk > .added::before { padding-left: 1px; border-left-width: 2px; font-size: 10px; }
  .chunk > div > .ways { position: static; float: right; margin: 0 2px; font-size: 10px; }
  .chunk aside { padding-left: 8px; }
  .chunk aside .exact-count:not(:only-child) { display: block; }
  .change { margin-inline: -6px; border-inline: 0; border-radius: 0; }
  .change .code { margin-inline: 0; }
  .change h2 { padding: 6px; font-size: 13px; }
}

)web",
};
// clang-format on

}  // namespace covkit::detail::reports
