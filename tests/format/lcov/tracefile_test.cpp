#include <type_traits>

#include <covkit/algorithm/summary.hpp>

#include "support/coverage.hpp"
#include "support/random_tracefile.hpp"

namespace tracefile_test {

using namespace covkit;
using namespace testing;

static_assert(reader<lcov::reader, file_view> && sink<lcov::writer, file_view>);
static_assert(!std::is_constructible_v<lcov::reader, std::string>, "a reader must not borrow from a temporary");

constexpr std::string_view every_record =
    "TN:unit\nSF:/a.c\nVER:7\nFNL:0,1,4\nFNA:0,3,f<a, b>\nFNA:0,0,g\nFNL:1,6\nFNA:1,0,h\nFNF:2\nFNH:1\n"
    "BRDA:2,f0,0,3\nBRDA:2,e0,1,-\nBRDA:3,U0,!ok(a,b),0\nBRDA:3,0,ok(a,b),3\nBRF:3\nBRH:2\n"
    "MCDC:2,2,t,2,0,g(b, c)\nMCDC:2,U2,f,0,0,0\nMCF:1\nMCH:1\nDA:1,3,sum\nDA:2,0\nLF:2\nLH:1\nend_of_record\n";

TEST_CASE("lcov: every 2.x record is written back as it was read") {
  CHECK(to_tracefile(parse_tracefile(every_record)) == every_record);
}

TEST_CASE("lcov: the forced 1.x form has only what lcov 1.16 reads, and says what it dropped") {
  warning_list heard;
  CHECK(to_tracefile(parse_tracefile(every_record), {tracefile_dialect::lcov1, heard.handler()}) ==
        "TN:unit\nSF:/a.c\nFN:1,f<a, b>\nFN:1,g\nFN:6,h\nFNDA:3,f<a, b>\nFNDA:0,g\nFNDA:0,h\nFNF:3\nFNH:1\n"
        "BRDA:2,0,0,3\nBRDA:2,0,1,-\nBRDA:3,0,1,3\nBRF:3\nBRH:2\nDA:1,3,sum\nDA:2,0\nLF:2\nLH:1\nend_of_record\n");
  check_contains(heard.of("dropped"), "MC/DC");
  check_contains(heard.of("dropped"), "unreachable");
}

TEST_CASE("lcov: the output is in the oldest dialect that loses nothing") {
  const std::string old_form = "SF:a\nFN:1,f\nend_of_record\n";
  check_contains(to_tracefile(parse_tracefile(old_form)), "FN:1,f\nFNDA:0,f\n");
  check_contains(to_tracefile(parse_tracefile(old_form + "SF:b\nFN:1,5,f\nend_of_record\n")), "FN:1,5,f\n");
  check_contains(to_tracefile(parse_tracefile(old_form + "SF:a\nFNL:0,2\nFNA:0,1,g\nend_of_record\n")), "FNA:0,0,f\n");
  check_contains(to_tracefile(parse_tracefile(old_form + "SF:b\nFNL:0,2\nFNA:0,1,g\nend_of_record\n")), "FN:1,f\n");
}

TEST_CASE("lcov: writing and then reading is the identity") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    tracefile_maker maker(seed);
    const coverage data = parse_tracefile(maker.next());
    const coverage again = parse_tracefile(to_tracefile(data));
    CHECK(counts_of(again) == maker.expected());
    for (std::size_t i = 0; i < std::min(data.files().size(), again.files().size()); ++i) {
      const auto same = [](auto a, auto b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); };
      const file_view& a = data.files()[i];
      const file_view& b = again.files()[i];
      CHECK((a.version == b.version && same(a.functions.keys, b.functions.keys) &&
             same(a.branches.keys, b.branches.keys) && same(a.conditions.keys, b.conditions.keys) &&
             same(a.checksums, b.checksums)));
    }
  }
}

TEST_CASE("lcov: each producer's file gives the totals that the producer printed") {
  const std::string table = read_data("lcov/producers/totals.tsv");
  std::string_view rows = table;
  std::size_t checked = 0;
  for (detail::take_until(rows, '\n'); !rows.empty();) {
    std::string_view row = detail::take_until(rows, '\n');
    const std::string name(detail::take_until(row, '\t'));
    if (!name.ends_with(".info")) continue;
    const auto next = [&] { return *detail::parse_number(detail::take_until(row, '\t')); };
    totals printed{{next(), next()}, {next(), next()}, {next(), next()}};
    if (name == "llvm-cov-22.info") printed.functions.found = 6;  // It counts start lines, not names.
    totals ours = summarize(parse_tracefile(read_data("lcov/producers/" + name)));
    ours.conditions = {};
    ours.functions = std::exchange(ours.instances, {});  // The producers count records.
    CAPTURE(name);
    CHECK(ours == printed);
    ++checked;
  }
  CHECK(checked == 11);
}

TEST_CASE("lcov: odd spellings mean the same as the clean one") {
  const std::string clean =
      points(parse_tracefile("SF:a.c\nFN:1,f\nFNDA:2,f\nBRDA:1,0,0,-\nDA:1,1500\nend_of_record\n"));
  for (const std::string_view odd :
       {"SF:a.c\r\nFN:1,f\r\nFNDA:2,f\r\nBRDA:1,0,0,-\r\nDA:1,1500\r\nend_of_record\r\n",
        "  KF: ./a.c \n\tFNDA: 2 , f \nFN: 1 , f\nBRDA: 1, 0, 0, - \nDA:01,+1.5E3,\nend_of_record",
        "SF:a.c\nFN:1,f\nTN:\nDA:1,15000e-1\nend_of_record\xEF\xBB\xBFSF:a.c\nFNDA:2,f\nBRDA:1,0,0,-\nend_of_recordTN:"
        "\n",
        "SF:a.c\nDA:1,1500\nLF:1\nLH:1\nSF:a.c\nFN:1,f\nFNDA:1,f\nFNDA:1,f\nBRDA:1,0,0,-\nDA:1,-0\nend_of_record\nLF:"
        "1\n",
        "SF:empty.c\nend_of_record\nSF:a.c\nFNL:0,9\nFNL:0,1\nFNA:0,2,f\nBRDA:1,0,0,-\nDA:1,1500\nend_of_record\n"}) {
    CAPTURE(odd);
    CHECK(points(parse_tracefile(odd)) == clean);
  }
  CHECK(parse_tracefile("TN:a b-c,diff\nSF:a\nDA:1,1\nend_of_record\n").files()[0].test_name == "a_b_c,diff");
  CHECK(parse_tracefile("SF:a\nDA:1,1.84467440737096e+19\nend_of_record\n").files()[0].lines.counts[0] ==
        largest_count);
}

TEST_CASE("lcov: bad input is an error with its line and cause, and the error stays") {
  const std::string_view cases[][2] = {
      {"SF:a\nDA:1,12x\n", "in:2: DA record: expected an execution count, found \"12x\""},
      {"SF:a\nDA:1,2.7\n", "expected an execution count"},
      {"SF:a\nDA:1,1e\n", "expected an execution count"},
      {"SF:a\nDA:1\n", "found nothing"},
      {"SF:a\nDA:4294967296,1\n", "expected a line number"},
      {"SF:a\nBRDA:1,0,5\n", "expected a branch and its count"},
      {"SF:a\nBRDA:1,x,0,5\n", "expected a block number"},
      {"SF:a\nFN:1,\n", "expected a function name"},
      {"SF:a\nFNA:3,1,f\n", "earlier FNL"},
      {"SF:a\nMCDC:1,2,x,0,0,a\n", "the sense t or f"},
      {"SF:a\nDA:1,1\nwords\n", "in:3: expected a record"},
      {"SF:\n", "expected a path"},
      {"DA:1,1\n", "in:1: DA record outside a section"},
      {"TN:\rSF:a\rDA:1,1\rend_of_record\r", "carriage return"},
      {"404: Not Found\n", "in:1: not a tracefile"}};
  for (const auto& each : cases) {
    lcov::reader sections(each[0], {"in"});
    check_fails(sections.next(), error_code::malformed, each[1]);
    check_fails(sections.next(), error_code::malformed, each[1]);
  }
  check_fails(lcov::reader("SF:a\nVER:1\nVER:2\n").next(), error_code::mismatch, "different revisions");
  check_fails(lcov::reader("SF:a\nDA:1,1,x\nDA:1,1,y\nend_of_record\n").next(), error_code::mismatch,
              "checksums for line 1");
}

TEST_CASE("lcov: a section cut anywhere is truncated or warned of, whether it is wanted or not") {
  for (std::size_t size = every_record.find("SF:") + 4; size + 1 < every_record.size(); ++size) {
    for (const bool wanted : {true, false}) {
      warning_list heard;
      lcov::reader sections(every_record.substr(0, size), {"in", heard.handler()});
      const auto first = sections.next_if([&](std::string_view) { return wanted; });
      CAPTURE(size);
      if (heard.of("no-end-of-record").empty()) check_fails(first, error_code::truncated, "truncated");
      if (first) CHECK(size >= every_record.find("\nend_of_record"));
    }
  }
  check_fails(collect(lcov::reader("SF:a\nDA:1,1\nend_of_record\nS")), error_code::truncated, "truncated");
  check_fails(lcov::reader("SF:a\nDA:1,1\nSF:b\nDA:1,1\nend_of_record\n").next_if([](std::string_view path) {
    return path == "b";
  }),
              error_code::truncated, "section for a");
}

TEST_CASE("lcov: an error after a skipped section of any length has its true line") {
  std::string records;
  for (int lines = 1; lines < 100; ++lines) {
    records += detail::concat(lines % 7 == 0 ? "FN:" : "DA:", lines, ",1\n");
    const std::string text = detail::concat("SF:a\n", records, "LF:1\nend_of_record\nSF:b\nDA:x\n", records);
    check_fails(lcov::reader(text, {"in"}).next_if([](std::string_view path) { return path == "b"; }),
                error_code::malformed, detail::concat("in:", lines + 5, ':'));
  }
}

TEST_CASE("lcov: a file with no denominator still has none after a round trip, until a baseline joins it") {
  const std::string written = to_tracefile(parse_tracefile("SF:a\n#executed-only\nDA:1,1\nend_of_record\n"));
  CHECK(summarize(parse_tracefile(written)).lines == tally{0, 0});
  CHECK(summarize(parse_tracefile(written + "SF:a\nDA:1,0\nDA:2,0\nend_of_record\n")).lines == tally{2, 1});
}

TEST_CASE("lcov: a line end in a path cannot smuggle in a record") {
  file_builder builder;
  builder.start({.path = "a\nDA:1,1"});
  builder.add_line(1, 0);
  std::string text;
  check_fails(lcov::writer(text).put(*must(builder.finish())), error_code::unsupported, "line end");
}

TEST_CASE("lcov: a 2.x section leaves the others in the form that every tool reads") {
  const std::string written = to_tracefile(
      parse_tracefile("SF:new.c\nFNL:0,1,2\nFNA:0,1,f\nend_of_record\nSF:old.c\nFN:1,g\nFNDA:1,g\nend_of_record\n"));
  check_contains(written, "FNL:0,1,2\nFNA:0,1,f\n");
  check_contains(written, "FN:1,g\nFNDA:1,g\n");
}

}  // namespace tracefile_test
