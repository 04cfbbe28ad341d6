// The index: components, and files as a tree or a flat list.
import { countColumn, rateColumn, tagNodes } from "./columns.js";
import { counted, element, pageAddress } from "./dom.js";
import { addFigures, folderTree } from "./folder_tree.js";
import { List, listData, shareText } from "./list.js";
import { linesOfTest, showChosenTest } from "./test_index.js";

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

export async function startIndex() {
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
