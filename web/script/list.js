// A table that sorts and filters, and draws no more rows than are in use. The index, the functions and the tests are
// each one. What the user chose is in the address, so it can be passed on.
import { byId, counted, element, onKeys, setFragment } from "./dom.js";

const ROWS_AT_FIRST = 400;
const DENSITIES = ["roomy", "tight", "stacked"];

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const slug = (title) => title.toLowerCase().replaceAll(" ", "-");

export class List {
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
export const listData = () => JSON.parse(byId("entries").textContent);

/** "3 of 20 files", or "20 files". */
export const shareText = (count, all, noun) => (count === all ? "" : `${count} of `) + counted(all, noun);
