#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/detail/glob.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/utf8.hpp>
#include <covkit/core/detail/warning_log.hpp>

#include "support/checks.hpp"

namespace core_helpers_test {

using namespace covkit;
using namespace std::string_view_literals;

TEST_CASE("cursor: words follow the byte order, and the first read past the end is the one reported") {
  detail::cursor in("\x01\x02\x03\x04\x05\x06"sv, std::endian::big, 100);
  CHECK(in.u32() == 0x01020304);
  CHECK(static_cast<bool>(in.check("a word", "f")));
  CHECK(in.u64() == 0);
  in.seek(0);
  CHECK(in.u8() == 0);
  CHECK_FALSE(in.sub(0).ok());
  testing::check_fails(in.check("a counter", "f"), error_code::truncated,
                       "f: byte 104: truncated: a counter needs 8 bytes, but 2 remain");
  CHECK(detail::cursor("\x01\x02"sv).u16() == 0x0201);
}

TEST_CASE("cursor: sizes that wrap around are not taken for small ones") {
  detail::cursor in("12345678");
  CHECK(in.array((1ULL << 61) + 1, 8).empty());
  CHECK_FALSE(in.ok());
  CHECK_FALSE(detail::slice("1234", 2, ~std::uint64_t{0}).has_value());
  CHECK(detail::cursor("\xe5\x8e\x26"sv).uleb() == 624485);
  CHECK(detail::cursor("\x81\x80\x80\x80\x80\x80\x80\x80\x80\x02"sv).uleb() == ~std::uint64_t{0});
}

TEST_CASE("paths: ./ and // always fold, and .. only on request") {
  const std::string_view cases[][3] = {{"./a//b/./c/", "a/b/c", "a/b/c"},
                                       {"/a/../../b", "/a/../../b", "/b"},
                                       {"a/../../b/../c", "a/../../b/../c", "../c"},
                                       {"a/..", "a/..", "."},
                                       {"/", "/", "/"},
                                       {"", "", ""},
                                       {"C:\\a\\.\\b", "C:\\a\\.\\b", "C:\\a\\.\\b"}};
  for (const auto& each : cases) {
    CHECK(detail::fold_path(each[0]) == each[1]);
    CHECK(detail::fold_path(each[0], detail::dot_dot::fold) == each[2]);
  }
  CHECK(detail::join_path("/build", "../src/a.c") == "/src/a.c");
  CHECK(detail::join_path("/build", "C:/a.c") == "C:/a.c");
  CHECK(detail::join_path("/", "a.c") == "/a.c");
  CHECK(detail::join_path(R"(C:\work\build)", "../src/a.c") == R"(C:\work\src\a.c)");
  CHECK(detail::join_path("C:/work", R"(..\..\a.c)") == "C:/a.c");
  CHECK(detail::join_path(R"(\\server\share\build)", "../a.c") == R"(\\server\share\a.c)");
  for (const char* kept : {"//server/share/a.c", "file:///src/a.js", "webpack://shop/a.js"}) {
    CHECK(detail::join_path("/build", kept) == kept);
  }
  CHECK(detail::path_below(R"(c:\Work\src\a.c)", "C:/work") == R"(src\a.c)");
  CHECK_FALSE(detail::path_below("/Work/a.c", "/work").has_value());
  CHECK_FALSE(detail::path_below("/src/app2/x.c", "/src/app").has_value());
  CHECK(detail::path_below("/src/app/x.c", "/src/app") == "x.c");
}

TEST_CASE("patterns: anchored, with * crossing / and brackets taken literally") {
  CHECK(detail::glob_matches("*test*", "/p/latest_op.cc"));
  CHECK(detail::glob_matches("/p/*/?.c", "/p/a/b/c.c"));
  CHECK(detail::glob_matches("/p/[a].c**", "/p/[a].c"));
  CHECK_FALSE(detail::glob_matches("/p/[a].c", "/p/a.c"));
  CHECK_FALSE(detail::glob_matches("*.c", "a.cc"));
  CHECK_FALSE(detail::glob_matches("p/a.c", "/p/a.c"));
  CHECK_FALSE(detail::glob_matches("*a*a*a*a*a*a*a*a*a*b", std::string(5000, 'a')));
}

TEST_CASE("text: only well-formed UTF-8 is kept") {
  CHECK(detail::valid_utf8("a\xC3\xB6\xE2\x82\xAC\xF0\x9F\x98\x80") == "a\xC3\xB6\xE2\x82\xAC\xF0\x9F\x98\x80");
  for (const std::string_view bad : {"\xC0\x80"sv, "\xED\xA0\x80"sv, "\xF4\x90\x80\x80"sv, "\xE2\x82"sv, "\xFF"sv}) {
    CHECK(detail::valid_utf8(bad).size() == 3 * bad.size());
  }
  CHECK(detail::excerpt("a\x1b[0m\n") == "\"a\\x1b[0m\\x0a\"");
}

TEST_CASE("sorting: equal items keep their order") {
  for (std::size_t size = 0; size < 200; size += 7) {
    std::vector<std::pair<std::size_t, std::size_t>> items(size);
    for (std::size_t i = 0; i < size; ++i) items[i] = {i * 37 % 11, i};
    auto expected = items;
    std::sort(expected.begin(), expected.end());
    detail::sort_stably(items.begin(), items.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    CHECK(items == expected);
  }
}

TEST_CASE("warnings: one per kind, with the count and the example of the lowest rank") {
  detail::warning_log log;
  log.handler(2)({"odd", "late", {"b", 3}});
  log.handler(1)({"odd", "early", {"a", 7}});
  testing::warning_list heard;
  log.flush(heard.handler());
  CHECK(heard.of("odd") == "a:7: early (and 1 more like it)\n");
}

TEST_CASE("output: pieces of any size arrive in order, and a failed write is remembered") {
  std::string text;
  std::string expected;
  detail::output_buffer out(text);
  for (std::size_t size = 1; size < 400'000; size *= 3) {
    out << std::string(size, 'x') << size << '\n';
    expected += std::string(size, 'x') + std::to_string(size) + '\n';
  }
  for (std::int64_t number = -20; number < 60'000; ++number) {
    out << number * number * number << ',';
    expected += std::to_string(number * number * number) + ',';
  }
  testing::must(out.flush());
  CHECK(text == expected);

  struct fails_once {
    bool failed = false;
    result<void> write(std::string_view) {
      if (std::exchange(failed, true)) return {};
      return error{error_code::io, "full"};
    }
  } flaky;
  detail::output_buffer lossy(flaky);
  lossy << expected << "more";
  testing::check_fails(lossy.flush(), error_code::io, "full");
}

}  // namespace core_helpers_test
