// Owns many small strings. Views stay valid until the arena dies, also across a move.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace covkit::detail {

class string_arena {
 public:
  std::string_view keep(std::string_view text) {
    if (text.empty()) return {};
    if (blocks_.empty() || text.size() > capacity_ - used_) {
      capacity_ = std::max(text.size(), std::clamp(2 * capacity_, smallest_block, largest_block));
      blocks_.push_back(std::unique_ptr<char[]>(new char[capacity_]));
      used_ = 0;
    }
    char* const at = blocks_.back().get() + used_;
    std::memcpy(at, text.data(), text.size());
    used_ += text.size();
    return {at, text.size()};
  }

  /// Takes over the other's strings, whose views stay valid.
  void adopt(string_arena&& other) {
    if (blocks_.empty()) used_ = capacity_ = 0;
    blocks_.swap(other.blocks_);  // The block that has room stays the last.
    for (std::unique_ptr<char[]>& block : other.blocks_) blocks_.push_back(std::move(block));
    other.blocks_.clear();
  }

 private:
  static constexpr std::size_t smallest_block = 256;
  static constexpr std::size_t largest_block = std::size_t{1} << 20;

  std::vector<std::unique_ptr<char[]>> blocks_;
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace covkit::detail
