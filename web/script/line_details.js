// The panel below a line, with its branches, its conditions and the tests that ran it.
import { counted, element } from "./dom.js";
import { testIndex, testQuery, testsOfSet } from "./test_index.js";

const TESTS_AT_FIRST = 10;
const UNNAMED_BRANCHES = "This data does not say which operand or outcome a branch stands for. Compilers list two " +
  "for each condition, in the order of the compiled code, and GCC adds two for each call that may throw.";

function decisionNodes(button) {
  const lines = button.title.split("\n");
  return [
    element("ul", {}, ...lines.map((line) => element("li", { className: line.startsWith("✓") ? "" : "open" }, line))),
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

export const hasDetailsOpen = (row) => row.nextElementSibling?.localName === "aside";

export function showDetails(row, shown) {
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
