#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/filter.hpp>
#include <covkit/format/gcov/data_writer.hpp>
#include <covkit/format/gcov/text_writer.hpp>
#include <covkit/format/hip/section_writer.hpp>
#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/format/llvm/text_reader.hpp>
#include <covkit/report/tsv.hpp>
#include <covkit/report/writer.hpp>
#include <covkit/save/profile_writers.hpp>

#include "support/call_profiles.hpp"
#include "support/coverage.hpp"

namespace composing_test {

using namespace testing;
namespace llvm = covkit::llvm;

static_assert(covkit::sink<covkit::gcov::data_writer, covkit::gcov::profile>);
static_assert(covkit::sink<covkit::hip::raw_writer, covkit::hip::sections_view>);

constexpr std::string_view ir_profile = ":ir\nkept\n42\n2\n7\n3\n\nother\n1\n1\n5\n";
constexpr std::string_view tracefile = "SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\nSF:b.c\nDA:1,1\nend_of_record\n";

TEST_CASE("composing: a profile keeps its kind through every filter and sink") {
  warning_list heard;
  std::string indexed;
  std::string raw;
  std::string text;
  must(covkit::copy(llvm::text_reader(ir_profile) | covkit::extract({"k*", "x"}, heard.handler()),
                    llvm::indexed_writer(indexed)));
  must(covkit::copy(llvm::indexed_reader(indexed) | covkit::remove({"x"}), llvm::raw_writer(raw)));
  must(covkit::copy(llvm::raw_reader(raw) | covkit::keep_if([](std::string_view) { return true; }),
                    llvm::text_writer(text)));
  check_contains(text, ":ir\nkept\n");
  CHECK(text.find("other") == std::string::npos);
  check_contains(heard.of(covkit::warning_kind::unused_pattern), "\"x\" matches no function");
}

TEST_CASE("composing: a profile merger needs no finish(), and hears of a profile's traces once") {
  llvm::text_reader from(std::string_view(":ir\n:temporal_prof_traces\n1\n1\n1\nf,\n\nf\n1\n1\n5\n"));
  covkit::profile_merger sum;
  must(covkit::feed(llvm::text_reader(std::string_view()), sum));
  must(covkit::feed(from, sum));
  must(sum.put(from.info()));
  const covkit::profile merged = sum.take();
  CHECK(merged.functions().size() == 1);
  CHECK(merged.info().traces_seen == 1);
  CHECK(sum.take().empty());
}

struct any_record_sink {
  std::size_t bytes = 0;
  template <class Record>
  covkit::result<void> put(const Record& record) {
    bytes += record.name.size();
    return {};
  }
  static covkit::result<void> finish() { return {}; }
};

TEST_CASE("composing: a sink whose put() is a template gets only records") {
  any_record_sink names;
  must(covkit::copy(llvm::text_reader(ir_profile), names));
  CHECK(names.bytes == 9);
}

TEST_CASE("composing: the diff adaptor gives what diff() does, and untouched files are not parsed") {
  const covkit::patch change{{{"a.c", "a.c", {{2, 0, 2, 1}}}, {"b.c", "b.c", {{9, 0, 9, 1}}}}};
  const auto changed = covkit::diff(change);
  const std::string damaged = std::string(tracefile) + "SF:c.c\nDA:1,x\nend_of_record\n";
  std::string out;
  must(covkit::copy(covkit::lcov::reader(damaged) | changed, covkit::lcov::writer(out)));
  CHECK(out == "TN:\nSF:a.c\nDA:2,0\nLF:1\nLH:0\nend_of_record\n");
  CHECK(out == to_tracefile(must(covkit::diff(parse_tracefile(tracefile), change))));
  check_fails(covkit::collect(covkit::coverage().read() | changed), covkit::error_code::no_data, "empty");
}

TEST_CASE("composing: sinks and write functions give the same bytes") {
  std::string sunk;
  std::string written;
  const auto write_table = [&](const covkit::coverage& data) { return covkit::tsv::write(data, sunk); };
  must(covkit::copy(covkit::lcov::reader(tracefile), covkit::report_writer(write_table)));
  must(covkit::tsv::write(parse_tracefile(tracefile), written));
  must(covkit::copy(covkit::lcov::reader(tracefile), covkit::gcov::text_writer(sunk)));
  must(covkit::gcov::write_text(parse_tracefile(tracefile), written));
  const covkit::call_graph calls = must(read_calls("events: Ir\nfl=a.c\nfn=f\n1 5\nfl=b.c\nfn=g\n1 7\n"));
  must(covkit::copy(calls.read() | covkit::remove({"b.c"}), covkit::callgrind::writer(sunk)));
  must(covkit::callgrind::write(must(read_calls("events: Ir\nfl=a.c\nfn=f\n1 5\n")), written));
  CHECK(sunk == written);
  check_contains(sunk, "b.c\t1\t1");
}

}  // namespace composing_test
