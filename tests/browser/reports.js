// Makes the reports that the tests and the benchmark open. Each is a small project in a folder of its own.
"use strict";

const { spawnSync } = require("node:child_process");
const { mkdirSync, readdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");

const MARKUP = "<img src=x onerror=alert(1)>\"'&amp;";

const times = (count, each) => Array.from({ length: count }, (_, i) => each(i));
const record = (path, ...lines) => `SF:${path}\n${lines.flat().join("\n")}\nend_of_record\n`;
const newFile = (path, lines) =>
  `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join("")}`;

class Reports {
  #covkit;
  #folder;

  constructor(covkit, folder) {
    this.#covkit = covkit;
    this.#folder = folder;
  }

  /** Gives the path of the index, and a function from the start of a page's name to its path. */
  #make(name, files, words, { index = "index", status = 0 } = {}) {
    const root = join(this.#folder, name);
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const run = spawnSync(this.#covkit, [...words.split(" "), "--root", ".", "-o", `out/${index}.html`], { cwd: root });
    if (run.status !== status) throw new Error(`covkit ${words}: ${run.error ?? run.stderr}`);
    const pages = join(root, "out", `${index}_files`);
    const page = (start) => join(pages, readdirSync(pages).find((each) => each.startsWith(start)));
    return { index: join(root, "out", `${index}.html`), page };
  }

  /** In src/a.c, line 3 is new and line 150 lost. src/net/socket.c lost only a branch. One of two gates fails. */
  change() {
    const tracefile = (last) => record("src/a.c", "FN:2,_Z1fi", "FNDA:1,_Z1fi", "BRDA:2,0,0,1", "BRDA:2,0,1,0",
      "DA:2,1", "DA:3,0", "DA:4,0", "DA:5,123456789", "DA:100,1", "DA:101,0", "DA:149,1", `DA:150,${last}`) +
      record("src/net/socket.c", "BRDA:1,0,0,1", `BRDA:1,0,1,${last}`, "DA:1,1") + record(`${MARKUP}.c`, "DA:1,0");
    const code = times(200, (i) => (i === 2 ? "b;" : `    call_with_a_long_name(first_argument, second, ${i + 1});`));
    return this.#make("change", {
      "now.info": tracefile(0) + record("src/moved.c", "DA:1,1"),
      "base.info": tracefile(1) + record("src/old.c", "DA:1,1") + record("src/gone.c", "DA:1,1"),
      "pr.diff": "--- a/src/a.c\n+++ b/src/a.c\n@@ -3 +3 @@\n-a;\n+b;\n" +
        newFile("src/fresh.c", ["int f(void) { return 1; }"]) +
        "--- a/src/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x;\n" +
        "diff --git a/src/old.c b/src/moved.c\nsimilarity index 100%\nrename from src/old.c\nrename to src/moved.c\n",
      "src/a.c": [`/* </script>${MARKUP} */ int x;`, ...code.slice(1)].join("\n"),
      "src/net/socket.c": "if (x) y;\n",
      "covkit.cfg": "[component network]\ninclude = src/net/*\n",
    }, "diff now.info --base base.info --patch pr.diff --fail-on-loss --fail-under 0",
    { index: "my report#1", status: 1 });
  }

  /** 450 files, with paths as Windows writes them. */
  manyFiles() {
    const records = times(450, (i) => record(`C:\\work\\d${i % 9}\\f${i}.c`, "DA:1,1"));
    return this.#make("many", { "a.info": records.join("") }, "report a.info");
  }

  /** Of every ten lines, the third ran in part and the fifth never. */
  longFile(lines) {
    const text = (n) => `  if (value_${n} > limit) total += scale(value_${n}, "text"); // line ${n}\n`;
    const points = (n) => [`DA:${n},${n % 10 === 5 ? 0 : n}`,
                           ...(n % 10 === 3 ? [`BRDA:${n},0,0,1`, `BRDA:${n},0,1,0`] : []),
                           ...(n % 20 === 1 ? [`FN:${n},f${n}`, `FNDA:1,f${n}`] : [])].join("\n");
    return this.#make(`long${lines}`, {
      "long.c": times(lines, (i) => text(i + 1)).join(""),
      "a.info": record("long.c", times(lines, (i) => points(i + 1))),
    }, "report a.info");
  }

  /** Three new files of 6,000 lines, in each of which lines 10 and 5,990 never ran. */
  largeChange() {
    const names = ["a.c", "b.c", "c.c"];
    const lines = times(6000, (i) => `call(${i});`);
    return this.#make("large", {
      ...Object.fromEntries(names.map((name) => [name, `${lines.join("\n")}\n`])),
      "a.info": names.map((name) => record(name, "DA:10,0", "DA:11,1", "DA:5990,0")).join(""),
      "pr.diff": names.map((name) => newFile(name, lines)).join(""),
    }, "diff a.info --patch pr.diff");
  }

  /** tangled() has three decisions and never ran, plain() never ran, and one of the eight instances of f ran. */
  functions() {
    const instances = [..."icdflmst"].map((type) => `FN:1,_Z1fI${type}EvT_`);
    return this.#make("functions", {
      "a.cc": "\n".repeat(30),
      "a.info": record("a.cc", instances, "FNDA:5,_Z1fIiEvT_", "FN:10,_Z5plainv", "FN:20,_Z7tangledv",
        times(6, (i) => `BRDA:${21 + (i >> 1)},0,${i % 2},-`), "DA:1,5", "DA:10,0", times(4, (i) => `DA:${20 + i},0`)),
    }, "report a.info");
  }

  /** Twelve tests run line 1 of a.c. Only t03 runs line 3, and only t04 runs b.c. */
  tests() {
    const test = (i) => `TN:t${String(i).padStart(2, "0")}\n` +
      record("a.c", "DA:1,1", "DA:2,0", `DA:3,${Number(i === 3)}`) + record("b.c", `DA:1,${Number(i === 4)}`);
    return this.#make("tests", { "a.c": "a;\nb;\nc;\n", "b.c": "d;\n", "a.info": times(12, test).join("") },
      "report a.info");
  }
}

module.exports = { MARKUP, Reports };
