// What a source path means once load() knows the root.
#include <algorithm>
#include <filesystem>
#include <random>

#include <covkit/load.hpp>

#include "support/coverage.hpp"
#include "support/random_tracefile.hpp"

namespace load_paths_test {

using namespace covkit;
using namespace testing;

std::string hit(std::string_view path, int line = 1) {
  return detail::concat("SF:", path, "\nDA:", line, ",1\nend_of_record\n");
}

std::string paths_of(const coverage& data, std::string_view root) {
  std::string all;
  for (const file_view& file : data.files()) all += detail::shown_name(root, file.path) + ' ';
  return all;
}

TEST_CASE("paths: the spellings of one file are one record, with the same bytes in any grouping") {
  const std::string spellings[] = {"C:/top/src/a.c", R"(c:\Top\src\a.c)", R"(src\a.c)", "build/../src/a.c"};
  const load_options options{.root = "C:/top"};
  const auto merged = [&](const std::string& text) {
    return to_tracefile(
        must(load({{.name = "t", .bytes = text}, {.name = "u", .bytes = ""}}, options, formats::all())));
  };
  const std::string all = merged(hit(spellings[0]) + hit(spellings[1]) + hit(spellings[2]) + hit(spellings[3]));
  CHECK(counts_of(parse_tracefile(all)) == point_counts{{"C:/top/src/a.c  line 1", 4}});
  CHECK(merged(merged(hit(spellings[1]) + hit(spellings[2])) + merged(hit(spellings[3])) + hit(spellings[0])) == all);
  CHECK(counts_of(parse_tracefile(merged(hit("src/a.c")))) == point_counts{{"src/a.c  line 1", 1}});
}

#ifndef _WIN32
TEST_CASE("paths: links lead to the file below the root, and patterns match either spelling") {
  const scratch_folder folder;
  folder.write("top/src/a.h", "");
  folder.write("top/tests/t.c", "");
  std::filesystem::create_directory_symlink("top", folder / "checkout");
  std::filesystem::create_symlink("src/a.h", folder / "top/b.h");
  const std::string text = hit(folder / "checkout/src/a.h") + hit("b.h") + hit(folder / "checkout/tests/t.c");
  const std::vector<input> inputs{{.name = "t", .bytes = text}};
  for (const std::string& root : {folder / "top", folder / "checkout"}) {
    for (const std::string& pattern : {std::string("tests/*"), folder / "checkout/tests/*"}) {
      CHECK(counts_of(must(load(inputs, {.exclude = {pattern}, .root = root}))) ==
            point_counts{{root + "/src/a.h  line 1", 2}});
    }
  }
}
#endif

TEST_CASE("paths: relative ones start where most of their input's files are") {
  const scratch_folder folder;
  for (const char* source : {"src/index.js", "a/src/index.js", "a/src/own.js", "b/lib/x.js", "c/src/index.js"}) {
    folder.write(source, "");
  }
  const auto loaded = [&](const std::string& name, const std::string& text, const warning_handler& on_warning = {}) {
    return paths_of(must(load({folder.write(name, text)}, {.on_warning = on_warning, .root = folder.path()})),
                    folder.path());
  };
  CHECK(loaded("a/coverage/lcov.info", hit("src/index.js") + hit("src/own.js")) == "a/src/index.js a/src/own.js ");
  CHECK(loaded("b/lcov.info", hit("gone.js") + hit("lib/x.js")) == "b/gone.js b/lib/x.js ");
  CHECK(loaded("b/lcov.info", hit("src/index.js")) == "src/index.js ");
  CHECK(loaded("b/lcov.info", hit("nowhere.js")) == "nowhere.js ");
  warning_list heard;
  CHECK(loaded("c/lcov.info", hit("src/index.js"), heard.handler()) == "src/index.js ");
  check_contains(heard.of(warning_kind::ambiguous_start), "both the root and c;");
  const load_options told{.root = folder.path(), .input_folders = {{folder / "b/../c/lcov.info", folder / "c"}}};
  CHECK(paths_of(must(load({folder / "c/lcov.info"}, told)), folder.path()) == "c/src/index.js ");
  CHECK(load({folder / "b/lcov.info"}, told).error().code == error_code::argument);
  const findings found = must(examine({folder / "b/lcov.info"}, {.bases = {folder / "c/lcov.info"}}, told));
  CHECK(std::ranges::count(found.warnings, warning_kind::ambiguous_start, &warning::kind) == 0);
  CHECK(paths_of(must(load({folder / "a/coverage/lcov.info"})), "") == "src/index.js src/own.js ");
}

TEST_CASE("paths: a name that is not in its compile folder is found from the root, and an old build is noticed") {
  const scratch_folder folder;
  const std::string notes = folder.write("build/flow.gcno", read_data("gcov/gcc-12/flow.gcno"));
  load_options options{.base_folder = folder / "build", .root = folder.path()};
  const std::string recorded(must(load({notes}, {.base_folder = "/b/c"})).files().front().path.substr(2));
  const std::string name = recorded.starts_with("/c/") ? recorded.substr(3) : recorded.substr(1);
  CAPTURE(recorded);
  folder.write(name, "");
  std::filesystem::last_write_time(notes, std::filesystem::last_write_time(notes) - std::chrono::hours(1));
  warning_list heard;
  options.on_warning = heard.handler();
  CHECK(must(load({notes}, options)).find(folder / name).size() == 1);
  check_contains(heard.of(warning_kind::newer_source), name + ": this source is newer than " + notes);
  check_contains(heard.of(warning_kind::no_counters), "not one .gcda");

  const std::string bazel = hit("/proc/self/cwd/" + name);
  CHECK(paths_of(must(load({{.name = "t", .bytes = bazel}}, options)), folder.path()) == name + ' ');
}

TEST_CASE("paths: a mapping that moves nothing is a warning") {
  warning_list heard;
  const std::string text = hit(R"(C:\ci\src\a.c)");
  const coverage data = must(load({{.name = "t", .bytes = text}},
                                  {.map = {{"c:/ci", "/top"}, {"/typo", "/top"}}, .on_warning = heard.handler()}));
  CHECK(data.files()[0].path == "/top/src/a.c");
  CHECK(heard.of(warning_kind::unused_mapping) == "the mapped folder \"/typo\" matches the start of no source path\n");
}

TEST_CASE("patterns: the index of a list agrees with trying each pattern") {
  std::mt19937 random(5);
  const auto text = [&](std::string_view letters) {
    std::string made(1 + random() % 12, ' ');
    for (char& c : made) c = letters[random() % letters.size()];
    return made;
  };
  int matches = 0;
  for (int round = 0; round < 300; ++round) {
    const std::vector<std::string> patterns{text("aab*?"), text("aaaaab*"), text("ab**")};
    detail::pattern_list list(patterns);
    for (int i = 0; i < 10; ++i) {
      const std::string path = text("aab");
      const bool any = std::any_of(patterns.begin(), patterns.end(),
                                   [&](const std::string& each) { return detail::glob_matches(each, path); });
      CHECK(list.matches(path) == any);
      matches += any ? 1 : 0;
    }
  }
  CHECK(matches > 300);
}

}  // namespace load_paths_test
