#include <covkit/model/totals.hpp>

#include "support/coverage.hpp"

namespace written_functions_test {

using namespace testing;

/// A letter for each name, the same for those of one function. All start on one line.
std::string letters(const std::vector<std::string>& names, const std::vector<std::uint32_t>& columns = {}) {
  covkit::detail::column<covkit::function> records;
  for (std::size_t i = 0; i < names.size(); ++i) {
    records.push({.name = names[i], .start_line = 3, .start_column = i < columns.size() ? columns[i] : 0}, 0);
  }
  std::vector<std::size_t> seen;
  std::string text;
  for (const std::size_t position : covkit::detail::group_functions(records.view()).position_of) {
    if (std::find(seen.begin(), seen.end(), position) == seen.end()) seen.push_back(position);
    text += static_cast<char>('a' + (std::find(seen.begin(), seen.end(), position) - seen.begin()));
  }
  return text;
}

TEST_CASE("written functions: instances, copies and variants are one") {
  CHECK(letters({"main.c:twice", "other.c:twice", "lib/x.c;twice", "twice"}) == "aaaa");
  CHECK(letters({"a.cpp:_ZL4onceii", "b.cpp:_ZL4onceii"}) == "aa");
  CHECK(letters({"a.c:once", "b.cpp:_ZL4onceii", "c.c:other"}) == "aab");
  CHECK(letters({"_Z3maxIiET_S0_S0_", "_Z3maxIdET_S0_S0_"}) == "aa");
  CHECK(letters({"_ZN1BIiEC2Ei", "_ZN1BI1AEC2ES0_"}, {20, 14}) == "aa");
  CHECK(letters({"_ZN1AD0Ev", "_ZN1AD1Ev", "_ZN1AD2Ev", "_ZThn8_N1AD0Ev"}) == "aaaa");
  CHECK(letters({"_ZN3boxIiE3putEi", "_ZN3boxIN2ns1TILi3EEEE3putES2_", "_ZN3boxIPFviEE3putES1_"}) == "aaa");
  CHECK(letters({"_ZNK3boxIiEcviEv", "_ZNK3boxIcEcvcEv"}) == "aa");
  CHECK(letters({"_ZZ1fIiEvT_ENKUliE_clEi", "_ZZ1fIdEvT_ENKUldE_clEd"}) == "aa");
  CHECK(letters({"a.cpp:_ZZL1fvENK3$_0clEv", "b.cpp:_ZZL1fvENK3$_4clEv"}) == "aa");
  CHECK(letters({"_ZSteqRKSt20_List_const_iteratorIiES2_", "_ZSteqRKSt20_List_const_iteratorIPcES3_"}) == "aa");
  CHECK(letters({"operator==(box<int>, box<int>)", "operator==(box<char>, box<char>)"}) == "aa");
  CHECK(letters({"int max<int>(int, int)", "std::pair<a, b> max<std::pair<a, b> >(a const&)"}) == "aa");
  CHECK(letters({"bool operator< <int>(box<int>)", "bool operator< <char>(box<char>)"}) == "aa");
}

TEST_CASE("written functions: those of one macro or one line stay apart") {
  CHECK(letters({"get_x", "set_x", "a.c:get_y", "b.c:get_y"}) == "abcc");
  CHECK(letters({"_ZN1TC2Ev", "_ZN1TD2Ev", "_ZN1TD0Ev", "_ZN1T4BodyEv"}) == "abbc");
  CHECK(letters({"_Z1fi", "_Z1fd", "_ZN1A1gEv", "_ZNK1A1gEv"}) == "abcd");
  CHECK(letters({"_ZN1BIiEC2Ev", "_ZN1BIiEC2Ei", "_ZN1BIcEC2Ev", "_ZN1BIcEC2Ec", "_ZN1BIdEC2Ev"}) == "ababa");
  CHECK(letters({"_Z1fv", "_ZZ1fvENKUlvE_clEv", "_ZZ1fvENKUlvE0_clEv", "_ZZ1fvENKUliE_clEi"}) == "abcd");
  CHECK(letters({"box<int>::get()", "box<int>::get() const", "box<char>::get() const", "box<int>::set()"}) == "abbc");
  CHECK(letters({"(anonymous_1)", "(anonymous_2)", "get x", "set x", "f.<lambda>", "f.<genexpr>"}) == "abcdef");
  CHECK(letters({"_ZN1BIiE1fEi", "_ZN1BIcE1fEv", "_ZN1BIdE1fEd"}, {5, 30, 5}) == "aba");
}

TEST_CASE("written functions: Rust's instances are one, and its closures and impls are not") {
  CHECK(letters({"_ZN3app3max17h0123456789abcdefE", "_ZN3app3max17hfedcba9876543210E"}) == "aa");
  CHECK(letters({"_RINvCs1a_3app3maxlEB2_", "_RINvCs9z_3app3maxRShEB2_", "_RNvCs1a_3app3min"}) == "aab");
  CHECK(letters({"_RNvMCs1a_3appINtB2_3BaglE3getB2_", "_RNvMCs1a_3appINtB2_3BagTlAhj4_EE3getB2_"}) == "aa");
  CHECK(letters({"_RNCNvCs1a_3app4main0B3_", "_RNCNvCs1a_3app4mains_0B3_"}) == "ab");
  CHECK(letters({"_RNvXCs1a_3apphNtB2_4Size4size", "_RNvXs_Cs1a_3apptNtB4_4Size4size"}) == "ab");
}

TEST_CASE("written functions: a damaged name is a function too") {
  const std::string whole = "_ZZN2ns1fIJiPFvRA3_cELb1EEEENSt9enable_ifIXsrT_5valueEvE4typeEvENKUliE_clEi";
  for (std::size_t size = 0; size <= whole.size(); ++size) CHECK(letters({whole.substr(0, size), "other"}) == "ab");
  CHECK(letters({"_Z1f" + std::string(100000, 'I'), "_R" + std::string(100000, 'I'), "<(<("}) == "abc");
}

TEST_CASE("written functions: a static one is the same to GCC and to clang, unless it is far off") {
  const covkit::coverage data =
      parse_tracefile("SF:a.c\nFN:4,f\nFN:6,a.c:f\nFN:9,g\nFN:70,a.c:g\nFNDA:1,a.c:f\nend_of_record\n");
  CHECK(covkit::summarize(data.files()[0]).functions == covkit::tally{3, 1});
}

TEST_CASE("totals: a function ran if any instance did, and a tracefile keeps counting records") {
  const covkit::coverage data = parse_tracefile(
      "SF:a.h\nFN:1,a.c:f\nFN:1,b.c:f\nFN:5,g\nFNDA:0,a.c:f\nFNDA:2,b.c:f\nFNDA:0,g\nFNDA:0,c.c:g\nend_of_record\n");
  const covkit::totals sum = covkit::summarize(data.files()[0]);
  CHECK(sum.functions == covkit::tally{3, 1});
  CHECK(sum.instances == covkit::tally{4, 1});
  check_contains(to_tracefile(data), "FNF:4\nFNH:1\n");
}

}  // namespace written_functions_test
