#include <string>
#include <vector>

#include <covkit/codec/xml.hpp>
#include <covkit/core/detail/xml_text.hpp>

#include "support/checks.hpp"

namespace xml_test {

using covkit::error_code;
using covkit::detail::concat;
using covkit::detail::xml_event;

/// Each element as "(name:attribute a" and ")", with the text between.
covkit::result<std::string> outline(std::string_view text) {
  std::string events;
  for (covkit::detail::xml_parser xml(text, {.name = "x.xml", .limits = {.nesting = 3}});;) {
    COVKIT_ASSIGN(const xml_event event, xml.next());
    if (event == xml_event::done) return events;
    if (event == xml_event::end) {
      events += ')';
      continue;
    }
    COVKIT_ASSIGN(const std::string content, event == xml_event::text ? xml.text() : xml.attribute("a"));
    events += event == xml_event::text ? content : covkit::detail::concat('(', xml.name(), ':', content);
  }
}

TEST_CASE("xml: elements, attributes and text come as XML 1.0 defines them") {
  const std::string_view cases[][2] = {
      {"<r/>", "(r:)"},
      {"\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- <x> --><r b='1' a = \"2>\" ><s/></r >\n<!---->", "(r:2>(s:))"},
      {"<r a='&lt;&gt;&amp;&quot;&apos;&#65;&#xe9;&#x1F600;'/>", "(r:<>&\"'A\xC3\xA9\xF0\x9F\x98\x80)"},
      {"<r a='1\r\n2\t3&#10;'>4\r\n5\r6</r>", "(r:1 2 3\n4\n5\n6)"},
      {"<r>a<![CDATA[<&amp;]]>&amp;</r>", "(r:a<&amp;&)"},
      {"<!DOCTYPE r SYSTEM 'a>b' [<!ENTITY e \"]>\"><!-- ' ]> --><?p ' ?>]><r b='&e;'/>", "(r:)"}};
  for (const auto& each : cases) CHECK(testing::must(outline(each[0])) == each[1]);
}

TEST_CASE("xml: a declared entity is never expanded") {
  testing::check_fails(outline("<!DOCTYPE r [<!ENTITY e 'text'>]>\n<r>&e;</r>"), error_code::malformed,
                       "x.xml:2: expected a predefined entity");
}

TEST_CASE("xml: damage is an error that says what was expected") {
  const std::string_view cases[][2] = {{"<r>\n</s>", "x.xml:2: expected </r>"},
                                       {"<r/></r>", "no end tag"},
                                       {"<r/><r/>", "nothing after the root"},
                                       {"text<r/>", "expected an element"},
                                       {"< r/>", "the name of an element"},
                                       {"<r a/>", "an attribute"},
                                       {"<r a=1/>", "in quotes"},
                                       {"<r></r a>", "the end of the tag"},
                                       {"<r>&amp</r>", "entity"},
                                       {"<r>&#0;</r>", "entity"},
                                       {"<r>&#xd800;</r>", "entity"},
                                       {"<r>&#x110000;</r>", "entity"}};
  for (const auto& each : cases) testing::check_fails(outline(each[0]), error_code::malformed, each[1]);
  testing::check_fails(outline("<a><b><c><d/></c></b></a>"), error_code::limit, "nesting");
}

TEST_CASE("xml: a document cut anywhere is truncated") {
  const std::string_view whole = "<?xml?><!DOCTYPE r ['x']><!-- c --><r a='1'><![CDATA[t]]>u<s/></r>";
  for (std::size_t size = 0; size < whole.size(); ++size) {
    testing::check_fails(outline(whole.substr(0, size)), error_code::truncated, "truncated");
  }
}

TEST_CASE("xml: escaped text reads back, but for what XML cannot hold") {
  const std::string text = "a<b>&\"'#\t\r\n\xC3\xA9 ~";
  const std::string document =
      "<r a='" + covkit::detail::xml_attribute(text) + "'>" + covkit::detail::xml_text(text) + "</r>";
  CHECK(testing::must(outline(document)) == "(r:" + text + text + ")");
  CHECK(covkit::detail::xml_text("\x01.\xFF.\xEF\xBF\xBF") == "\xEF\xBF\xBD.\xEF\xBF\xBD.\xEF\xBF\xBD");
}

TEST_CASE("xml: a character is written the same wherever it stands in a text") {
  using covkit::detail::xml_attribute;
  std::vector<std::string> characters{"\xC3\xA9", "\xEF\xBF\xBE", "\xF0\x9F\x98\x80"};
  for (int byte = 0; byte < 256; ++byte) characters.emplace_back(1, static_cast<char>(byte));
  for (const std::string& character : characters) {
    const std::string alone = xml_attribute(character);
    for (const std::size_t start : {0U, 504U}) {  // Output is gathered in pieces of 512 bytes.
      for (std::string before(start, '!'); before.size() < start + 10; before += '~') {
        CHECK(xml_attribute(concat(before, character, " #%=?~(;")) == concat(before, alone, " #%=?~(;"));
      }
    }
  }
}

}  // namespace xml_test
