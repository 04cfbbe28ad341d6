#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/summary.hpp>

#include "support/coverage.hpp"

namespace compare_test {

using covkit::category;
using covkit::detail::concat;
using testing::must;
using categories = std::vector<category>;

covkit::coverage one_file(std::string_view path, std::string_view records) {
  return testing::parse_tracefile(concat("SF:", path, '\n', records, "end_of_record\n"));
}

TEST_CASE("compare: lines, functions, branches and conditions follow a rename and the edits") {
  const auto base = one_file("/r/old.c",
                             "FN:1,old.c:kept\nFN:3,gone\nFN:5,edited\nFNDA:1,old.c:kept\nFNDA:1,gone\nFNDA:1,edited\n"
                             "BRDA:2,0,0,1\nBRDA:2,0,1,0\nBRDA:2,0,2,1\nBRDA:2,U0,3,1\nBRDA:3,0,0,0\n"
                             "MCDC:2,1,t,1,0,a\nMCDC:2,1,f,0,0,a\nDA:2,1\nDA:3,1\nDA:6,0\n");
  const auto now = one_file("/r/new.c",
                            "FN:3,new.c:kept\nFN:6,edited\nFNDA:0,new.c:kept\nFNDA:0,edited\n"
                            "BRDA:1,0,0,1\nBRDA:4,0,0,0\nBRDA:4,0,1,1\nBRDA:4,U0,2,0\nBRDA:4,0,3,0\n"
                            "MCDC:4,1,t,0,0,a\nMCDC:4,1,f,0,0,a\nDA:1,1\nDA:4,1\nDA:7,1\n");
  const covkit::patch change{{{"old.c", "new.c", {{1, 0, 1, 2}, {3, 1, 5, 0}, {5, 1, 6, 1}}}}};
  const auto compared = must(covkit::compare(now, {.base = base, .patch = change, .root = "/r"}));
  const covkit::compared_file& file = compared.files()[0];
  CHECK(file.name == "new.c");
  CHECK(file.base_name == "old.c");
  CHECK(file.lines == categories{category::new_covered, category::still_covered, category::gained});
  CHECK(file.functions == categories{category::lost, category::new_uncovered});
  CHECK(file.counts.functions[category::deleted_covered] == 2);
  CHECK(file.conditions == categories{category::lost, category::still_uncovered});
  for (const category once : {category::new_covered, category::lost, category::gained, category::excluded_covered,
                              category::included_uncovered, category::deleted_uncovered}) {
    CHECK(file.counts.branches[once] == 1);
  }
  CHECK(file.counts.branches.now() == covkit::summarize(now).branches);
  CHECK(file.counts.branches.base() == covkit::summarize(base).branches);
}

TEST_CASE("compare: the categories of a random change are those that its lines were made with") {
  std::mt19937 random(9);
  // By the state before and now: not measured, missed, hit.
  constexpr category unchanged[3][3] = {{{}, category::included_uncovered, category::included_covered},
                                        {category::excluded_uncovered, category::still_uncovered, category::gained},
                                        {category::excluded_covered, category::lost, category::still_covered}};
  for (int round = 0; round < 50; ++round) {
    std::string records[2];
    std::uint32_t line[2] = {1, 1};
    const auto next_line = [&](std::size_t side) {
      const std::size_t state = random() % 3;
      if (state != 0) records[side] += concat("DA:", line[side], ',', state - 1, '\n');
      ++line[side];
      return state;
    };
    covkit::file_patch change{"a.c", "a.c"};
    covkit::category_counts expected;
    for (int step = 0; step < 40; ++step) {
      const covkit::edit made{line[0], static_cast<std::uint32_t>(random() % 3), line[1],
                              static_cast<std::uint32_t>(random() % 3)};
      if (made.removed + made.added != 0) change.edits.push_back(made);
      for (std::uint32_t i = 0; i < made.removed; ++i) {
        if (const auto was = next_line(0))
          ++expected[was == 2 ? category::deleted_covered : category::deleted_uncovered];
      }
      for (std::uint32_t i = 0; i < made.added; ++i) {
        if (const auto is = next_line(1)) ++expected[is == 2 ? category::new_covered : category::new_uncovered];
      }
      const std::size_t was = next_line(0);
      const std::size_t is = next_line(1);
      if (was + is != 0) ++expected[unchanged[was][is]];
    }
    const auto now = one_file("a.c", records[1]);
    const covkit::patch whole{{change}};
    const auto compared = must(covkit::compare(now, {.base = one_file("a.c", records[0]), .patch = whole}));
    CHECK(compared.counts().lines == expected);
    CHECK(expected.changed() == covkit::summarize(must(covkit::diff(now, whole))).lines);
  }
}

TEST_CASE("compare: without a patch it takes two runs of one source, and refuses two revisions") {
  const auto now = one_file("a.c", "VER:1\nDA:1,0,x\nDA:2,1,y\n");
  const auto compared = must(covkit::compare(now, {.base = one_file("a.c", "DA:1,1\nDA:2,0,y\n")}));
  CHECK(compared.files()[0].lines == categories{category::lost, category::gained});
  for (const std::string_view other : {"VER:2\nDA:1,1\n", "DA:1,1,x\nDA:2,1,z\n"}) {
    testing::check_fails(covkit::compare(now, {.base = one_file("a.c", other)}), covkit::error_code::mismatch,
                         "another revision of a.c");
  }
}

TEST_CASE("compare: test names and two spellings of a path are one file") {
  const auto now = testing::parse_tracefile(
      "TN:a\nSF:/r/a.c\nDA:1,0\nend_of_record\nTN:b\nSF:/r/"
      "a.c\nDA:2,1\nend_of_record\nSF:a.c\nDA:1,1\nend_of_record\n");
  const auto compared = must(covkit::compare(now, {.base = one_file("a.c", "DA:1,1\n"), .root = "/r"}));
  CHECK(compared.files().size() == 1);
  CHECK(compared.files()[0].lines == categories{category::still_covered, category::included_covered});
}

TEST_CASE("compare: a base from another folder, and a file that vanished without being deleted, are warned of") {
  testing::warning_list heard;
  const auto now = one_file("/r/a.c", "DA:1,1\n");
  must(covkit::compare(now, {.base = one_file("/ci/a.c", "DA:1,1\n"), .on_warning = heard.handler()}));
  testing::check_contains(heard.of("no-common-base"), "the coverage has /r/a.c and the base has /ci/a.c");
  const auto base = testing::parse_tracefile(
      "SF:/r/a.c\nDA:1,1\nend_of_record\nSF:/r/deleted.c\nDA:1,1\nend_of_record\nSF:/r/"
      "unlinked.c\nDA:1,1\nend_of_record\n");
  const auto compared = must(covkit::compare(now, {base, covkit::patch{{{"deleted.c", ""}}}, "/r", heard.handler()}));
  CHECK(heard.of("only-in-base") == "/r/unlinked.c is in the base only, and in no count\n");
  CHECK(compared.counts().lines.base().found == 1);
}

TEST_CASE("compare: a line that the edits push past 2^32 does not wrap round onto another") {
  const auto compared = must(covkit::compare(
      one_file("a.c", "DA:1,0\nDA:3,0\n"),
      {.base = one_file("a.c", "DA:4294967295,1\n"), .patch = covkit::patch{{{"a.c", "a.c", {{5, 0, 5, 2}}}}}}));
  CHECK(compared.counts().lines[category::lost] == 0);
}

}  // namespace compare_test
