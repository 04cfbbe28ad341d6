#include <covkit/load.hpp>

#include "support/coverage.hpp"
#include "support/made_mapping.hpp"

namespace llvm_search_test {

using covkit::detail::concat;
using testing::check_contains;
using testing::must;

std::string shared(const char* name) { return testing::read_data(concat("mapping/clang-22-shared/", name)); }

/// A library with one function, on a line of its own, and a dynamic section.
std::string library(std::uint64_t line, const std::vector<std::string>& needed, const std::string& run_path = "") {
  std::vector<testing::made_section> sections;
  if (line != 0) sections = testing::mapping_sections({{concat('f', line), 7, {{{1, line, 1, 0, 9}}}}});
  std::string names = run_path + '\0';
  testing::word_writer table;
  table.u64(29).u64(0);
  for (const std::string& name : needed) {
    table.u64(1).u64(names.size());
    names += name + '\0';
  }
  sections.push_back({".dynstr", names, 3});
  sections.push_back({".dynamic", table.bytes, 6, static_cast<std::uint32_t>(sections.size())});
  return testing::make_elf(sections);
}

TEST_CASE("load: a folder with raw profiles brings its programs and libraries, but no object file or probe") {
  const testing::scratch_folder build;
  for (const char* name : {"program", "libshapes.so", "run1.profraw", "run2.profraw"}) build.write(name, shared(name));
  build.write("main.o", testing::read_data("mapping/containers/windows.o"));
  build.write("libparts.a", testing::read_data("mapping/containers/gnu.a"));
  build.write("CMakeFiles/3.25.1/CompilerIdC/a.out", library(1, {}));
  build.write("plain", library(0, {}));
  build.write("cut", shared("program").substr(0, 100));
  testing::warning_list warnings;
  const auto all = must(covkit::load({build.path()}, {.markers = false, .on_warning = warnings.handler()}));
  CHECK(testing::points(all) == testing::points(testing::parse_tracefile(shared("expected-22.info"))));
  CHECK(warnings.all().size() == 1);
  check_contains(warnings.of("found-binaries"), "found 2 instrumented binaries: ");
}

TEST_CASE("load: a build folder that is named apart from the profiles is searched, and is not called empty") {
  const testing::scratch_folder top;
  for (const char* name : {"program", "libshapes.so"}) top.write(covkit::detail::concat("build/", name), shared(name));
  for (const char* name : {"run1.profraw", "run2.profraw"})
    top.write(covkit::detail::concat("runs/", name), shared(name));
  testing::warning_list warnings;
  const auto all =
      must(covkit::load({top / "build", top / "runs"}, {.markers = false, .on_warning = warnings.handler()}));
  CHECK(testing::points(all) == testing::points(testing::parse_tracefile(shared("expected-22.info"))));
  CHECK(warnings.of("empty-folder").empty());
}

TEST_CASE("load: a program brings the libraries beside it and on its run path, and those that they need") {
  const testing::scratch_folder build;
  const std::string app =
      build.write("bin/app", library(1, {"beside.so", "plain.so", "libc.so.6"}, "/none:$ORIGIN/../lib"));
  build.write("bin/beside.so", library(2, {"deep.so"}));
  build.write("bin/unneeded.so", library(3, {}));
  build.write("lib/plain.so", library(0, {"deep.so", "plain.so"}));
  build.write("lib/deep.so", library(4, {"beside.so"}));
  const auto lines = [](const std::vector<std::string>& inputs) {
    const auto all = must(covkit::load(inputs, {.markers = false}));
    const auto keys = all.files().front().lines.keys;
    return std::vector<std::uint32_t>(keys.begin(), keys.end());
  };
  CHECK(lines({app}) == std::vector<std::uint32_t>{1, 2, 4});
  CHECK(lines({app, build.write("other/deep.so", library(5, {}))}) == std::vector<std::uint32_t>{1, 2, 5});
}

TEST_CASE("load: profiles with test names give records under those names, also from memory") {
  const std::string files[] = {shared("program"), shared("libshapes.so"), shared("run1.profraw"),
                               shared("run2.profraw")};
  const auto load = [&](std::vector<covkit::input> inputs) {
    inputs.insert(inputs.end(), {{.name = "program", .bytes = files[0]}, {.name = "library", .bytes = files[1]}});
    return must(covkit::load(inputs, {.markers = false}));
  };
  const covkit::coverage apart[] = {load({{.name = "1", .bytes = files[2], .test_name = "one"}}),
                                    load({{.name = "2", .bytes = files[3], .test_name = "two"}})};
  const std::string both = testing::to_tracefile(load(
      {{.name = "1", .bytes = files[2], .test_name = "one"}, {.name = "2", .bytes = files[3], .test_name = "two"}}));
  CHECK(both == testing::to_tracefile(must(covkit::merge(apart))));
  check_contains(both, "TN:two");
}

}  // namespace llvm_search_test
