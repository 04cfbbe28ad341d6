#include <covkit/format/llvm/detail/correlation.hpp>
#include <covkit/format/llvm/mapping.hpp>

#include "support/made_mapping.hpp"

namespace llvm_mapping_test {

using covkit::error_code;
using covkit::llvm::read_mapping;
using testing::check_fails;
using testing::made_function;
using testing::make_elf;
using testing::mapping_sections;
using testing::must;
namespace head = testing::head;

const made_function plain{.files = {{{head::counter(0), 1, 1, 2, 2}}}};

covkit::result<covkit::llvm::mapping> read(const std::vector<testing::made_section>& sections,
                                           const covkit::limits& limits = {}) {
  return read_mapping(make_elf(sections), {.name = "app", .limits = limits});
}

TEST_CASE("mapping: a binary that was built without coverage has an empty mapping") {
  CHECK(must(read({{".text", "code"}})).empty());
  CHECK(covkit::llvm::mapping().empty());
}

TEST_CASE("mapping: stored versions 1 to 6 are read, and others are refused by number") {
  for (std::uint32_t version = 1; version <= 6; ++version) {
    CHECK(must(read(mapping_sections({plain}, version))).size() == 1);
  }
  check_fails(read(mapping_sections({plain}, 0)), error_code::unsupported, "stored version 0");
  check_fails(read(mapping_sections({plain}, 7)), error_code::unsupported, "stored version 7");
}

TEST_CASE("mapping: a function with one broken field is an error that says what was expected") {
  const std::pair<made_function, const char*> cases[] = {
      {{.raw = {1, 3, 0, 0}}, "expected a file below 3, found 3"},
      {{.files = {{{head::sum(0), 1, 1, 0, 2}}}}, "expected an expression below 0, found 0"},
      {{.files = {{{head::expansion(1), 1, 1, 0, 2}}}}, "expected an expanded file below 1, found 1"},
      {{.files = {{{56, 1, 1, 0, 2}}}}, "expected a known kind of region, found 7"},
      {{.files = {{{1, 1, 5, 0, 2}}}}, "not before the start"},
      {{.files = {{{1, 0xffffffff, 1, 1, 2}}}}, "expected a number of lines below 1, found 1"},
      {{.files = {{{head::decision, 3, 40000, 1, 1, 0, 2}}}}, "a number of conditions"},
      {{.files = {{{head::expansion(0), 1, 1, 0, 2}}}}, "expand one another"},
      {{.files = {{{head::expansion(1), 1, 1, 0, 2}, {head::expansion(1), 1, 1, 0, 2}}, {}}},
       "one expansion of file 1"},
      {{.files = {{{head::sum(0), 1, 1, 0, 2}}}, .expressions = {1, head::sum(1), head::sum(0), 1}},
       "depends on itself"},
  };
  for (const auto& [function, message] : cases) {
    check_fails(read(mapping_sections({function})), error_code::malformed, message);
  }
  check_fails(read(mapping_sections({{.raw = {1, 1, 4000000000}}})), error_code::truncated, "app: byte");
}

TEST_CASE("mapping: a section that is cut anywhere is an error, not a shorter mapping") {
  for (const std::uint32_t version : {2U, 6U}) {
    for (std::size_t victim = 0; victim < 3; ++victim) {
      auto sections = mapping_sections({plain}, version);
      std::string& bytes = sections[victim].bytes;
      bytes.erase(bytes.find_last_not_of('\0') + 1);
      while (bytes.size() > 8) {
        bytes.pop_back();
        check_fails(read(sections), error_code::truncated, "truncated");
      }
    }
  }
}

TEST_CASE("mapping: a missing or damaged section is an error") {
  const auto sections = mapping_sections({plain});
  check_fails(read({sections[1], sections[2]}), error_code::malformed, "which is missing");
  check_fails(read({sections[0], sections[1]}), error_code::malformed, "is not in __llvm_prf_names");
  testing::word_writer unit;
  unit.u32(0).u32(7).u32(0).u32(6).text("\1\11\4junk");
  check_fails(read({{"__llvm_covmap", unit.bytes}}), error_code::malformed, "file table: ");
  check_fails(read(sections, {.inflated_bytes = 40}), error_code::limit, "inflated_bytes");
}

TEST_CASE("mapping: zeros that a linker leaves between records are passed over") {
  auto sections = mapping_sections({plain});
  for (const std::size_t i : {0U, 1U}) sections[i].bytes = std::string(16, '\0') + sections[i].bytes;
  CHECK(must(read(sections)).size() == 1);
}

TEST_CASE("mapping: a profile of counters only is paired with the one binary that wrote it") {
  namespace raw = covkit::detail::llvm_profile;
  const std::string program = testing::read_data("mapping/clang-22-correlate/program");
  const std::string profile = testing::read_data("mapping/clang-22-correlate/run1.profraw");
  const auto correlate = [&](const std::vector<std::string>& binaries, bool with_id) {
    std::vector<covkit::llvm::mapping> mappings;
    mappings.reserve(binaries.size());
    for (const std::string& each : binaries) mappings.push_back(must(read_mapping(each)));
    auto modules = must(raw::split_raw_profile(profile, "run1"));
    if (!with_id) modules.at(0).binary_ids = {};
    return covkit::detail::covmap::correlate(modules, mappings, "run1");
  };
  const std::string other =
      make_elf({mapping_sections({})[0], {"__llvm_covdata", "other"}, {"__llvm_prf_cnts", std::string(808, '\0')}});
  std::string rebuilt = program;
  rebuilt[rebuilt.find(profile.substr(136, 20))] ^= 1;
  CHECK(static_cast<bool>(correlate({rebuilt, program}, true)));
  CHECK(static_cast<bool>(correlate({program, program}, false)));
  check_fails(correlate({rebuilt}, true), error_code::mismatch, "none of the binaries wrote it");
  check_fails(correlate({program, other}, false), error_code::mismatch, "more than one");
}

}  // namespace llvm_mapping_test
