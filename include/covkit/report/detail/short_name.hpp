// Demangled names made short enough to read. One name of a C++ template can run to many kilobytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/model/detail/plain_names.hpp>

namespace covkit::detail::reports {

/// The length of the bracketed group that `text` starts with, or 0 if it never closes.
/// Within round brackets, "<" and ">" may be operators.
constexpr std::size_t group_length(std::string_view text) noexcept {
  std::size_t round = 0;
  std::size_t angle = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c > ']' && i != 0) continue;  // Most bytes are small letters.
    if (c == '(' || c == '[') ++round;
    if ((c == ')' || c == ']') && round != 0) --round;
    if (c == '<' && round == 0) ++angle;
    if (c == '>' && round == 0) --angle;
    if (round == 0 && angle == 0) return i + 1;
  }
  return 0;
}

/// The length of "operator<<", "operator()" or "operator bool" at the start of `text`, or 0.
constexpr std::size_t operator_length(std::string_view text) noexcept {
  const std::size_t whole = text.size();
  if (!text.starts_with('o') || !consume(text, "operator") || text.empty()) return 0;
  if (consume(text, "()")) return whole - text.size();
  const std::size_t rest = text[0] == ' ' ? text.find_first_of("(<") : text.find_first_not_of("+-*/%^&|~!=<>,[]");
  return rest == 0 ? 0 : whole - text.size() + std::min(rest, text.size());
}

struct name_outline {
  /// Of "void ns::box<int>::put<char>(char) const", "ns::box::put".
  std::string bare;
  /// The whole name, less its return type.
  std::string_view from_name;
};

/// A name that it cannot make out stays whole.
inline name_outline outline_of(std::string_view demangled) {
  if (!contains(demangled, "(")) return {std::string(demangled), demangled};
  name_outline found{{}, demangled};
  std::string& out = found.bare;
  for (std::string_view rest = demangled; !rest.empty() && !(rest[0] == ' ' && rest.starts_with(" [clone"));) {
    const auto is_mark = [](char c) { return c == ' ' || c == '<' || c == '(' || c == '[' || c == ':'; };
    const auto plain = static_cast<std::size_t>(std::find_if(rest.begin(), rest.end(), is_mark) - rest.begin());
    const bool starts_word = out.empty() || out.back() == ':';
    if (const std::size_t length = starts_word ? operator_length(rest) : 0; length != 0) {
      out += rest.substr(0, length);
      rest.remove_prefix(length + (rest.substr(length).starts_with(" <") ? 1 : 0));
    } else if (plain != 0) {
      out += rest.substr(0, plain);
      rest.remove_prefix(plain);
    } else if ((rest[0] == '(' && consume(rest, "(anonymous namespace)::")) ||
               (rest[0] == ' ' && (consume(rest, " const") || consume(rest, " volatile") || consume(rest, " &&") ||
                                   consume(rest, " &")))) {
      continue;
    } else if (rest[0] == '<' || rest[0] == '(' || rest[0] == '[') {
      const std::size_t group = group_length(rest);
      if (group == 0) return {std::string(demangled), demangled};
      rest.remove_prefix(group);
    } else if (rest[0] == ' ' && !contains(out, "{")) {
      rest.remove_prefix(1);
      out.clear();  // That was the return type.
      found.from_name = rest;
    } else {
      out += rest[0];
      rest.remove_prefix(1);
    }
  }
  return out.empty() ? name_outline{std::string(demangled), demangled} : std::move(found);
}

inline std::string short_name(std::string_view demangled) { return outline_of(demangled).bare; }

/// At most about `most` bytes. The middle gives way, since both ends of a name or an expression tell much.
inline std::string abridged(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  const auto whole_character = [text](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80) --at;
    return at;
  };
  return concat(text.substr(0, whole_character(most - most / 3)), "\xE2\x80\xA6",
                text.substr(whole_character(text.size() - most / 3)));
}

/// Rust's "app::larger::<u8>::{closure#0}" is "app::larger::{closure#0}".
inline std::string without_generic_arguments(std::string_view demangled) {
  std::string out;
  for (std::size_t at = 0; (at = demangled.find("::<")) != std::string_view::npos;) {
    const std::size_t group = names::bracket_size(demangled.substr(at + 2));
    out += demangled.substr(0, demangled.substr(at).starts_with("::<impl ") ? at + 2 + group : at);
    demangled.remove_prefix(at + 2 + group);
  }
  return out.append(demangled);
}

}  // namespace covkit::detail::reports
