#include <initializer_list>
#include <string>

#include <covkit/codec/zstd.hpp>

#include "support/checks.hpp"

namespace zstd_test {

using covkit::error_code;
using covkit::detail::decompress_zstd;
using testing::check_fails;
using testing::must;

std::string bytes(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text += static_cast<char>(value);
  return text;
}

std::string block(unsigned type, std::size_t size, const std::string& content, bool last = true) {
  std::string header;
  covkit::detail::append_word(header, static_cast<std::uint32_t>(size << 3 | type << 1 | (last ? 1U : 0U)));
  return header.substr(0, 3) + content;
}

std::string frame(const std::string& blocks) { return bytes({0x28, 0xb5, 0x2f, 0xfd, 0, 0x58}) + blocks; }
std::string compressed(std::initializer_list<int> content) { return frame(block(2, content.size(), bytes(content))); }

TEST_CASE("zstd: what the zstd program wrote comes back, and the frame's end is found") {
  const std::string plain = testing::read_data("hip/containers/plain.hipfb");
  const auto files = testing::data_files("hip/zstd/*.zst");
  CHECK(files.size() == 4);
  for (const std::string& file : files) {
    CAPTURE(file);
    const std::string packed = testing::read_file(file);
    std::size_t consumed = 0;
    CHECK(must(decompress_zstd(packed + "more", plain.size(), {}, &consumed)) == plain);
    CHECK(consumed == packed.size());
    check_fails(decompress_zstd(packed, plain.size() + 1), error_code::malformed, "expected 30481 bytes, found 30480");
    CHECK_FALSE(decompress_zstd(packed, plain.size() - 1));
  }
}

TEST_CASE("zstd: each kind of block, literals and table decodes as the zstd program decodes it") {
  const std::pair<std::string, std::string> cases[] = {
      {frame(block(0, 0, "")), ""},
      {frame(block(0, 2, "ab", false) + block(1, 3, "c")), "abccc"},
      {compressed({4 << 3 | 1, 'x', 0}), "xxxx"},
      // Single-symbol tables: two literals, then five bytes from two back.
      {compressed({2 << 3, 'a', 'b', 1, 0x54, 2, 2, 2, 0b101}), "abababa"},
      // Weights stored plainly give the bytes 0 and 1 a code of one bit each.
      {compressed({0x42, 0xc0, 0, 128, 0x10, 0b10110, 0}), bytes({0, 1, 1, 0})},
      // The longest form of the count: 0x7f00 sequences that each repeat three bytes.
      {frame(block(1, 8, "z", false) + block(2, 9, bytes({0, 255, 0, 0, 0x54, 0, 0, 0, 1}))),
       std::string(8 + 3 * 0x7f00, 'z')},
  };
  for (const auto& each : cases) CHECK(must(decompress_zstd(each.first, each.second.size())) == each.second);
}

TEST_CASE("zstd: damage is an error that says what is wrong") {
  const std::pair<std::string, std::string_view> cases[] = {
      {"not zstd", "byte 0: damaged zstd data: expected a frame"},
      {bytes({0x28, 0xb5, 0x2f, 0xfd, 8, 0}), "reserved bit"},
      {frame(block(3, 0, "")), "byte 6: damaged zstd data: in this block, its type is reserved"},
      {frame(block(1, 200000, "x")), "larger than 128 KiB"},
      {frame(block(1, 8, "x")), "more than its stated size"},
      {compressed({8 << 3 | 1, 'x', 0}), "more than its stated size"},
      {compressed({4 << 3, 'x'}), "literals are damaged"},
      {compressed({0x43, 0x40, 0, 0b10110, 0}), "literals are damaged"},
      {compressed({0x42, 0xc0, 0, 129, 0x31, 0b10110, 0}), "literals are damaged"},
      {compressed({0, 0, 0}), "count of sequences"},
      {compressed({0, 1, 0xfc, 1}), "code tables"},
      {compressed({0, 1, 0x54, 36, 0, 0, 1}), "code tables"},
      {compressed({0, 1, 0x80, 0x0f, 1}), "code tables"},
      {compressed({0, 1, 0x54, 2, 2, 2, 0b101}), "more literals than there are"},
      {compressed({2 << 3, 'a', 'b', 1, 0x54, 2, 2, 3, 0b101}), "more than its stated size"},
      {compressed({2 << 3, 'a', 'b', 1, 0x54, 2, 2, 2, 0b110}), "a match starts outside"},
      {compressed({0, 1, 0x54, 0, 1, 0, 0b11}), "a match starts outside"},
      {compressed({2 << 3, 'a', 'b', 1, 0x54, 2, 2, 2, 0b1010}), "do not end with their bits"},
  };
  for (const auto& each : cases) check_fails(decompress_zstd(each.first, 7), error_code::malformed, each.second);
  check_fails(decompress_zstd(bytes({0x28, 0xb5, 0x2f, 0xfd, 1, 0, 9}), 7), error_code::unsupported, "dictionary 9");
}

TEST_CASE("zstd: a cut frame is truncated, and a changed byte never changes the size") {
  const std::string packed = testing::read_data("hip/zstd/small-blocks.zst");
  for (std::size_t at = 0; at < packed.size(); at += at < 16 || at + 60 > packed.size() ? 1 : 53) {
    check_fails(decompress_zstd(packed.substr(0, at), 30480), error_code::truncated, "truncated");
    std::string changed = packed;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    if (const auto plain = decompress_zstd(changed, 30480)) CHECK(plain->size() == 30480);
  }
}

TEST_CASE("zstd: a bomb is stopped by name") {
  std::string blocks;
  for (int i = 0; i < 8000; ++i) blocks += block(1, 1 << 17, "x", false);
  check_fails(decompress_zstd(frame(blocks), std::uint64_t{1} << 30), error_code::limit, "inflation_ratio");
  check_fails(decompress_zstd(frame(blocks), std::uint64_t{1} << 40), error_code::limit, "inflated_bytes");
}

}  // namespace zstd_test
