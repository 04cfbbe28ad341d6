// How Rust's symbols spell text: the escapes of the legacy scheme, and Punycode in the v0 scheme.
//
// A decoder gives nothing for input that is not valid, and never a control character that the input did not have.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/code_point.hpp>
#include <covkit/core/detail/symbol_cursor.hpp>

namespace covkit::detail::rust {

constexpr bool is_visible_character(std::uint64_t code) noexcept {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return !control && !surrogate && code <= 0x10ffff;
}

/// One character of a literal that stands between two of `quote`.
inline std::string escaped(std::uint64_t code, char quote) {
  if (code == '\n' || code == '\r' || code == '\t') return code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
  if (!is_visible_character(code)) return concat("\\u{", hex(code), '}');
  std::string out = code == '\\' || code == static_cast<std::uint64_t>(quote) ? "\\" : "";
  append_utf8(out, static_cast<std::uint32_t>(code));
  return out;
}

/// What follows a symbol, such as ".cold". LLVM's ".llvm.123" is only a hash, and is left out.
inline std::optional<std::string_view> shown_suffix(std::string_view rest) noexcept {
  if (!rest.empty() && rest.front() != '.' && rest.front() != '$') return std::nullopt;
  return rest.substr(0, rest.find(".llvm."));
}

/// From what stands between two dollar signs: "LT", or "u20" for U+0020.
inline bool append_legacy_escape(std::string& out, std::string_view escape) {
  constexpr std::pair<std::string_view, char> named[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'}, {"LT", '<'},
                                                         {"GT", '>'}, {"LP", '('}, {"RP", ')'}, {"C", ','}};
  for (const auto& [name, meaning] : named) {
    if (escape != name) continue;
    out += meaning;
    return true;
  }
  const auto code = consume(escape, "u") ? parse_number<std::uint32_t>(escape, 16) : std::nullopt;
  if (!code || !is_visible_character(*code)) return false;
  append_utf8(out, *code);
  return true;
}

inline bool append_legacy_part(std::string& out, std::string_view part) {
  if (part.starts_with("_$")) part.remove_prefix(1);
  while (!part.empty()) {
    if (consume(part, "..")) {
      out += "::";
    } else if (consume(part, "$")) {
      if (!contains(part, "$") || !append_legacy_escape(out, take_until(part, '$'))) return false;
    } else {
      out += part.front();
      part.remove_prefix(1);
    }
  }
  return true;
}

/// A legacy symbol looks like a nested name of C++ whose last part is a hash: "_ZN4demo4pick17h0123456789abcdefE".
inline std::optional<std::string> demangle_legacy(std::string_view symbol) {
  constexpr std::size_t hash_size = 17;
  if (!consume(symbol, "_ZN") || !contains(symbol, "17h")) return std::nullopt;
  symbol_cursor from(symbol);
  std::string out;
  std::string_view part = from.bytes(from.decimal());
  for (; from.more(); part = from.bytes(from.decimal())) {
    if (!out.empty()) out += "::";
    if (!append_legacy_part(out, part)) return std::nullopt;
  }
  const bool is_hash = part.size() == hash_size && consume(part, "h") && parse_number(part, 16);
  const std::optional<std::string_view> suffix = shown_suffix(from.rest());
  if (!from.ok() || !is_hash || !suffix || out.empty()) return std::nullopt;
  return out += *suffix;
}

/// RFC 3492, with "_" in place of "-".
inline std::optional<std::string> decode_punycode(std::string_view text) {
  constexpr std::uint64_t base = 36;
  constexpr std::uint64_t least_threshold = 1;
  constexpr std::uint64_t most_threshold = 26;
  constexpr std::uint64_t skew = 38;
  constexpr std::uint64_t largest_delta = std::uint64_t{1} << 32;
  constexpr std::size_t longest = 1024;  // Each character is an insertion, so the time is quadratic.
  if (text.size() > longest) return std::nullopt;
  std::vector<std::uint32_t> codes;
  if (const std::size_t mark = text.rfind('_'); mark != std::string_view::npos) {
    for (const char plain : text.substr(0, mark)) codes.push_back(static_cast<unsigned char>(plain));
    text.remove_prefix(mark + 1);
  }
  std::uint64_t code = 0x80;
  std::uint64_t place = 0;
  std::uint64_t bias = 72;
  for (std::uint64_t damping = 700; !text.empty(); damping = 2) {
    std::uint64_t delta = 0;
    for (std::uint64_t k = base, weight = 1;; k += base) {
      if (text.empty() || weight > largest_delta || !(is_lower(text[0]) || is_digit(text[0]))) return std::nullopt;
      const auto digit = static_cast<std::uint64_t>(is_lower(text[0]) ? text[0] - 'a' : text[0] - '0' + 26);
      text.remove_prefix(1);
      delta += digit * weight;
      const std::uint64_t threshold = std::clamp(k - std::min(k, bias), least_threshold, most_threshold);
      if (digit < threshold) break;
      weight *= base - threshold;
    }
    const std::uint64_t size = codes.size() + 1;
    code += (place + delta) / size;
    place = (place + delta) % size;
    if (!is_visible_character(code)) return std::nullopt;
    codes.insert(codes.begin() + static_cast<std::ptrdiff_t>(place++), static_cast<std::uint32_t>(code));
    delta /= damping;
    delta += delta / size;
    for (bias = 0; delta > (base - least_threshold) * most_threshold / 2; bias += base) delta /= base - least_threshold;
    bias += (base - least_threshold + 1) * delta / (delta + skew);
  }
  std::string out;
  for (const std::uint32_t each : codes) append_utf8(out, each);
  return out;
}

}  // namespace covkit::detail::rust
