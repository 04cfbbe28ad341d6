// A profile reader over blocks. It yields their functions one by one, while a merger that is given
// an unused one takes the blocks whole.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <covkit/model/detail/profile_block.hpp>

namespace covkit::detail {

struct block_input {
  std::vector<std::unique_ptr<const profile_block>> blocks;
  profile_info info;
};

class block_reader {
 public:
  explicit block_reader(result<block_input> input) {
    if (input) {
      input_ = std::move(*input);
    } else {
      status_ = input.error();
    }
  }

  result<const profile_record*> next() {
    while (status_ && next_function_ == layout_.functions.size()) {
      if (next_block_ == input_.blocks.size()) return nullptr;
      status_ = open(*input_.blocks[next_block_++]);
    }
    COVKIT_TRY(status_);
    record_ = record_at(layout_, next_function_++, arrays_, values_);
    return &record_;
  }

  const profile_info& info() const noexcept { return input_.info; }

  /// Null if the reader has failed or was read from.
  friend const block_input* unread_blocks(const block_reader& from) noexcept {
    return from.status_ && from.next_block_ == 0 ? &from.input_ : nullptr;
  }

 private:
  result<void> open(const profile_block& block) {
    next_function_ = 0;
    names_ = {};
    arrays_ = block.arrays();
    COVKIT_ASSIGN(layout_, block.read_layout());
    name_search search(layout_.functions, names_);
    COVKIT_TRY(block.read_names(search, {}));
    COVKIT_ASSIGN(values_, block.read_values(layout_));
    block.read_wave_sizes(layout_);
    block.warn(layout_);
    return {};
  }

  block_input input_;
  result<void> status_;
  std::size_t next_block_ = 0;
  std::size_t next_function_ = 0;
  block_layout layout_;
  block_arrays arrays_;
  block_values values_;
  found_names names_;
  profile_record record_;
};

}  // namespace covkit::detail
