// A source text less all that cannot change its meaning: comments, blank lines and the width of spaces.
//
// Two texts with the same code() are one program, but for their line numbers. It owns its text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/source_scanner.hpp>

namespace covkit::detail::impact {

class code_text {
 public:
  code_text(std::string_view text, const language& written_in) : written_in_(written_in) {
    // With tabs for its spaces and before each line, the two blankings differ in just the bytes of strings, and an
    // empty line inside a string shows.
    std::string marked = "\t";
    std::string original = " ";
    for (const char c : without_bom(text)) {
      marked += c == ' ' ? '\t' : c;
      original += c;
      if (c != '\n') continue;
      marked += '\t';
      original += ' ';
    }
    const std::string plain = blank_source(marked, written_in.syntax, blanking::comments);
    const std::string bare = blank_source(marked, written_in.syntax, blanking::comments_and_strings);
    for (std::size_t start = 0, end = 0; start < marked.size(); start = end + 1) {
      end = std::min(marked.find('\n', start), marked.size());
      const auto part = [&](const std::string& whole) { return std::string_view(whole).substr(start, end - start); };
      add_line(part(original), part(plain), part(bare));
    }
  }

  std::string_view code() const noexcept { return code_; }
  /// Of the same size, with spaces for the insides of strings and `#` for each byte of a preprocessor's directive.
  std::string_view structure() const noexcept { return structure_; }

  /// The line of the source, from 1, that a byte of code() is from.
  std::uint32_t line_at(std::size_t offset) const noexcept {
    return static_cast<std::uint32_t>(std::upper_bound(starts_.begin(), starts_.end(), offset) - starts_.begin());
  }

  /// The text of the directives from `first` up to `end`.
  std::string directives(std::size_t first, std::size_t end) const {
    std::string found;
    for (; written_in_.syntax == source_syntax::c && first < end; ++first) {
      if (structure_[first] == '#') found += code_[first];
    }
    return found;
  }

  /// The brace that closes the one at `open`, or npos.
  std::size_t closing(std::size_t open) const noexcept {
    const auto at = std::partition_point(braces_.begin(), braces_.end(), [&](const brace& b) { return b.open < open; });
    return at != braces_.end() && at->open == open ? at->close : std::string_view::npos;
  }

 private:
  struct brace {
    std::size_t open = 0;
    std::size_t close = std::string_view::npos;
  };

  void add_line(std::string_view original, std::string_view plain, std::string_view bare) {
    const std::size_t start = starts_.emplace_back(code_.size());
    const bool continues = code_.ends_with("\\\n");
    const auto put = [&](char code, char structure) {
      code_ += code;
      structure_ += structure;
    };
    for (std::size_t i = 0, spaces = 0; i < plain.size(); ++i) {
      if (plain[i] == bare[i] && is_blank(plain[i])) {
        ++spaces;
        continue;
      }
      if (code_.size() == start && (!written_in_.braced_functions || continues)) {
        for (const char c : original.substr(0, spaces)) put(is_blank(c) ? c : ' ', ' ');  // Indentation has a meaning.
      } else if (spaces != 0 && code_.size() != start) {
        put(' ', ' ');
      }
      spaces = 0;
      put(original[i], bare[i]);
    }
    if (code_.size() == start && !continues) return;
    in_directive_ = written_in_.syntax == source_syntax::c && (continues ? in_directive_ : structure_[start] == '#');
    if (in_directive_) std::fill(structure_.begin() + static_cast<std::ptrdiff_t>(start), structure_.end(), '#');
    put('\n', in_directive_ ? '#' : '\n');
    pair_braces(start);
  }

  void pair_braces(std::size_t start) {
    for (std::size_t at = start; at < structure_.size(); ++at) {
      if (structure_[at] == '{') {
        unclosed_.push_back(braces_.size());
        braces_.push_back({at});
      } else if (structure_[at] == '}' && !unclosed_.empty()) {
        braces_[unclosed_.back()].close = at;
        unclosed_.pop_back();
      }
    }
  }

  language written_in_;
  std::string code_;
  std::string structure_;
  /// For each line, where its code starts or would start.
  std::vector<std::size_t> starts_;
  std::vector<brace> braces_;
  std::vector<std::size_t> unclosed_;
  bool in_directive_ = false;
};

}  // namespace covkit::detail::impact
