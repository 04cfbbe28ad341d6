// Which tests ran what. It is in a file of its own, tests.js, which is only loaded when somebody asks.
//
// That file has the `names` of the tests, the `sets` of tests by their ids, and for each of the `files` pairs of a
// set's id and the number of lines that this set ran. A test is chosen by the address: "?test=NAME".
import { readUntil } from "./arrival.js";
import { element, pageAddress } from "./dom.js";

let loadingTests;

export function testIndex() {
  loadingTests ??= new Promise((resolve, reject) => document.head.append(element("script", {
    src: pageAddress("tests.js"),
    onload: () => resolve(window.covkitTests),
    onerror: () => reject(new Error("tests.js is missing from this report")),
  })));
  return loadingTests;
}

/** A set is written as lengths in base 36, of tests that are not in it and that are, by turns. */
export function testsOfSet(index, id) {
  const tests = [];
  let next = 0;
  index.sets[id].split(" ").forEach((word, i) => {
    const end = next + parseInt(word, 36);
    for (; i % 2 && next < end; ++next) tests.push(next);
    next = end;
  });
  return tests;
}

export const testQuery = (name) => `?${new URLSearchParams({ test: name })}`;

/** For each file, how many of its lines the chosen test ran. */
export function linesOfTest({ index, sets }) {
  return index.files.map((pairs) => pairs.reduce((sum, [id, lines]) => sum + (sets.has(id) ? lines : 0), 0));
}

/** Says on the page which test is chosen, and gives { index, sets } with the ids of its sets. Null if none is. */
export async function showChosenTest(effect) {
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
