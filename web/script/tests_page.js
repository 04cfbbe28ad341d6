// The list of tests. Choosing one leads to the files that it ran.
import { countColumn } from "./columns.js";
import { element } from "./dom.js";
import { List, shareText } from "./list.js";
import { testIndex, testQuery, testsOfSet } from "./test_index.js";

export async function startTests() {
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
