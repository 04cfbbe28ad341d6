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

#include <covkit/format/lcov/detail/seams.hpp>
#include <covkit/io/input_file.hpp>

namespace covkit::detail {

/// How much of a tracefile is read before its memory is given back.
inline constexpr std::size_t release_step = std::size_t{1} << 22;

/// The fields of the TN records that hold across seams. Each piece is searched once, by the first thread to ask.
class piece_test_names {
 public:
  piece_test_names(input_file file, const std::vector<std::string_view>& texts)
      : file_(std::move(file)), pieces_(texts.size()) {
    for (std::size_t i = 0; i + 1 < texts.size(); ++i) pieces_[i].unsearched = texts[i];
  }

  /// Nothing for the last piece, whose names nobody inherits.
  std::optional<std::string_view> last_in(std::size_t index) {
    piece& asked = pieces_[index];
    const std::lock_guard lock(asked.mutex);
    // Pages that go back must be mapped in again for the reader, which pays only for a large piece.
    const bool large = asked.unsearched.size() > release_step;
    for (std::string_view& rest = asked.unsearched; !rest.empty() && !asked.last;) {
      const std::size_t start = rest.size() > release_step ? rest.rfind('\n', rest.size() - release_step) + 1 : 0;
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
  std::vector<piece> pieces_;
};

struct tracefile_piece {
  std::string name;
  input_file file;
  std::string_view text;
  /// Null for a whole file.
  std::shared_ptr<piece_test_names> test_names = {};
  std::size_t index = 0;
};

inline std::vector<tracefile_piece> cut_tracefile(const std::string& name, const input_file& file,
                                                  std::size_t threads) {
  constexpr std::size_t smallest_piece = std::size_t{1} << 20;
  std::string_view rest = file.bytes();
  const std::size_t size = threads == 1 ? rest.size() : std::max(rest.size() / (8 * threads), smallest_piece);
  std::vector<std::string_view> texts;
  while (rest.size() > size + smallest_piece) {
    const std::size_t end = size + tracefile::first_seam(rest.substr(size));
    if (end == rest.size()) break;
    texts.push_back(rest.substr(0, end));
    rest.remove_prefix(end);
  }
  texts.push_back(rest);

  const auto test_names = texts.size() == 1 ? nullptr : std::make_shared<piece_test_names>(file, texts);
  std::vector<tracefile_piece> pieces(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) pieces[i] = {name, file, texts[i], test_names, i};
  return pieces;
}

}  // namespace covkit::detail
