#include <string>
#include <vector>

#include <covkit/load.hpp>
#include <covkit/load/gcov_data.hpp>

#include "support/gcov_files.hpp"

namespace load_gcov_test {

using namespace covkit;
using namespace testing;

const load_options plain{.markers = false};

std::string sample(const std::string& name) { return data_path("gcov/" + name); }

std::string copy_of(const scratch_folder& to, std::string_view name, const std::string& from) {
  return to.write(name, read_file(sample(from)));
}

/// How often the function "mixed" ran, which is 5 times in a run of the sample program.
std::uint64_t calls(const coverage& data) {
  std::uint64_t total = 0;
  for (const file_view& file : data.files()) {
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      total += file.functions.keys[i].name == "mixed" ? file.functions.counts[i] : 0;
    }
  }
  return total;
}

TEST_CASE("load gcov: a tree that mixes compilers is the sum of what each one's gcov reports") {
  load_options options{.map = {{"/project/gcov", ""}, {data_path("gcov"), ""}}, .markers = false};
  const coverage parts[] = {gcov_expected("gcc-7"), gcov_expected("gcc-12-s390x"), gcov_expected("clang-22")};
  for (options.threads = 1; options.threads < 4; options.threads += 2) {
    check_same_points(must(load({sample("gcc-7"), sample("gcc-12-s390x"), sample("clang-22")}, options)),
                      must(merge(parts)));
  }
}

TEST_CASE("load gcov: JSON and text are recognised by content, gzipped or not") {
  check_same_points(must(load(data_files("gcov/gcc-9/*.json.gz"), plain)), gcov_expected("gcc-9"));
  check_same_points(must(load(data_files("gcov/gcc-8-O2/*.gcov"), plain)), gcov_expected("gcc-8-O2"), "LF");
  const coverage text = must(load(data_files("gcov/clang-14/*.gcov"), plain));
  check_same_points(text, gcov_expected("clang-14"));
  CHECK(text.files()[0].path == sample("src/flow.c"));
}

TEST_CASE("load gcov: either file of a pair may be named, or both, and it counts once") {
  const std::string pair = sample("gcc-12/mixed.gc");
  CHECK(calls(must(load({pair + "no"}, plain))) == 5);
  CHECK(calls(must(load({pair + "da"}, plain))) == 5);
  CHECK(calls(must(load({pair + "da", pair + "no", sample("gcc-12")}, plain))) == 5);
  const scratch_folder folder;
  CHECK(
      calls(must(load({copy_of(folder, "m.notes", "gcc-12/mixed.gcno"), copy_of(folder, "m.data", "gcc-12/mixed.gcda")},
                      plain))) == 5);
}

TEST_CASE("load gcov: objects that never ran count as zero, or can be left out, or all be zero") {
  const auto with = [](gcov_objects objects) {
    return must(load({sample("gcc-12")}, {.markers = false, .objects = objects}));
  };
  CHECK(with(gcov_objects::all).find("/project/gcov/src/unlinked.c").size() == 1);
  CHECK(with(gcov_objects::executed).find("/project/gcov/src/unlinked.c").empty());
  CHECK(calls(with(gcov_objects::baseline)) == 0);
  CHECK(with(gcov_objects::baseline).files().size() == with(gcov_objects::all).files().size());
}

TEST_CASE("load gcov: without a recorded folder, sources are sought from the notes upward") {
  const scratch_folder folder;
  const std::string notes = copy_of(folder, "build/deep/er/unused.gcno", "clang-22/unused.gcno");
  const auto path = [&](const load_options& options) {
    return std::string(must(load({notes}, options)).files()[0].path);
  };
  CHECK(path(plain) == folder / "build/deep/src/unused.c");
  folder.write("src/unused.c", "");
  CHECK(path(plain) == folder / "src/unused.c");
  CHECK(path({.markers = false, .base_folder = "/top/obj"}) == "/top/src/unused.c");
}

TEST_CASE("load gcov: moved data finds its notes by name, stamp and path, and several runs add up") {
  const scratch_folder folder;
  copy_of(folder, "build/a/mixed.gcno", "gcc-12/mixed.gcno");
  copy_of(folder, "build/b/mixed.gcno", "gcc-11/mixed.gcno");
  copy_of(folder, "build/c/mixed.gcno", "gcc-11/mixed.gcno");
  copy_of(folder, "runs/1/b/mixed.gcda", "gcc-12/mixed.gcda");
  copy_of(folder, "runs/2/#home#build#a#mixed.gcda", "gcc-12/mixed.gcda");
  copy_of(folder, "runs/3/c/mixed.gcda", "gcc-11/mixed.gcda");
  CHECK(calls(must(load({folder / "runs", folder / "build"}, plain))) == 15);
  check_fails(load({folder / "runs"}, plain), error_code::no_data, "found no mixed.gcno for it");
  copy_of(folder, "runs/4/mixed.gcda", "gcc-11/mixed.gcda");
  check_fails(load({folder.path()}, plain), error_code::mismatch, "4/mixed.gcda: fits both");
}

TEST_CASE("load gcov: bad data is an error, or with keep_going is listed and never counts as zero") {
  const scratch_folder folder;
  copy_of(folder, "mixed.gcno", "gcc-12/mixed.gcno");
  copy_of(folder, "mixed.gcda", "gcc-11/mixed.gcda");
  copy_of(folder, "run/mixed.gcda", "gcc-12/mixed.gcda");
  check_fails(load({folder.path()}, plain), error_code::mismatch, "mixed.gcda: stamp");
  copy_of(folder, "flow.gcno", "gcc-12/flow.gcno");
  folder.write("flow.gcda", read_file(sample("gcc-12/flow.gcda")).substr(0, 100));
  folder.write("junk.gcno", "junk");
  warning_list warnings;
  const coverage got =
      must(load({folder.path()}, {.markers = false, .keep_going = true, .on_warning = warnings.handler()}));
  CHECK(calls(got) == 5);
  CHECK(got.find("/project/gcov/src/flow.c").empty());
  for (const char* name : {"flow.gcda: byte", "mixed.gcda: stamp", "junk.gcno"})
    check_contains(warnings.of("skipped"), name);
}

TEST_CASE("load gcov: markers apply at the mapped path, and exception branches can be dropped") {
  warning_list warnings;
  load_options options{.on_warning = warnings.handler()};
  check_same_points(must(load({sample("gcc-12")}, options)), gcov_expected("gcc-12"));
  check_contains(warnings.of("missing-source"), "/project/gcov/src/flow.c");

  options.map = {{"/project/gcov", data_path("gcov")}};
  const std::string marked = gcov_listing(must(load({sample("gcc-12")}, options)), "LBK");
  for (const char* gone : {"flow.c:84=", "flow.c:86=", "flow.c:87=", "flow.c:89 "})
    CHECK_FALSE(detail::contains(marked, gone));
  for (const char* kept : {"flow.c:83=", "flow.c:89=", " e1="}) check_contains(marked, kept);
  options.exception_branches = false;
  CHECK_FALSE(detail::contains(gcov_listing(must(load({sample("gcc-12")}, options)), "BK"), " e"));
}

TEST_CASE("merge gcda: folders merge by relative path, with weights, also into one of them") {
  const scratch_folder folder;
  copy_of(folder, "1/sub/flow.gcda", "merge/run1/flow.gcda");
  copy_of(folder, "2/sub/flow.gcda", "merge/run2/flow.gcda");
  copy_of(folder, "2/main.gcda", "merge/run2/main.gcda");
  must(gcov::merge_data({{folder / "1/sub/flow.gcda", 3}, {folder / "2/sub", 2000000000}}, folder / "one.gcda"));
  CHECK(read_file(folder / "one.gcda").substr(32) == read_file(sample("merge/weighted/flow.gcda")).substr(32));
  check_fails(gcov::merge_data({folder / "2"}, folder / "one.gcda"), error_code::argument, "must be a folder");

  std::uint64_t steps = 0;
  must(gcov::merge_data({folder / "1", folder / "2/"}, folder / "1",
                        {.on_progress = [&](const progress&) { ++steps; }}));
  CHECK(read_file(folder / "1/sub/flow.gcda") == read_file(sample("merge/flow.gcda")));
  CHECK(read_file(folder / "1/main.gcda") == read_file(sample("merge/run2/main.gcda")));
  CHECK(steps == 2);  // One for each object.
  check_fails(gcov::merge_data({folder / "1"}, folder / "one.gcda/below"), error_code::io, "one.gcda");
}

TEST_CASE("merge gcda: a bad input leaves no output, or with keep_going is listed") {
  const scratch_folder folder;
  copy_of(folder, "old/flow.gcda", "gcc-12/flow.gcda");
  const std::vector<profile_input> inputs = {sample("merge/run1"), folder / "old", sample("merge/run2"), sample("src")};
  check_fails(gcov::merge_data(inputs, folder / "out"), error_code::mismatch, "old/flow.gcda: stamp");
  CHECK_FALSE(detail::path_exists(folder / "out"));
  warning_list warnings;
  must(gcov::merge_data(inputs, folder / "out", {.keep_going = true, .on_warning = warnings.handler()}));
  CHECK(read_file(folder / "out/flow.gcda") == read_file(sample("merge/flow.gcda")));
  check_contains(warnings.of("skipped"), "old/flow.gcda");
  check_contains(warnings.of("skipped"), "src: the folder holds no .gcda");
  check_fails(gcov::merge_data({sample("src")}, folder / "out"), error_code::no_data, "no .gcda");
}

}  // namespace load_gcov_test
