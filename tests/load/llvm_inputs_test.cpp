#include <covkit/format/lcov/writer.hpp>
#include <covkit/load.hpp>

#include "support/coverage.hpp"
#include "support/made_mapping.hpp"

namespace llvm_inputs_test {

using covkit::error_code;
using covkit::detail::concat;
using testing::check_contains;
using testing::check_fails;
using testing::must;

std::string sample(const std::string& name) { return testing::data_path("mapping/" + name); }

std::string points(const std::vector<std::string>& inputs, std::size_t threads = 1) {
  testing::warning_list warnings;
  const auto all = must(covkit::load(inputs, {.markers = false, .threads = threads, .on_warning = warnings.handler()}));
  for (const covkit::warning& note : warnings.all()) {
    // The Wasm samples borrow the profiles of the Linux build, and Wasm has another name for main.
    const bool borrowed = covkit::detail::contains(inputs.front(), "-wasm") &&
                          covkit::detail::contains(note.message, "1 function that no binary has: main;");
    if (!borrowed) FAIL_CHECK(to_string(note));
  }
  return testing::points(all);
}

TEST_CASE("load: binaries and raw profiles of every release, target and container give llvm-cov's result") {
  const std::vector<std::string> cases = testing::data_files("mapping/*/expected-22.info");
  CHECK(cases.size() == 20);
  for (const std::string& expected : cases) {
    INFO(expected);
    const std::string folder(covkit::detail::parent_path(expected));
    std::vector<std::string> inputs{folder};
    for (const char* binaries : {"/program", "/*o"}) {
      for (const std::string& file :
           testing::data_files(concat("mapping/", covkit::detail::base_name(folder), binaries))) {
        if (file != expected) inputs.push_back(file);
      }
    }
    const std::string wanted = points({expected});
    CHECK(points(inputs) == wanted);
    std::reverse(inputs.begin(), inputs.end());
    CHECK(points(inputs, 3) == wanted);
  }
}

TEST_CASE("load: an archive or a universal binary counts as its members do") {
  for (const char* container : {"containers/gnu.a", "containers/universal.a"}) {
    CHECK(points({sample(container), sample("clang-22")}) == points({sample("clang-22/expected-22.info")}));
  }
}

TEST_CASE("load: MC/DC from a binary is written as MCDC records") {
  std::string text;
  const auto all = must(covkit::load({sample("clang-22-mcdc/program"), sample("clang-22-mcdc/merged.profdata")}));
  must(covkit::copy(all.read(), covkit::lcov::writer(text)));
  for (const char* record : {"MCDC:55,4,t,1,2,C3 of decision 55:7\n", "MCDC:55,4,f,0,3,", "MCDC:60,U2,t,0,0,"}) {
    check_contains(text, record);
  }
}

TEST_CASE("load: path mappings, filters and exclusion markers apply to LLVM's data") {
  const testing::scratch_folder folder;
  std::string source = testing::read_data("mapping/src/sub/logic.c");
  source.insert(source.find("\n  do {"), " // LCOV_EXCL_LINE");
  const std::string path = folder.write("sub/logic.c", source);
  const auto all = must(covkit::load({sample("clang-22/program"), sample("clang-22")},
                                     {.map = {{"/project/llvm/src", folder.path()}}, .include = {"*/logic.c"}}));
  CHECK(all.files().size() == 1);
  const auto lines = all.find(path).front().lines.keys;
  CHECK(std::count(lines.begin(), lines.end(), 7) == 1);
  CHECK(std::count(lines.begin(), lines.end(), 8) == 0);
}

TEST_CASE("load: a binary alone gives a zero baseline, with a warning") {
  testing::warning_list warnings;
  const auto all = must(covkit::load({sample("clang-22/program")}, {.on_warning = warnings.handler()}));
  check_contains(warnings.of("no-profile"), "also pass the .profraw files");
  CHECK(all.files().size() == 6);
  for (const covkit::file_view& file : all.files()) CHECK(covkit::counters::count_nonzero(file.lines.counts) == 0);
}

TEST_CASE("load: a profile of another build warns by function name") {
  testing::warning_list warnings;
  must(covkit::load({sample("clang-22/program"), sample("clang-9")}, {.on_warning = warnings.handler()}));
  check_contains(warnings.of("stale-profile"), "rerun the tests");
  check_contains(warnings.of("stale-profile"), "main");
}

TEST_CASE("load: LLVM inputs that cannot give coverage are errors that say what to do") {
  const testing::scratch_folder folder;
  const std::string bare = folder.write("bare", testing::make_elf({{".text", "code"}}));
  const std::string huge =
      folder.write("huge", make_elf(testing::mapping_sections({{.files = {{{1, 1, 1, 4000000000, 2}}}}})));
  const std::string program = sample("clang-22/program");
  const struct {
    std::vector<std::string> inputs;
    error_code code;
    const char* advice;
  } cases[] = {
      {{bare}, error_code::no_data, "-fprofile-instr-generate -fcoverage-mapping"},
      {{sample("clang-22/run1.profraw")}, error_code::no_data, "also pass the program that wrote it"},
      {testing::data_files("mapping/clang-22-correlate/*.profraw"), error_code::no_data,
       "also pass the program that wrote it"},
      {{program, sample("clang-22-correlate")}, error_code::mismatch, "-profile-correlate=binary"},
      {{program, folder.write("other.proftext", "other\n1\n1\n1\n")}, error_code::mismatch, "no function in common"},
      {{program, folder.write("ir.proftext", ":ir\nmain\n1\n1\n1\n")}, error_code::mismatch, "-fprofile-generate"},
      {{huge}, error_code::limit, "declared_items"},
  };
  for (auto [inputs, code, advice] : cases) {
    check_fails(covkit::load(inputs), code, advice);
    testing::warning_list warnings;
    inputs.push_back(sample("clang-22/expected-22.info"));
    must(covkit::load(inputs, {.keep_going = true, .on_warning = warnings.handler()}));
    check_contains(warnings.of("skipped"), advice);
  }
}

}  // namespace llvm_inputs_test
