#include <bit>

#include <covkit/format/snapshot/reader.hpp>

#include "support/coverage.hpp"
#include "support/snapshots.hpp"

namespace snapshot_test {

using namespace covkit;
using namespace testing;
using detail::concat;
using detail::store_word;

result<coverage> read_all(std::string_view bytes, warning_handler on_warning = {}) {
  return collect(snapshot::reader(bytes, {"a.covkit", std::move(on_warning)}));
}

constexpr std::size_t first_top_section = 32;

/// For a snapshot that has one section besides its records.
void renew_header_checksum(std::string& bytes) {
  constexpr std::size_t size = first_top_section + 24;
  store_word(bytes.data() + size, detail::xxh64(std::string_view(bytes).substr(0, size)));
}

TEST_CASE("snapshot: the checksum is that of xxhsum -H1") {
  CHECK(detail::xxh64("") == 0xef46db3751d8e999U);
  CHECK(detail::xxh64("abc") == 0x44bc2cf5ad770999U);
  CHECK(detail::xxh64("A sentence of more than two stripes, with a tail of eight, four and some bytes.") ==
        0x813774aae76a4dc4U);
}

TEST_CASE("snapshot: a stored file of version 1 reads as it always has, and is written the same") {
  const std::string stored = read_data("snapshot/version1.covkit");
  warning_list warnings;
  const coverage data = must(read_all(stored, warnings.handler()));
  std::string text;
  for (const warning& note : warnings.all()) text += concat("doubt ", note.kind, '\n');
  CHECK(text + every_field(data) == read_data("snapshot/version1.txt"));
  CHECK(to_snapshot(data, {.warnings = warnings.all()}) == stored);
}

TEST_CASE("snapshot: write then read is the identity, at any alignment") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const coverage data = random_coverage(seed, seed, seed % 10 == 0 ? 400 : 20);
    const std::string shifted = std::string(seed % 8, ' ') + to_snapshot(data);
    CHECK(every_field(must(read_all(std::string_view(shifted).substr(seed % 8)))) == every_field(data));
  }
  CHECK(must(read_all(to_snapshot({}))).empty());
}

TEST_CASE("snapshot: the bytes do not depend on the threads, or on the order of records and functions") {
  const coverage data = parse_tracefile("SF:a\nFN:1,f\nFN:1,g\nFNDA:3,g\nend_of_record\nSF:b\nDA:1,1\nend_of_record\n");
  std::string bytes;
  snapshot::writer sink(bytes);
  const function backwards[] = {{"g", 1}, {"f", 1}};
  const std::uint64_t counts[] = {3, 0};
  must(sink.put(data.files()[1]));
  must(sink.put({.path = "a", .functions = {backwards, counts}}));
  must(sink.put({.path = "empty"}));
  must(sink.finish());
  CHECK(bytes == to_snapshot(data, {.threads = 1}));
  CHECK(bytes == to_snapshot(data, {.threads = 3}));
  const std::uint32_t lines[] = {2, 1};
  check_fails(sink.put({.path = "a", .lines = {lines, counts}}), error_code::argument, "lines of a must be sorted");
}

TEST_CASE("snapshot: a record that is put twice adds up") {
  const std::string text = "SF:a\nDA:1,1\nend_of_record\nSF:a\nDA:1,2\nDA:2,0\nend_of_record\n";
  std::string bytes;
  must(copy(lcov::reader(text), snapshot::writer(bytes)));
  CHECK(every_field(must(read_all(bytes))) == every_field(parse_tracefile(text)));
}

TEST_CASE("snapshot: names, lines and wide counts are used where they lie") {
  const std::string bytes = to_snapshot(parse_tracefile("SF:a\nFN:1,f\nDA:1,5000000000\nend_of_record\n"));
  snapshot::reader reader(bytes);
  const file_view& file = *must(reader.next());
  const auto inside = [&](const void* at) { return at >= bytes.data() && at < bytes.data() + bytes.size(); };
  CHECK(inside(file.functions.keys[0].name.data()));
  CHECK(inside(file.lines.keys.data()) == (std::endian::native == std::endian::little));
  CHECK(inside(file.lines.counts.data()) == (std::endian::native == std::endian::little));
}

TEST_CASE("snapshot: every cut and every flipped bit is an error that names the file") {
  const std::string whole = to_snapshot(random_coverage(5, 5, 3), {.warnings = {{warning_kind::stale_profile}}});
  std::size_t unnoticed = 0;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto cut = read_all(std::string_view(whole).substr(0, size));
    unnoticed += cut || cut.error().code != error_code::truncated || cut.error().where.file != "a.covkit";
  }
  for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    std::string bytes = whole;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
    const auto flipped = read_all(bytes);
    unnoticed += flipped || flipped.error().where.file != "a.covkit";
  }
  CHECK(unnoticed == 0);
  check_fails(read_all(whole + whole), error_code::malformed, "joined by merging");
}

TEST_CASE("snapshot: a lookup touches only a few heads and that file's parts") {
  std::string text;
  for (int i = 1000; i < 2000; ++i) text += concat("SF:/", i, "\nFN:1,name", i, "\nend_of_record\n");
  std::string bytes = to_snapshot(parse_tracefile(text + "TN:t\nSF:/1500\nDA:7,7\nend_of_record\n"));
  for (std::size_t at = 0; (at = bytes.find("name", at)) != std::string::npos; ++at) {
    if (bytes.compare(at, 8, "name1500") != 0) bytes[at] = '!';
  }
  bytes[bytes.find("/1700") + 1] = '!';
  snapshot::reader reader(bytes);
  CHECK(must(reader.find("/1500")) == 2);
  CHECK(must(reader.next())->functions.keys[0].name == "name1500");
  CHECK(must(reader.next())->test_name == "t");
  CHECK(must(reader.next()) == nullptr);
  for (const char* missing : {"", "/15", "/2000"}) CHECK(must(reader.find(missing)) == 0);
  CHECK(must(reader.find("/1000")) == 1);
  check_fails(reader.next(), error_code::malformed, "checksum");
  check_fails(reader.find("/1500"), error_code::malformed, "checksum");
}

TEST_CASE("snapshot: a later version or a needed section is refused by name, and a spare section is passed over") {
  const coverage data = random_coverage(1, 1, 3);
  std::string bytes = to_snapshot(data, {.warnings = {{warning_kind::stale_profile}}});
  store_word<std::uint16_t>(bytes.data() + first_top_section, 900);
  renew_header_checksum(bytes);
  check_fails(read_all(bytes), error_code::unsupported, "unknown kind 900");
  store_word<std::uint16_t>(bytes.data() + first_top_section + 2, 1);
  renew_header_checksum(bytes);
  warning_list warnings;
  CHECK(every_field(must(read_all(bytes, warnings.handler()))) == every_field(data));
  check_contains(warnings.of(warning_kind::unknown_record), "unknown kind 900");
  bytes[8] = 2;
  check_fails(read_all(bytes), error_code::unsupported, "found version 2");
}

TEST_CASE("snapshot: test names share their keys, as far as the limit on expansion allows") {
  const std::string name(1 << 18, 'n');
  const function keys[] = {{name, 1}};
  const std::uint64_t counts[] = {1};
  std::string bytes;
  snapshot::writer sink(bytes);
  for (int i = 0; i < 140; ++i) must(sink.put({.path = "a", .test_name = concat(i), .functions = {keys, counts}}));
  must(sink.finish());
  CHECK(bytes.size() < 4 * name.size());
  const auto read_with = [&](const limits& bounds) -> result<void> {
    snapshot::reader reader(bytes, {.limits = bounds});
    for (;;) {
      COVKIT_ASSIGN(const file_view* file, reader.next());
      if (file == nullptr) return {};
    }
  };
  CHECK(static_cast<bool>(read_with({})));
  check_fails(read_with({.inflation_ratio = 10}), error_code::limit, "inflation_ratio");
}

}  // namespace snapshot_test
