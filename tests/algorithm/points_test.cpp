#include <covkit/algorithm/points.hpp>

#include "support/coverage.hpp"

namespace points_test {

using covkit::point_kind;
using namespace testing;

const std::string two_tests =
    "TN:a\nSF:x.c\nFN:1,f\nFNDA:1,f\nBRDA:2,0,0,1\nDA:1,1,sum\nend_of_record\n"
    "TN:b\nSF:x.c\nDA:1,2\nend_of_record\nSF:y.c\nBRDA:2,0,0,1\nend_of_record\n";

covkit::coverage sample() { return must(covkit::collect(covkit::lcov::reader(two_tests))); }

TEST_CASE("points: a dropped kind takes with it the files that have nothing else") {
  const covkit::coverage kept = covkit::drop_points(sample(), {point_kind::branches});
  REQUIRE(kept.files().size() == 2);
  CHECK(kept.files()[0].branches.empty());
  CHECK(kept.files()[0].functions.size() == 1);
  CHECK(kept.files()[0].checksums.size() == 1);
  CHECK(covkit::drop_points(kept.files()[0], {point_kind::lines}).checksums.empty());
}

TEST_CASE("points: naming a test adds up the records of a file") {
  const covkit::coverage named = covkit::with_test_name(sample(), std::string("all"));
  REQUIRE(named.files().size() == 2);
  CHECK(named.files()[0].test_name == "all");
  CHECK(named.files()[0].lines.counts[0] == 3);
}

}  // namespace points_test
