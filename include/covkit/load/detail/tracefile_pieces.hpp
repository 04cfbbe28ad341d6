// Cuts a large tracefile into pieces for the threads.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/format/lcov/detail/seams.hpp>
#include <covkit/io/input_file.hpp>

namespace covkit::detail {

/// How much of a tracefile a thread reads before it gives the memory back. More threads take shorter steps.
constexpr std::size_t release_step(std::size_t threads) noexcept {
  return (std::size_t{8} << 20) / std::clamp<std::size_t>(threads, 2, 8);
}

/// The fields of the TN records that hold across seams. Each piece is searched once, by the first thread to ask.
class piece_test_names {
 public:
  piece_test_names(input_file file, const std::vector<std::string_view>& texts, std::size_t step)
      : file_(std::move(file)), step_(step), pieces_(texts.size()) {
    for (std::size_t i = 0; i + 1 < texts.size(); ++i) pieces_[i].unsearched = texts[i];
  }

  /// Nothing for the last piece, whose names nobody inherits.
  std::optional<std::string_view> last_in(std::size_t index) {
    piece& asked = pieces_[index];
    const std::lock_guard lock(asked.mutex);
    // Pages that go back must be mapped in again for the reader, which pays only for a large piece.
    const bool large = asked.unsearched.size() > step_;
    for (std::string_view& rest = asked.unsearched; !rest.empty() && !asked.last;) {
      const std::size_t start = rest.size() > step_ ? rest.rfind('\n', rest.size() - step_) + 1 : 0;
      asked.last = tracefile::last_test_name(rest.substr(start));
      if (large) file_.release(rest.substr(start));
      rest = rest.substr(0, start);
    }
    return asked.last;
  }

  std::string_view at_start_of(std::size_t index) {
    while (index != 0) {
      if (const auto name = last_in(--index)) return *name;
    }
    return {};
  }

 private:
  struct piece {
    std::mutex mutex;
    std::string_view unsearched;
    std::optional<std::string_view> last;
  };

  input_file file_;
  std::size_t step_;
  std::vector<piece> pieces_;
};

/// Enough pieces for `threads`. The search for their seams uses `searchers`.
inline std::vector<std::string_view> cut_tracefile(std::string_view whole, std::size_t threads, const crew& searchers) {
  constexpr std::size_t smallest_piece = std::size_t{1} << 19;
  const std::size_t size = std::max(whole.size() / (8 * threads), smallest_piece);
  // Each stretch of that size but the first gives its first seam, or 0.
  std::vector<std::size_t> seams(threads == 1 ? 0 : std::max(whole.size() / size, std::size_t{1}) - 1);
  parallel_for(seams.size(), searchers, [&](std::size_t i, std::size_t) {
    const std::string_view stretch = whole.substr((i + 1) * size, size);
    if (const std::size_t at = tracefile::first_seam(stretch); at != stretch.size()) seams[i] = (i + 1) * size + at;
  });
  seams.push_back(whole.size());
  std::vector<std::string_view> texts;
  std::size_t start = 0;
  for (const std::size_t end : seams) {
    if (end == 0 && !whole.empty()) continue;
    texts.push_back(whole.substr(start, end - start));
    start = end;
  }
  return texts;
}

}  // namespace covkit::detail
