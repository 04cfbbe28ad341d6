#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include <covkit/algorithm/gate.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/load/change.hpp>

#include "support/checks.hpp"

namespace load_change_test {

using namespace covkit;
using namespace testing;
using detail::concat;

enum class fault { none, withheld, moved, stale };

/// A C file with its text and records before and after a random change.
struct made_file {
  std::string text;
  std::string hunks;
  std::string records[2];
  tally changed;
  bool is_new = false;

  made_file(std::mt19937& random, int& names) : is_new(random() % 5 == 0) {
    const bool edited = random() % 3 != 0;
    for (auto functions = 1 + random() % 3; functions != 0; --functions) {
      const bool whole = is_new || (edited && !text.empty() && random() % 3 == 0);
      const std::string name = concat("f", names++);
      const int starts[] = {lines_[0] + 1, lines_[1] + 1};
      add(concat("int ", name, "(int x) {"), whole, 1);
      for (auto left = random() % 4; left != 0; --left) {
        add(concat("  x += ", names++, ';'), whole || (edited && random() % 3 == 0), static_cast<int>(random() % 2));
      }
      add("  return x;", whole, 1);
      add("}", whole);
      for (int side = whole ? 1 : 0; side < 2; ++side)
        records[side] += concat("FN:", starts[side], ',', lines_[side], ',', name, '\n');
      add("", whole);
    }
    if (is_new) hunks = concat("@@ -0,0 +1,", lines_[1], " @@\n", added_);
  }

 private:
  void add(const std::string& line, bool added, int count = -1) {
    text += line + '\n';
    for (int side = added ? 1 : 0; side < 2; ++side) {
      ++lines_[side];
      if (count >= 0) records[side] += concat("DA:", lines_[side], ',', count, '\n');
    }
    if (!added) return;
    added_ += '+' + line + '\n';
    hunks += concat("@@ -", lines_[0], ",0 +", lines_[1], " @@\n+", line, '\n');
    if (count >= 0) changed += {1, static_cast<std::uint64_t>(count)};
  }

  int lines_[2] = {0, 0};
  std::string added_;
};

/// Packages whose files have the same names, each with a tracefile that spells its paths in one of many ways.
struct made_project {
  scratch_folder folder;
  std::vector<std::string> inputs;
  std::string diff;
  tally truth;
  /// The changed files of the package that has the fault.
  std::set<std::string> spoiled;

  made_project(std::mt19937& random, fault wrong) {
    folder.write("repo/build/keep", "");
    std::error_code no_links;
    std::filesystem::create_directory_symlink("repo", folder / "link", no_links);
    const std::string top = folder / "repo/";
    const std::string packages[] = {"", "lib/", "packages/web/", "packages/api/"};
    const std::size_t faulty = random() % std::size(packages);
    int names = 0;
    for (const std::string& package : packages) {
      const fault own = &package == &packages[faulty] ? wrong : fault::none;
      const std::string starts[] = {top + package,
                                    concat(top, "build/../", package),
                                    package,
                                    "./" + package,
                                    "",
                                    no_links ? top + package : folder / ("link/" + package)};
      const std::string start = own == fault::moved ? "/absent/ci/" + package : starts[random() % std::size(starts)];
      std::string tracefile;
      for (const std::string name : {"util.c", "src/util.c", "src/main.c"}) {
        if (random() % 3 == 0 && name != "src/main.c") continue;
        const made_file file(random, names);
        folder.write(concat("repo/", package, name), file.text);
        const std::string& records = file.records[own == fault::stale ? 0 : 1];
        if (!records.empty()) tracefile += concat("SF:", start, name, '\n', records, "end_of_record\n");
        if (file.hunks.empty()) continue;
        diff += concat("--- ", file.is_new ? "/dev/null" : concat("a/", package, name), "\n+++ b/", package, name, '\n',
                       file.hunks);
        truth += file.changed;
        if (own != fault::none) spoiled.insert(package + name);
      }
      if (own != fault::withheld && !tracefile.empty())
        inputs.push_back(folder.write("repo/" + package + "coverage/lcov.info", tracefile));
    }
    root = folder / (no_links || random() % 2 == 0 ? "repo" : "link");
  }

  std::string root;
};

TEST_CASE("examine: with one input withheld, moved or stale, a run has the true rate or names the files it lacks") {
  const gate any_rate{gate_kind::rate, must(threshold::parse("0"))};
  int judged = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto wrong = static_cast<fault>(seed % 4);
    const made_project project(random, wrong);
    INFO("seed ", seed);
    const findings found = must(examine(
        project.inputs,
        {.patch = must(unified_diff::read(project.diff)), .root = project.root, .with_context = random() % 2 == 0},
        {.threads = 1}));
    // The root has a file for each of a package's relative paths, so the disk cannot tell where they start.
    const auto is_ambiguous = [](const warning& note) { return note.kind == warning_kind::ambiguous_start; };
    if (std::any_of(found.warnings.begin(), found.warnings.end(), is_ambiguous)) {
      CHECK_FALSE(must(judge(found, {&any_rate, 1})).doubts.empty());
      continue;
    }
    ++judged;
    for (const changed_file& file : found.compared->changed_files()) {
      INFO(file.name, ": ", file.reason);
      CHECK((file.status == change_status::unmeasured) == project.spoiled.contains(file.name));
    }
    const verdict reached = must(judge(found, {&any_rate, 1}));
    if (project.spoiled.empty()) CHECK(found.compared->counts().lines.changed() == project.truth);
    if (wrong == fault::none || wrong == fault::withheld) CHECK(reached.passed());
    if (wrong == fault::moved && !project.spoiled.empty()) CHECK_FALSE(reached.passed());
  }
  CHECK(judged >= 100);
}

}  // namespace load_change_test
