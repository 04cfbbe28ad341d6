#include <string>

#include "support/profiles.hpp"

namespace text_profile_test {

using covkit::error_code;
using covkit::llvm::text_reader;
using namespace testing;

static_assert(covkit::profile_reader<text_reader> && !std::is_constructible_v<text_reader, std::string>);

TEST_CASE("proftext: llvm-profdata's text is written back byte for byte, also after an editor had it") {
  for (const std::string& name : profile_cases()) {
    CAPTURE(name);
    const std::string text = profile_data(name + "/expected.proftext");
    std::string edited = "\xEF\xBB\xBF";
    for (const char c : text.substr(0, text.size() - 2)) edited += c == '\n' ? " \t\r\n" : std::string(1, c);
    CHECK(as_text(profile_of(text)) == text);
    CHECK(as_text(profile_of(edited)) == text);
  }
}

TEST_CASE("proftext: other spellings mean the same") {
  const std::pair<const char*, const char*> cases[] = {
      {":FE f 0x10 1 5", "f 16 1 5"},
      {":IR :entry_first :not_entry_first f 1 1 5", ":ir f 1 1 5"},
      {"f 1 1 5 $2 0x1f 3 $s4main 2 1 6", "$s4main 2 1 6 f 1 1 5 $2 0x1f 0x3"},
      {":ir a.c:f 1 1 5 2 1 1 1 8:2 0 2 0 1 a.c:f:3", ":ir a.c:f 1 1 5 2 0 2 0 1 a.c:f:3 1 1 1 8:2"}};
  for (const auto& [given, written] : cases) CHECK(as_words(profile_of(profile_lines(given))) == written);
}

TEST_CASE("proftext: errors give the line, what was expected and what was found") {
  const std::tuple<const char*, error_code, const char*> cases[] = {
      {":sample", error_code::malformed, "t:1: expected a flag such as :ir, found \":sample\""},
      {"f x", error_code::malformed, "t:2: function \"f\": expected a function hash, found \"x\""},
      {"f 1 0", error_code::malformed, "a positive number of counters"},
      {"f 1 1 18446744073709551616", error_code::malformed, "t:4: function \"f\": expected a count"},
      {"f 1 99999999999999 5", error_code::truncated, "truncated: function \"f\": expected a count"},
      {"f 1 1 5 $1 256", error_code::malformed, "a bitmap byte"},
      {"f 1 1 5 6", error_code::malformed, "1 to 3 value kinds"},
      {"f 1 1 5 1 3", error_code::malformed, "a value kind"},
      {"f 1 1 5 1 1 1 1 big:2", error_code::malformed, "VALUE:COUNT"},
      {"f 1 1 5 1 0 1 1 7", error_code::malformed, "VALUE:COUNT"},
      {"f 1 1 5 1 0 4000000000", error_code::truncated, "a site's number of values"},
      {":temporal_prof_traces 1 1 1", error_code::truncated, "a trace's functions"}};
  for (const auto& [given, code, part] : cases) {
    const std::string text = profile_lines(given);
    text_reader from(text, {.name = "t"});
    check_fails(from.next(), code, part);
    check_fails(from.next(), code, part);
  }
}

TEST_CASE("proftext: text that stops inside a record is truncated") {
  for (const char* text : {"f\n# Func Ha", "f\n1\n2\n5\n", "f\n1\n1\n5\n1\n0\n1\n1\nhalf_a_na"}) {
    check_fails(merge_profiles({text}), error_code::truncated, "in0:");
  }
}

TEST_CASE("proftext: a name that would not read back is refused") {
  const std::vector<std::uint64_t> counts{1};
  for (const char* name : {"#f", ":ir", "12", "$1", "a\nb", "f "}) {
    covkit::profile_merger merger;
    must(merger.put({.name = name, .counters = counts}));
    must(merger.finish());
    std::string text;
    check_fails(covkit::llvm::write_text(merger.take(), text), error_code::unsupported, "cannot hold the name");
    CHECK(text.empty());
  }
}

}  // namespace text_profile_test
