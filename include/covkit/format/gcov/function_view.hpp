// The counters of one function of a gcov::profile, read-only.
//
// A view borrows from its profile, and is valid until that is changed, moved or destroyed. Nothing here fails.
#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include <covkit/format/gcov/detail/counter_store.hpp>

namespace covkit::gcov {

/// GCC's numbers for the kinds of counter. Those in between belong to -fprofile-generate, and may be cast to this type.
enum class counter_kind : std::uint32_t {
  /// How often each measured arc was taken. The notes say which arcs those are.
  arcs = detail::gcov::arc_counters,
  /// Two sets of bits for each decision: the terms that decided it when true, and when false.
  conditions = detail::gcov::condition_counters,
  /// A bit for each prime path, 64 to a counter.
  paths = detail::gcov::path_counters,
};

/// A function's counters of one kind. It is not a span, since a file may declare zeros without storing them.
class counter_list {
 public:
  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  std::uint64_t operator[](std::size_t index) const noexcept {
    assert(index < size_);
    return stored_.empty() ? 0 : stored_[index];
  }

 private:
  friend class function_view;
  counter_list(std::span<const std::uint64_t> stored, std::size_t size) noexcept : stored_(stored), size_(size) {}

  std::span<const std::uint64_t> stored_;
  std::size_t size_;
};

class function_view {
 public:
  /// The number that the notes know the function by. Only they have its name.
  std::uint32_t ident() const noexcept { return function_->ident; }
  std::uint32_t line_checksum() const noexcept { return function_->line_checksum; }
  std::uint32_t cfg_checksum() const noexcept { return function_->cfg_checksum; }

  /// Empty if the function has none of that kind.
  counter_list counters(counter_kind kind = counter_kind::arcs) const noexcept {
    const detail::gcov::counter_slice slice = store_->slice_of(*function_, static_cast<std::uint32_t>(kind));
    return {store_->values(slice), slice.size};
  }

 private:
  friend class profile;
  function_view(const detail::gcov::counter_store& store, const detail::gcov::function_counters& function) noexcept
      : store_(&store), function_(&function) {}

  const detail::gcov::counter_store* store_;
  const detail::gcov::function_counters* function_;
};

}  // namespace covkit::gcov
