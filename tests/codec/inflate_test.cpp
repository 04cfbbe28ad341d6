#include <string>

#include <covkit/codec/inflate.hpp>

#include "support/checks.hpp"

namespace inflate_test {

using covkit::error_code;
using covkit::detail::gunzip;
using covkit::detail::inflate_zlib;
using testing::check_fails;
using testing::must;
using testing::read_data;

std::string text() { return read_data("profiles/clang-22-vtable/expected.proftext"); }

std::string flipped(std::string bytes, std::size_t at, int bits = 1) {
  bytes[at] = static_cast<char>(bytes[at] ^ bits);
  return bytes;
}

/// A zlib header, and then bits in the order in which they are read.
std::string stream_of(std::string_view bits) {
  std::string bytes = "\x78\x9c";
  std::size_t used = 0;
  for (const char bit : bits) {
    if (bit == ' ') continue;
    if (used % 8 == 0) bytes += '\0';
    bytes.back() = static_cast<char>(bytes.back() | (bit - '0') << used++ % 8);
  }
  return bytes + std::string(16, '\0');
}

TEST_CASE("inflate: every kind of block gives back what gzip and zlib were given") {
  CHECK(must(gunzip(read_data("inflate/text.gz"))) == text());
  CHECK(must(gunzip(read_data("inflate/fixed.gz"))) == "abcabcabcabc");
  CHECK(must(gunzip(read_data("inflate/stored.gz"))) == read_data("inflate/text.zlib"));
  CHECK(must(gunzip(read_data("inflate/binary.gz"))) == read_data("profiles/tokens-continuous/run1.profraw"));
  std::string skewed;
  for (std::size_t n = 0, a = 1, b = 2; n < 18; ++n, b += std::exchange(a, b)) skewed.append(a, static_cast<char>(n));
  CHECK(must(inflate_zlib(read_data("inflate/skewed.zlib"), skewed.size())) == skewed);

  const std::string stream = read_data("inflate/text.zlib");
  std::size_t consumed = 0;
  CHECK(must(inflate_zlib(stream + "more", text().size(), {}, &consumed)) == text());
  CHECK(consumed == stream.size());
}

TEST_CASE("inflate: gzip members are joined, and only zeros may follow them") {
  const std::string fixed = read_data("inflate/fixed.gz");
  const std::string with_fields = flipped(fixed, 3, 2 | 4 | 16).insert(10, std::string("\2\0xynote\0cc", 11));
  CHECK(covkit::detail::is_gzip(fixed));
  CHECK(must(gunzip(read_data("inflate/text.gz") + with_fields + std::string(5, '\0'))) == text() + "abcabcabcabc");
  check_fails(gunzip(fixed + "junk"), error_code::malformed,
              "byte 25: damaged compressed data: expected a gzip header");
}

TEST_CASE("inflate: input cut anywhere is truncated") {
  for (const char* name : {"text.gz", "stored.gz", "fixed.gz", "text.zlib"}) {
    const std::string bytes = read_data(std::string("inflate/") + name);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      const std::string cut = bytes.substr(0, size);
      check_fails(covkit::detail::is_gzip(bytes) ? gunzip(cut) : inflate_zlib(cut, 1), error_code::truncated,
                  "truncated");
    }
  }
}

TEST_CASE("inflate: damage is named") {
  const std::string gzip = read_data("inflate/fixed.gz");
  const std::string zlib = read_data("inflate/text.zlib");
  const std::pair<covkit::result<std::string>, std::string_view> cases[] = {
      {gunzip(flipped(gzip, 3, 0x80)), "gzip flags"},
      {gunzip(flipped(gzip, gzip.size() - 8)), "expected checksum"},
      {gunzip(flipped(gzip, gzip.size() - 4)), "expected 13 bytes, found 12"},
      {gunzip(flipped(read_data("inflate/stored.gz"), 11)), "two sizes disagree"},
      {inflate_zlib(flipped(zlib, 1), 1), "zlib header"},
      {inflate_zlib(flipped(zlib, zlib.size() - 1), text().size()), "expected checksum"},
      {inflate_zlib(zlib, 5), "expected 5 bytes"},
      {inflate_zlib(stream_of("1 11"), 1), "block type"},
      {inflate_zlib(stream_of("1 10 0000001 00000"), 3), "before the start"},
      {inflate_zlib(stream_of("1 10 11000110"), 3), "unassigned"},
      {inflate_zlib(stream_of("1 01 00000 00000 0000 100 100 100 100"), 1), "no prefix code"},
      {inflate_zlib(stream_of("1 01 00000 00000 0000 100 000 000 000 0"), 1), "no prefix code"},
      {inflate_zlib(stream_of("1 01 00000 00000 0000 000 000 100 000 0 1111111 0 1111111"), 1), "no prefix code"}};
  for (const auto& [outcome, part] : cases) check_fails(outcome, error_code::malformed, part);
}

TEST_CASE("inflate: limits hold while the output grows, whatever size is declared") {
  check_fails(gunzip(read_data("inflate/text.gz"), {.limits = {.inflated_bytes = 100}}), error_code::limit,
              "inflated_bytes");
  check_fails(inflate_zlib(read_data("inflate/text.zlib"), std::uint64_t{1} << 40), error_code::limit,
              "inflated_bytes");
  // One literal, and then codes of one bit each for "258 bytes" and "1 back": every zero byte gives 1032.
  std::string bomb = stream_of(
      "1 01 10111 00000 0111 000 000 100 000 000 000 000 000 000 000 000 000 000 000 000 010 000 010"
      " 11 0 1111111 0 0101011 11 0 1000100 10 10 10");
  bomb.resize(1 << 20);
  check_fails(inflate_zlib(bomb, 1 << 30, {.name = "bomb"}), error_code::limit, "inflation_ratio (200)");
}

}  // namespace inflate_test
