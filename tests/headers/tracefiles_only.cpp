// The lightest header-only program that loads, diffs and reports. Usage: tracefiles_only DIFF TRACEFILE...
#define COVKIT_LEAN_INCLUDES

#include <cstdio>
#include <string>

#include <covkit/algorithm/diff.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/load/lcov.hpp>
#include <covkit/load/loader.hpp>
#include <covkit/report/text.hpp>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const auto text = covkit::input_file::open(argv[1]);
  const auto coverage = covkit::load({argv + 2, argv + argc}, {}, {covkit::formats::lcov()});
  if (!text || !coverage) return 2;
  const auto change = covkit::unified_diff::read(text->bytes());
  if (!change) return 2;
  const auto changed = covkit::diff(*coverage, *change);
  std::string table;
  if (!changed || !covkit::text::write(*changed, table)) return 2;
  std::fputs(table.c_str(), stdout);
}
