#include <string>
#include <vector>

#include <covkit/format/gcov/data_writer.hpp>

#include "support/gcov_files.hpp"

namespace gcov_profile_test {

using namespace covkit;
using namespace testing;
using values = std::vector<std::uint64_t>;

std::string written(const gcov::profile& data) {
  std::string bytes;
  must(gcov::write_data(data, bytes));
  return bytes;
}

result<std::string> merged(const std::string& a, const std::string& b, std::uint64_t weight_a = 1,
                           std::uint64_t weight_b = 1, const warning_handler& on_warning = {}) {
  gcov::profile sum;
  COVKIT_TRY(sum.add(must(gcov::profile::read(a, {.name = "a.gcda"})), weight_a));
  const std::string before = written(sum);
  const result<void> added = sum.add(must(gcov::profile::read(b, {.name = "b.gcda"})), weight_b, on_warning);
  if (added) return written(sum);
  CHECK(written(sum) == before);
  return added.error();
}

std::string with(std::string_view version, std::uint32_t kind, const values& counters) {
  return gcov_file::data(version).counters_of(1).counters(counters, kind).ended();
}

/// Calls check(run1, run2, expected) for each data file of a case.
template <class Check>
void for_each_merge(const std::string& folder, const std::string& expected, const Check& check) {
  const std::vector<std::string> files = data_files("gcov/" + folder + "/run1/*.gcda");
  CHECK_FALSE(files.empty());
  for (const std::string& path : files) {
    CAPTURE(path);
    const auto beside = [&](const std::string& run) {
      return read_data(detail::concat("gcov/", folder, '/', run, detail::base_name(path)));
    };
    check(beside("run1/"), beside("run2/"), beside(expected));
  }
}

TEST_CASE("gcda: every file writes back byte for byte, directly and through a merge into nothing") {
  for (const std::string& path : data_files("gcov/*.gcda")) {
    CAPTURE(path);
    const std::string bytes = read_file(path);
    const gcov::profile data = must(gcov::profile::read(bytes));
    CHECK(written(data) == bytes);
    gcov::profile sum;
    must(sum.add(data));
    must(sum.add({}));
    CHECK(written(sum) == bytes);
  }
}

TEST_CASE("gcda: a merge is byte for byte gcov-tool's, for every kind of counter") {
  for (const char* folder : {"merge", "merge-gcc-14-values", "merge-gcc-16-conditions-paths"}) {
    for_each_merge(folder, "",
                   [](const auto& a, const auto& b, auto&& expected) { CHECK(must(merged(a, b)) == expected); });
  }
  for (const char* folder : {"merge-gcc-9-values", "merge-gcc-10-values"}) {
    for_each_merge(folder, "", [](const auto& a, const auto& b, auto&& expected) {
      expected[20] = 2;  // These versions of gcov-tool do not add up the runs, though their programs do.
      CHECK(must(merged(a, b)) == expected);
    });
  }
}

TEST_CASE("gcda: weights multiply counters as gcov-tool's do") {
  for_each_merge("merge", "weighted/", [](const auto& a, const auto& b, auto&& expected) {
    constexpr std::size_t header_and_summary = 32;
    CHECK(must(merged(a, b, 3, 2000000000)).substr(header_and_summary) == expected.substr(header_and_summary));
  });
}

TEST_CASE("gcda: a merge of GCC 8's files is what running twice leaves, but for the rounding of its histogram") {
  for_each_merge("merge-gcc-8", "runtime/", [](const auto& a, const auto& b, auto&& expected) {
    const std::string got = must(merged(a, b));
    const std::size_t buckets = 20 + 17 * 4;
    const std::size_t functions = 20 + 4 * std::size_t{detail::load_word<std::uint32_t>(&expected[16])};
    CHECK(got.substr(0, buckets) == expected.substr(0, buckets));
    CHECK(got.substr(functions) == expected.substr(functions));
    std::uint64_t sum = 0;
    for (std::size_t at = buckets; at < functions; at += 20) sum += detail::load_word<std::uint64_t>(&got[at + 12]);
    CHECK(sum == detail::load_word<std::uint64_t>(&got[32]));
  });
}

TEST_CASE("gcda: a weight of 3 is three runs, from any compiler") {
  for (const std::string& path : data_files("gcov/*/main.gcda")) {
    CAPTURE(path);
    const gcov::profile once = must(gcov::profile::read(read_file(path)));
    gcov::profile weighted;
    must(weighted.add(once, 3));
    CHECK(weighted.runs() == 3 * once.runs());
    CHECK(once.runs() != 0);
    if (detail::contains(path, "gcc-7") || detail::contains(path, "gcc-8")) continue;  // Histograms round.
    gcov::profile thrice = once;
    must(thrice.add(thrice));
    must(thrice.add(once));
    CHECK(written(weighted) == written(thrice));
  }
}

TEST_CASE("gcda: the rules that the sample data does not reach") {
  const auto minus = [](std::uint64_t n) { return 0 - n; };
  values full = {100, 32};
  for (std::uint64_t value = 1; value <= 32; ++value) full.insert(full.end(), {value, value == 9 ? 2U : 3U});
  values replaced = full;
  replaced[0] = minus(110);
  replaced[18] = 77;
  replaced[19] = 10;
  const struct {
    const char* version;
    std::uint32_t kind;
    values a, b, twice_b;
  } cases[] = {{"B22*", 5, {minus(9), 1}, {2, 1}, {minus(5), 3}},
               {"B22*", 7, {0, 5, 2}, {4, 3, 0}, {4, 3, 2}},
               {"B22*", 3, {minus(4), 1, 8, 2}, {3, 2, 9, 1, 8, 2}, {minus(10), 2, 8, 6, 9, 2}},
               {"B22*", 4, full, {5, 1, 77, 5}, replaced},
               {"504*", 4, {1, 5, 9, 20}, {2, 6, 2, 4}, {1, 5, 5, 28}},
               {"504*", 5, {5, 3, 9}, {6, 2, 4}, {6, 1, 17}},
               {"504*", 7, {1}, {4}, {5}}};
  for (const auto& each : cases) {
    CAPTURE(each.kind);
    CHECK(must(merged(with(each.version, each.kind, each.a), with(each.version, each.kind, each.b), 1, 2)) ==
          with(each.version, each.kind, each.twice_b));
  }
  CHECK(must(merged(with("B22*", 3, {1, 1, 8, 1}), with("B22*", 3, {0, 0}), 4)) == with("B22*", 3, {4, 1, 8, 4}));
}

TEST_CASE("gcda: a function takes the place of its placeholder, since programs merge by position") {
  const std::string first = gcov_file::data().record(0x01000000, "").counters_of(2).counters({2}).ended();
  const std::string second = gcov_file::data().counters_of(1).counters({1}).record(0x01000000, "").ended();
  const std::string both = gcov_file::data().counters_of(1).counters({1}).counters_of(2).counters({2}).ended();
  CHECK(must(merged(first, second)) == both);
  CHECK(must(merged(second, first)) == both);
  CHECK(must(merged(with("B22*", 0, {1}), gcov_file::data().counters_of(2).counters({2}).ended())) == both);
}

TEST_CASE("gcda: sums stop at 2^63-1, which gcov still reads as positive") {
  warning_list warnings;
  const std::string large = with("B22*", 0, {std::uint64_t{1} << 62, 1});
  CHECK(must(merged(large, large, 1, 8, warnings.handler())) == with("B22*", 0, {largest_count / 2, 9}));
  check_contains(warnings.of("saturated"), "b.gcda");
}

TEST_CASE("gcda: billions of declared zeros take no memory") {
  const std::string zeros = gcov_file::data("B11*").counters_of(1).bytes + gcov_file::pack({0x01a10000, 0x80000000, 0});
  CHECK(must(merged(zeros, zeros, 2, 2)) == zeros);
}

TEST_CASE("gcda: data that does not belong together is refused, and changes nothing") {
  const std::string a = with("B22*", 0, {1, 2});
  check_fails(merged(a, gcov_file::data("B22*", 8).ended()), error_code::mismatch, "b.gcda: stamp 0x00000008");
  check_fails(merged(a, with("B31*", 0, {1, 2})), error_code::mismatch, "version (13.1)");
  check_fails(merged(a, with("B22*", 0, {1})), error_code::mismatch, "number of counters of function 1");
  check_fails(merged(a, gcov_file::data().counters_of(5).counters_of(1, 12).ended()), error_code::mismatch, "checksum");
  check_fails(merged(a, a, 1, 0), error_code::argument, "weight");
  check_fails(merged(with("A95*", 8, {1}), with("A95*", 8, {1})), error_code::unsupported, "kind 8 from GCC 9.5");
  check_fails(merged(a, with("B22*", 3, {1, 2, 3})), error_code::malformed, "incomplete");
  std::string nothing;
  check_fails(gcov::write_data({}, nothing), error_code::no_data, "no counters");
}

TEST_CASE("gcda: a file that is cut anywhere is an error naming it") {
  for (const std::string folder : {"gcc-7", "gcc-12-s390x", "gcc-16-O2", "clang-9"}) {
    const std::string bytes = read_data("gcov/" + folder + "/jump.gcda");
    for (std::size_t size = 0; size < bytes.size() - (folder.starts_with("clang") ? 4 : 0); ++size) {
      check_fails(gcov::profile::read(bytes.substr(0, size), {.name = "jump.gcda"}), error_code::truncated,
                  "jump.gcda");
    }
  }
}

TEST_CASE("gcda: a kernel's files, with no summary and no end mark, merge and keep their form") {
  const auto kernel = [](std::uint64_t count) {
    return gcov_file::data().counters_of(1).counters({0, 0}).counters_of(2).counters({count}).bytes;
  };
  CHECK(must(merged(kernel(2), kernel(3))) == kernel(5));
  const auto hosted = [](std::uint64_t count) {
    gcov_file file = gcov_file::data().record(0xa1000000, gcov_file::pack({1, 9})).counters_of(1);
    file.bytes += gcov_file::pack({0x01a10000, 0U - 16});
    return file.counters_of(2).counters({count}).ended();
  };
  CHECK(must(merged(kernel(2), hosted(3))) == hosted(5));
  const std::string half = gcov_file::data().counters_of(1).counters({0, 0}).bytes;
  check_fails(merged(kernel(2), half), error_code::truncated, "b.gcda: truncated");
  check_fails(merged(half, kernel(2)), error_code::truncated, "a.gcda: truncated");
  for (std::size_t size = 0; size < kernel(2).size(); ++size) {
    if (size != half.size())
      check_fails(gcov::profile::read(kernel(2).substr(0, size)), error_code::truncated, "truncated");
  }
}

TEST_CASE("gcda: a tail of zeros is never written back as a whole file, unless another run shows that it is one") {
  const std::string whole = read_data("gcov/gcc-12/jump.gcda");
  check_fails(gcov::profile::read(whole + std::string(512, '\0')), error_code::truncated, "ends in zeros");
  std::string out;
  const std::string doubtful = whole + std::string(40, '\0');
  check_fails(gcov::write_data(must(gcov::profile::read(doubtful)), out), error_code::truncated, "ends in zeros");
  CHECK(must(merged(whole, doubtful)) == must(merged(whole, whole)));
}

TEST_CASE("gcda: a profile shows its counters, also the zeros that the file only declares") {
  gcov_file file = gcov_file::data("B53*").record(0x01000000, "").counters_of(4).counters({5, 2}).counters({1, 3}, 8);
  file.counters_of(6, 12).bytes += gcov_file::pack({0x01a10000, 0U - 24});
  const gcov::profile data = must(gcov::profile::read(file.ended()));
  const std::vector<gcov::function_view> functions = data.functions();
  REQUIRE(functions.size() == 2);
  CHECK(data.stamp() == 7);
  CHECK(functions[0].ident() == 4);
  CHECK(functions[0].counters()[1] == 2);
  CHECK(functions[0].counters(gcov::counter_kind::conditions)[1] == 3);
  CHECK(functions[0].counters(gcov::counter_kind::paths).empty());
  CHECK(functions[1].line_checksum() == 12);
  CHECK(data.find(6)->counters().size() == 3);
  CHECK(data.find(6)->counters()[2] == 0);
  CHECK_FALSE(data.find(5));
  const gcov::profile never_ran;
  CHECK_FALSE(never_ran.find(4));
}

TEST_CASE("gcda: damaged records are errors") {
  const auto fails = [](const gcov_file& file, std::string_view part) {
    check_fails(gcov::profile::read(file.ended()), error_code::malformed, part);
  };
  fails(gcov_file::notes(), "expected a gcov data file");
  fails(gcov_file::data().counters({1}), "byte 16: these counters belong to no function");
  fails(gcov_file::data().counters_of(1).counters({1}).counters({1}), "out of order");
  fails(gcov_file::data().counters_of(1).record(0x01a10000, "1234"), "8-byte");
  fails(gcov_file::data().record(0x01000000, "1234"), "identity and checksums");
  fails(gcov_file::data().counters_of(1).counters_of(1), "occurs twice");
  CHECK(written(must(gcov::profile::read(with("B22*", 0, {1}) + "tail of a longer file"))) == with("B22*", 0, {1}));
}

}  // namespace gcov_profile_test
