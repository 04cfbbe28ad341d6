#include <string>

#include <covkit/codec/json.hpp>

#include "support/checks.hpp"

namespace json_test {

using namespace covkit;
using namespace testing;

result<void> skipped(const std::string& text) {
  detail::json_parser json(text, 4);
  json.skip();
  CHECK(json.at_end());
  return json.check("a.json");
}

result<std::string> string_in(const std::string& text) {
  detail::json_parser json(text, 4);
  std::string value(json.string());
  COVKIT_TRY(json.check("a.json"));
  return value;
}

TEST_CASE("json: values of every kind can be skipped") {
  must(skipped(R"( {"a": [1, -2.5e+3, true, false, null, "]\"\\", {}, []], "": {"b": [[]]}} )"));
}

TEST_CASE("json: a row of numbers is checked wherever it meets the end of a word of eight bytes") {
  const std::string padding(16, ' ');
  for (std::string row = "[7"; row.size() < 20; row += row.size() % 3 == 0 ? ",1" : "2") {
    CAPTURE(row);
    for (const char* good : {"]", ",0]", ".5]", " ]", ",[1]]"}) must(skipped(detail::concat(row, good, padding)));
    for (const char* bad : {",]", ",,1]", "}", ":1]", "/]", "\xb1]"})
      CHECK_FALSE(skipped(detail::concat(row, bad, padding, "]")));
  }
  must(skipped("[[],[1],[2,3],[null],[4]]" + padding));
  CHECK_FALSE(skipped(R"({"a":[1],[2]})" + padding));
  CHECK_FALSE(skipped("[,1]" + padding));
  check_fails(skipped("[[[[[1,2]]]]]" + padding), error_code::limit, "nesting (4)");
}

TEST_CASE("json: a short cut takes all of its parts or nothing") {
  std::uint8_t small = 0;
  std::uint64_t large = 0;
  bool flag = false;
  const auto takes = [&](std::string_view text) {
    detail::json_parser json(text, 4);
    const bool taken = json.take_exactly("[", small, ",", large, ",", flag, "]");
    CHECK(json.position() == (taken ? text.size() : 0));
    return taken;
  };
  CHECK(takes("[255,999999999999999999,true]"));
  CHECK((small == 255 && large == 999999999999999999 && flag));
  for (const char* text : {"[256,1,true]", "[1,18446744073709551617,true]", "[1,,true]", "[1,1e3,true]", "[1,1,true"}) {
    CHECK_FALSE(takes(text));
  }
}

TEST_CASE("json: escapes become UTF-8, and other bytes stay") {
  CHECK(must(string_in(R"("a\"\\\/\b\f\n\r\t\\")")) == "a\"\\/\b\f\n\r\t\\");
  CHECK(must(string_in(R"("\u0041\u00e9\u20AC\ud83d\ude00z")")) == "A\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80z");
  CHECK(must(string_in("\"\xFF\t\"")) == "\xFF\t");
  for (const char* text : {R"("\x")", R"("\u12")", R"("\u12g4")", R"("\ud83d")", R"("\ude00\ude00")"}) {
    check_fails(string_in(text), error_code::malformed, "an escape");
  }
}

TEST_CASE("json: an integer may have a fraction or an exponent, if it is whole and fits") {
  const auto number = [](std::string_view text) {
    detail::json_parser json(text, 4);
    const auto value = json.integer<std::int64_t>();
    return json.ok() ? std::to_string(value) : "error";
  };
  const char* const cases[][2] = {{"2e+06", "2000000"}, {"-1.5E3", "-1500"}, {"120e-1", "12"},
                                  {"7.00", "7"},        {"0.0", "0"},        {"9.22337e+18", "9223370000000000000"}};
  for (const auto& each : cases) CHECK(number(each[0]) == each[1]);
  for (const char* text : {"1.5", "1e-1", "1e19", "1e999", "1e", "e3", "1.", ".5e1", "1.2.3e5", "true"}) {
    CHECK(number(text) == "error");
  }
}

TEST_CASE("json: an error has its place, and depth is limited") {
  check_fails(skipped("[1 2, 3]"), error_code::malformed, R"(a.json: byte 3: expected "," or "]", found "2, 3]")");
  check_fails(skipped("[1,]"), error_code::malformed, "expected a value");
  check_fails(skipped(R"({"a" 1})"), error_code::malformed, "expected \":\"");
  check_fails(skipped("{1:2}"), error_code::malformed, "expected a string");
  check_fails(skipped("[tru"), error_code::truncated, "truncated");
  check_fails(skipped(std::string(100000, '[')), error_code::limit, "nesting (4)");

  detail::json_parser json("[-1, 2]", 4);
  json.open_array();
  CHECK(json.next_item());
  CHECK(json.integer<unsigned>() == 0);
  CHECK_FALSE(json.boolean());
  CHECK_FALSE(json.next_item());
  check_fails(json.check(""), error_code::malformed, "not negative");
}

}  // namespace json_test
