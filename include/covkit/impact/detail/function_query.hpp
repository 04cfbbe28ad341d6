// Tells whether a function record is one that a user means by a name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <covkit/algorithm/detail/source_scanner.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail::impact {

class function_query {
 public:
  explicit function_query(std::string_view name) : name_(name), wanted_(tight(name)) {
    const std::string plain = without_groups(without_groups(wanted_, '<', '>'), '(', ')');
    std::size_t end = plain.size();
    while (end != 0 && is_word_part(plain[end - 1])) --end;
    // A symbol spells an identifier out, but for an operator's and for those that the standard library abbreviates.
    if (!contains(plain, "operator") && !contains(plain, "std::") && !contains(wanted_, ")")) hint_ = plain.substr(end);
  }

  bool matches(std::string_view symbol) const {
    if (symbol == name_ || without_file_prefix(symbol) == name_) return true;
    if (!contains(symbol, hint_)) return false;  // Demangling every name would take longer than loading them.
    const std::string full = without_groups(tight(demangle(symbol)), '[', ']', "[abi:");
    const std::string general = without_groups(full, '<', '>');
    return ends_in_name(full) || ends_in_name(general) || ends_in_name(without_parameters(full)) ||
           ends_in_name(without_parameters(general));
  }

 private:
  /// With spaces only between words.
  static std::string tight(std::string_view text) {
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool parts_words =
          !out.empty() && is_word_part(out.back()) && i + 1 < text.size() && is_word_part(text[i + 1]);
      if (text[i] != ' ' || parts_words) out += text[i];
    }
    return out;
  }

  /// Without what is in these brackets, if it starts with `opening`. Those that are an operator's name stay.
  static std::string without_groups(std::string_view text, char open, char close, std::string_view opening = {}) {
    std::string out;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool names_operator = out.ends_with("operator") || (out.ends_with("operator<") && text[i - 1] == '<');
      if (text[i] == open && (depth != 0 || (!names_operator && text.substr(i).starts_with(opening)))) {
        ++depth;
      } else if (depth == 0) {
        out += text[i];
      } else if (text[i] == close) {
        --depth;
      }
    }
    return out;
  }

  static std::string_view without_parameters(std::string_view name) noexcept {
    std::size_t depth = 0;
    for (std::size_t at = name.rfind(')') + 1; at-- != 0;) {
      if (name[at] == ')') ++depth;
      if (name[at] == '(' && --depth == 0) return name.substr(0, at);
    }
    return name;
  }

  /// What stands before the wanted name is a scope or a return type.
  bool ends_in_name(std::string_view name) const noexcept {
    if (name.ends_with(")const") && !wanted_.ends_with("const")) name = name.substr(0, name.rfind(')') + 1);
    if (wanted_.empty() || !name.ends_with(wanted_)) return false;
    name.remove_suffix(wanted_.size());
    return name.empty() || (!is_word_part(name.back()) && name.back() != '~');
  }

  std::string_view name_;
  std::string wanted_;
  /// Every symbol that matches has this in it.
  std::string hint_;
};

}  // namespace covkit::detail::impact
