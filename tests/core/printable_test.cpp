#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/text.hpp>

#include "support/checks.hpp"

namespace core_printable_test {

using namespace covkit::detail;

TEST_CASE("printable: every control character is escaped, and other text keeps its bytes") {
  CHECK(printable("a\x1b[2J\x7f") == R"(a\x1b[2J\x7f)");
  CHECK(printable("\xC2\x9B \x9B") == R"(\xc2\x9b \x9b)");
  // U+011B ends in the byte 9B, U+00A0 follows the C1 controls, and E9 is a letter in Latin-1.
  CHECK(printable("\xC4\x9B\xC2\xA0\xE9") == "\xC4\x9B\xC2\xA0\xE9");
  CHECK(printable("\xC4\x9B\xE9", escaped::non_unicode) == "\xC4\x9B\\xe9");
  CHECK(printable("\x9B\n", escaped::ascii_controls) == "\x9B\\x0a");
  CHECK(json_string("\xC2\x9B\x7f\xC2\xA0\xC4\x9B") == "\"\\u009b\\u007f\xC2\xA0\xC4\x9B\"");
}

TEST_CASE("printable: a TSV cell starts neither a formula nor a quoted run") {
  CHECK(tsv_cell("=1+1") == R"(\x3d1+1)");
  CHECK(tsv_cell("  @a") == R"(  \x40a)");
  CHECK(tsv_cell("\"q\"") == R"(\x22q")");
  CHECK(tsv_cell("+") == R"(\x2b)");
  CHECK(tsv_cell("-") == R"(\x2d)");
  CHECK(tsv_cell("a=b") == "a=b");
  CHECK(tsv_cell("").empty());
}

}  // namespace core_printable_test
