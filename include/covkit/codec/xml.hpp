// A pull parser for XML 1.0, as much of it as coverage reports use.
//
// It passes over a DOCTYPE unread, so it loads nothing and knows only the five predefined entities and
// character references. Names and raw values are views into the caller's text. Do not go on after an error.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/exact_text.hpp>
#include <covkit/core/detail/code_point.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

/// <a/> gives a start and an end. Text may come in several pieces.
enum class xml_event : std::uint8_t { start, end, text, done };

class xml_parser {
 public:
  xml_parser(std::string_view text, const read_options& options)
      : rest_(without_bom(text)),
        event_(rest_.data()),
        counted_(event_),
        file_(options.name),
        nesting_(options.limits.nesting) {}

  result<xml_event> next() {
    if (std::exchange(closes_itself_, false)) return close();
    for (;;) {
      event_ = rest_.data();
      if (rest_.empty()) return finish();
      if (rest_.front() != '<') {
        text_ = take(std::min(rest_.find('<'), rest_.size()));
        literal_ = false;
        if (!open_.empty()) return xml_event::text;
        if (!trim(text_).empty()) return unexpected("an element", trim(text_));
      } else if (rest_.size() > 1 && is_letter(rest_[1])) {  // NOLINT(bugprone-branch-clone): most tags, so first
        return read_start_tag();
      } else if (take_exactly(rest_, "</")) {
        return read_end_tag();
      } else if (consume(rest_, "<?")) {
        COVKIT_TRY(take_through("?>"));
      } else if (consume(rest_, "<!--")) {
        COVKIT_TRY(take_through("-->"));
      } else if (!open_.empty() && consume(rest_, "<![CDATA[")) {
        COVKIT_ASSIGN(text_, take_through("]]>"));
        literal_ = true;
        return xml_event::text;
      } else if (!has_root_ && consume(rest_, "<!DOCTYPE")) {
        COVKIT_TRY(skip_doctype());
      } else {
        return read_start_tag();
      }
    }
  }

  /// A short cut for a whole element such as <a b="1"/>, with the parts of take_exactly(). It gives no events. If this
  /// is false, nothing was read.
  template <class... Parts>
  [[gnu::always_inline]] bool take_element(Parts&... parts) noexcept {
    if (closes_itself_ || open_.empty() || open_.size() >= nesting_) return false;
    event_ = rest_.data();
    return take_exactly(rest_, parts...);
  }

  /// The element that just started or ended.
  std::string_view name() const noexcept { return name_; }
  [[gnu::always_inline]] bool is_named(std::string_view name) const noexcept { return is_text(name_, name); }
  /// How much of the text has not been read.
  std::size_t unread() const noexcept { return rest_.size(); }
  /// How many elements are open.
  std::size_t depth() const noexcept { return open_.size(); }

  /// An attribute of the element that just started, as it is written.
  [[gnu::always_inline]] std::optional<std::string_view> raw_attribute(std::string_view name) const noexcept {
    for (const auto& attribute : attributes_) {
      if (is_text(attribute.first, name)) return attribute.second;
    }
    return std::nullopt;
  }

  /// With references resolved. Empty if it is absent.
  [[gnu::always_inline]] result<std::string> attribute(std::string_view name) {
    return decode(raw_attribute(name).value_or(""), true);
  }
  result<std::string> text() { return literal_ ? result<std::string>(std::string(text_)) : decode(text_, false); }

  /// Where the last event began. Lines are counted on demand, each once.
  location where() {
    line_ += static_cast<std::uint64_t>(std::count(std::exchange(counted_, event_), event_, '\n'));
    return {file_, line_};
  }

  error unexpected(std::string_view expected, std::string_view found) {
    return {error_code::malformed, concat("expected ", expected, ", found ", excerpt(found)), where()};
  }

 private:
  [[gnu::always_inline]] std::string_view take(std::size_t size) noexcept {
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  void skip_blanks() noexcept {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  static constexpr std::array<bool, 256> in_name = [] {
    std::array<bool, 256> table = {};
    for (std::size_t i = 0; i < table.size(); ++i) {
      const auto c = static_cast<char>(i);
      table[i] = is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == ':' || c == '.' || i >= 0x80;
    }
    return table;
  }();

  [[gnu::always_inline]] static const char* name_end(const char* at, const char* end) noexcept {
    while (at != end && in_name[static_cast<unsigned char>(*at)]) ++at;
    return at;
  }

  [[gnu::always_inline]] std::string_view take_name() noexcept {
    return take(static_cast<std::size_t>(name_end(rest_.data(), rest_.data() + rest_.size()) - rest_.data()));
  }

  error truncated(std::string_view expected) {
    return {error_code::truncated, concat("truncated: the XML ends before ", expected), where()};
  }

  /// A tag that goes wrong and never ends was cut off.
  error bad_tag(std::string_view expected) {
    return contains(rest_, ">") ? unexpected(expected, rest_) : truncated("the end of a tag");
  }

  /// The text before `end`, which is consumed too.
  result<std::string_view> take_through(std::string_view end) {
    const std::size_t size = rest_.find(end);
    if (size == std::string_view::npos) return truncated(concat("a closing ", end));
    return take(size + end.size()).substr(0, size);
  }

  result<xml_event> finish() {
    if (!has_root_) return truncated("its first element");
    if (!open_.empty()) return truncated(concat("</", printable(open_.back()), '>'));
    return xml_event::done;
  }

  /// Declarations may stand between its brackets, and a ">" within their quotes and comments.
  result<void> skip_doctype() {
    for (bool in_brackets = false; !rest_.empty();) {
      if (consume(rest_, "<!--")) {
        COVKIT_TRY(take_through("-->"));
      } else if (consume(rest_, "<?")) {
        COVKIT_TRY(take_through("?>"));
      } else if (const std::string_view mark = take(1); mark == "\"" || mark == "'") {
        COVKIT_TRY(take_through(mark));
      } else if (mark == "[" || mark == "]") {
        in_brackets = mark == "[";
      } else if (mark == ">" && !in_brackets) {
        return {};
      }
    }
    return truncated("the end of its DOCTYPE");
  }

  result<xml_event> read_start_tag() {
    if (has_root_ && open_.empty()) return unexpected("nothing after the root element", rest_);
    rest_.remove_prefix(1);
    name_ = take_name();
    if (name_.empty()) return bad_tag("the name of an element");
    if (open_.size() >= nesting_) return past_limit("the depth of XML elements", "nesting", nesting_, where());
    attributes_.clear();
    for (;;) {
      take_plain_attributes();
      skip_blanks();
      closes_itself_ = take_exactly(rest_, "/>");
      if (closes_itself_ || take_exactly(rest_, ">")) break;
      COVKIT_TRY(read_attribute());
    }
    open_.push_back(name_);
    has_root_ = true;
    return xml_event::start;
  }

  /// For ` name="value"`, which is nearly all that a report is made of.
  [[gnu::flatten]] void take_plain_attributes() {
    const char* at = rest_.data();
    const char* const end = at + rest_.size();
    while (at != end && *at == ' ') {
      const char* const start = at + 1;
      const char* const equals = name_end(start, end);
      if (equals == start || end - equals < 2 || equals[0] != '=' || equals[1] != '"') break;
      const char* quote = equals + 2;
      while (quote != end && *quote != '"') ++quote;
      if (quote == end) break;
      attributes_.emplace_back() = {{start, equals}, {equals + 2, quote}};
      at = quote + 1;
    }
    rest_ = {at, end};
  }

  result<void> read_attribute() {
    const std::string_view name = take_name();
    skip_blanks();
    if (name.empty() || !consume(rest_, "=")) return bad_tag("an attribute or the end of the tag");
    skip_blanks();
    if (!rest_.starts_with('"') && !rest_.starts_with('\'')) return bad_tag("a value in quotes");
    COVKIT_ASSIGN(const std::string_view value, take_through(take(1)));
    attributes_.emplace_back(name, value);
    return {};
  }

  result<xml_event> read_end_tag() {
    const std::string_view name = take_name();
    skip_blanks();
    if (!take_exactly(rest_, ">")) return bad_tag("the end of the tag");
    if (open_.empty() || name != open_.back()) {
      return unexpected(open_.empty() ? "no end tag" : concat("</", open_.back(), '>'), concat("</", name, '>'));
    }
    return close();
  }

  xml_event close() noexcept {
    name_ = open_.back();
    open_.pop_back();
    return xml_event::end;
  }

  static std::optional<std::uint32_t> code_of(std::string_view reference) noexcept {
    constexpr std::pair<std::string_view, std::uint32_t> predefined[] = {
        {"lt", '<'}, {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}};
    for (const auto& entity : predefined) {
      if (entity.first == reference) return entity.second;
    }
    if (!consume(reference, "#")) return std::nullopt;
    const int base = consume(reference, "x") ? 16 : 10;
    const std::uint32_t code = parse_number<std::uint32_t>(reference, base).value_or(0);
    if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return std::nullopt;
    return code;
  }

  /// Line ends become one line feed, and within an attribute all white space becomes a space.
  result<std::string> decode(std::string_view raw, bool in_attribute) {
    if (std::none_of(raw.begin(), raw.end(), [](char c) { return c == '&' || (c != ' ' && is_blank(c)); })) {
      return std::string(raw);
    }
    std::string out;
    while (!raw.empty()) {
      char c = raw.front();
      raw.remove_prefix(1);
      if (c == '&') {
        const bool closed = contains(raw, ";");
        const std::string_view reference = take_until(raw, ';');
        const auto code = closed ? code_of(reference) : std::nullopt;
        if (!code) {
          return unexpected("a predefined entity or a character reference (other entities are never expanded)",
                            concat('&', reference, closed ? ";" : ""));
        }
        append_utf8(out, *code);
        continue;
      }
      if (c == '\r') {
        consume(raw, "\n");
        c = '\n';
      }
      out += in_attribute && is_blank(c) ? ' ' : c;
    }
    return out;
  }

  std::string_view rest_;
  const char* event_;
  const char* counted_;
  std::uint64_t line_ = 1;
  std::string file_;
  std::uint64_t nesting_;
  std::vector<std::string_view> open_;
  std::vector<std::pair<std::string_view, std::string_view>> attributes_;
  std::string_view name_;
  std::string_view text_;
  bool literal_ = false;
  bool closes_itself_ = false;
  bool has_root_ = false;
};

}  // namespace covkit::detail
