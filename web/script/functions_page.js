// The functions of the whole report, as they are written in the source.
import { countColumn, rateColumn, tagNodes } from "./columns.js";
import { element, pageAddress } from "./dom.js";
import { List, listData, shareText } from "./list.js";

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

export function startFunctions() {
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
