#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/itanium_size.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace demangle_test {

using namespace covkit::detail;

std::vector<std::string> rows_of(std::string_view file) {
  const std::string text = testing::read_data(file);
  std::vector<std::string> rows;
  for (std::string_view rest = text; !rest.empty();) rows.emplace_back(take_until(rest, '\n'));
  return rows;
}

std::string times(int count, std::string_view part) {
  std::string all;
  while (count-- > 0) all += part;
  return all;
}

TEST_CASE("demangle: Rust names of both schemes read as in the reference tools, without hashes") {
  const std::vector<std::string> rows = rows_of("demangle/rust.tsv");
  CHECK(rows.size() > 20);
  for (std::string_view row : rows) {
    const std::string_view symbol = take_until(row, '\t');
    CHECK(demangle(symbol) == row);
  }
}

TEST_CASE("demangle: Rust's constants and letters read as in the source, and a suffix stays unless it is a hash") {
  const char* const cases[][2] = {
      {"_RINvCsd7U9rWHuKO9_5names4textKRe6122c3a9_EB2_", "names::text::<\"a\\\"\xC3\xA9\">"},
      {"_RINvCsd7U9rWHuKO9_5names5pointKVNtB2_5PointS1xan1_1yTh2_EEKAh3_h4_EEB2_",
       "names::point::<{names::Point { x: -1, y: (2,) }}, {[3, 4]}>"},
      {"_ZN5names12gr$uf6$$udf$17ha03d62081bdae55dE", "names::gr\xC3\xB6\xC3\x9F"},
      {"_ZN1a1b17ha03d62081bdae55dE.llvm.123", "a::b"},
      {"unit:_RNvC1a1b.cold", "a::b.cold"}};
  for (const auto& each : cases) CHECK(demangle(each[0]) == each[1]);
}

TEST_CASE("demangle: what only starts like a Rust name stays as it is") {
  for (const char* name : {"_R", "_Run", "_RESET_HANDLER", "_RNvC1a9b", "_RNvC1a1b!", "_RB_", "_RNvB_1a", "_RNvC1au1_",
                           "_RINvC1a1bFGzzzzzzzzz_EuE", "_RINvC1a1bL0_E"}) {
    CHECK(demangle(name) == name);
  }
  const std::string deep = "_RINvC1a1b" + times(5000, "R") + "uE";
  CHECK(demangle(deep) == deep);
}

TEST_CASE("demangle: a Rust name that doubles with each back reference stays mangled") {
  const auto doubling = [](int levels) {
    constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::string name = "INvC1a1b" + times(levels, "T") + "u";
    for (std::size_t inner = name.size() - 1; levels-- > 0; --inner) name += concat('B', digits[inner - 1], "_E");
    return "_R" + name + 'E';
  };
  CHECK(demangle(doubling(2)) == "a::b::<(((), ()), ((), ()))>");
  CHECK(demangle(doubling(50)) == doubling(50));
}

#if __has_include(<cxxabi.h>)

/// Empty if the runtime refuses the name.
std::string from_runtime(const std::string& symbol) {
  char* const text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string plain = text != nullptr ? text : "";
  std::free(text);
  return plain;
}

std::string by_back_references(int levels) {
  std::string name = "_Z1f1pIiiE";
  for (const char digit : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(0, std::size_t(levels))) {
    name += concat("S_IS", digit, "_S", digit, "_E");
  }
  return name;
}

/// Each level is a function template that takes its argument, a class local to the level below, four times.
std::string by_parameters(int levels) {
  return "_Z" + times(levels, "1fIZ") + "1fIiEvT_" + times(levels, "E1aEvT_T_T_T_");
}

/// Each level is a function type that is expanded once for each of eight elements.
std::string by_packs(int levels) { return "_Z1fIJiiiiiiiiEEv" + times(levels, "DpFvT_") + times(levels, "E"); }

TEST_CASE("demangle: a C++ name that multiplies its parts is measured, and stays mangled") {
  for (const auto make : {by_back_references, by_parameters, by_packs}) {
    CAPTURE(make(3));
    CHECK(demangle(make(3)) == from_runtime(make(3)));
    CHECK(itanium::demangled_size(make(5)).value_or(0) >= static_cast<double>(from_runtime(make(5)).size()));
    CHECK(demangle(make(35)) == make(35));
  }
  const std::string conversions = "_ZN1a" + times(60, "cvT_IN1a") + "1b" + times(60, "EE") + "Ev";
  CHECK(demangle(conversions) == conversions);
}

TEST_CASE("demangle: a scope in which some runtimes would never stop stays mangled") {
  // In the list itself, after a fault in its arguments, and in a scope inside another.
  for (const char* name : {"_Z1fIiEDTsr1aCxE1bEv", "_Z1fIiEDTsr1aIN1bCxEEE1cEv", "_Z1fIiEDTsr1aIXsr1bDxE1cEEE1dEv"}) {
    CHECK(demangle(name) == name);
  }
#ifdef __GLIBCXX__
  // This one is valid, in the older reading. The text is that of c++filt 2.40.
  CHECK(demangle("_Z1fIiEDTplsr1a1bstCdEv") == "decltype (a::b+(sizeof (double _Complex))) f<int>()");
  for (const char* name :
       {"_Z1fIiEDTsr1a1bIT_EE1cES0_", "_Z1fIiEDTsr1aIT_E1bES2_", "_Z1fIiEDTsr1aIXsr1bIT_EE1cEEEonplEv"}) {
    CHECK(demangle(name) == from_runtime(name));
  }
#endif
}

TEST_CASE("demangle: every real C++ name that the runtime takes is demangled") {
  for (const std::string& symbol : rows_of("demangle/cpp.txt")) {
    const std::string plain = from_runtime(symbol);
    CHECK(demangle(symbol) == (plain.empty() ? symbol : plain));
  }
}

TEST_CASE("demangle: the measure of a changed C++ name is never far below what the runtime prints") {
  // Long identifiers make a reference to the wrong part show.
  const std::string wide = "200" + std::string(200, 'w');
  const std::string_view pieces[] = {wide, wide,  "S_", "S0_",  "S1_", "S2_", "S4_", "S6_",
                                     "T_", "T0_", "Dp", "JiiE", "K",   "Ut_", "cv",  ""};
  std::vector<std::string> names = rows_of("demangle/cpp.txt");
  std::mt19937 random(5);
  std::size_t compared = 0;
  for (int round = 0; round < 30000; ++round) {
    std::string name = names[random() % names.size()];
    name.replace(2 + random() % (name.size() - 1), random() % 3, pieces[random() % std::size(pieces)]);
    const std::optional<double> size = itanium::demangled_size(name);
    const std::string plain = size && *size < 1e5 ? from_runtime(name) : "";
    if (plain.empty()) continue;
    ++compared;
    names.push_back(name);
    if (static_cast<double>(plain.size()) > 1.5 * *size) FAIL_CHECK(name);
  }
  CHECK(compared > 1000);
}

#endif

}  // namespace demangle_test
