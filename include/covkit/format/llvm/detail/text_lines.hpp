// The lines of a text profile, and the words that its reader and writer share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit::detail::llvm_profile {

inline constexpr std::string_view unknown_symbol = "** External Symbol **";

struct text_flag {
  std::string_view word;
  std::uint64_t flags;
  std::string_view comment;
};

/// In the order of writing.
inline constexpr text_flag text_flags[] = {
    {"csir", profile_flag::ir | profile_flag::context_sensitive, "# CSIR level Instrumentation Flag\n"},
    {"ir", profile_flag::ir, "# IR level Instrumentation Flag\n"},
    {"entry_first", profile_flag::entry_first, "# Always instrument the function entry block\n"},
    {"instrument_loop_entries", profile_flag::loop_entries, "# Always instrument the loop entry blocks\n"},
    {"single_byte_coverage", profile_flag::single_byte, "# Instrument block coverage\n"},
    {"temporal_prof_traces", profile_flag::temporal, ""}};

/// Decimal or 0x hexadecimal.
inline std::optional<std::uint64_t> parse_text_number(std::string_view text) noexcept {
  text = trim(text);
  const bool hexadecimal = consume(text, "0x") || consume(text, "0X");
  return parse_number(text, hexadecimal ? 16 : 10);
}

/// Skips comments and empty lines, and looks one line ahead.
class text_lines {
 public:
  explicit text_lines(std::string_view text) noexcept : rest_(without_bom(text)), unended_(!text.ends_with('\n')) {
    take();
  }

  bool at_end() const noexcept { return next_.empty(); }
  /// Also if there is a last line to peek at, but the text stops inside it.
  bool may_be_cut() const noexcept { return at_end() || (rest_.empty() && unended_); }
  std::string_view peek() const noexcept { return next_; }
  /// Of the line that peek() shows; at the end, of the last line.
  std::uint64_t number() const noexcept { return number_; }

  std::string_view take() noexcept {
    const std::string_view taken = std::exchange(next_, {});
    while (next_.empty() && !rest_.empty()) {
      const std::string_view line = take_until(rest_, '\n');
      ++number_;
      if (!line.starts_with('#')) next_ = trim_end(line);
    }
    return taken;
  }

 private:
  std::string_view rest_;
  bool unended_;
  std::string_view next_;
  std::uint64_t number_ = 0;
};

}  // namespace covkit::detail::llvm_profile
