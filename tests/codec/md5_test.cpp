#include <string>
#include <vector>

#include <covkit/codec/md5.hpp>

#include "support/checks.hpp"

namespace md5_test {

namespace detail = covkit::detail;

std::string digest_of(std::string_view bytes) {
  std::string text;
  for (const std::uint32_t word : detail::md5(bytes)) text += detail::hex(detail::byte_swap(word), 8);
  return text;
}

TEST_CASE("md5: digests are md5sum's, on both sides of each padding boundary") {
  CHECK(digest_of("") == "d41d8cd98f00b204e9800998ecf8427e");
  CHECK(digest_of(std::string(55, 'x')) == "04364420e25c512fd958a70738aa8f72");
  CHECK(digest_of(std::string(56, 'x')) == "668a72d5ba17f08e62dabcafad6db14b");
  CHECK(digest_of(std::string(64, 'x')) == "c1bb4f81d892b2d57947682aeb252456");
  CHECK(digest_of(std::string(200, 'x')) == "30a83621ce5422fbdfdd539777458c78");
  CHECK(detail::md5_prefix("main") == 15822663052811949562U);
}

TEST_CASE("md5: messages hashed side by side get the hashes that they get alone") {
  const std::string text = testing::read_data("profiles/tokens.c");
  std::vector<std::string_view> messages;
  CHECK(detail::md5_prefixes(messages).empty());
  for (std::size_t i = 0; i < 301; ++i) messages.push_back(std::string_view(text).substr(i, i * 37 % 301));
  const std::vector<std::uint64_t> hashes = detail::md5_prefixes(messages);
  for (std::size_t i = 0; i < messages.size(); ++i) CHECK(hashes[i] == detail::md5_prefix(messages[i]));
}

}  // namespace md5_test
