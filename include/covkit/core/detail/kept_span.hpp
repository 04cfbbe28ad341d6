// What the accessors of a temporary return, so that `for (auto& file : merger.take().files())` is safe.
#pragma once

#include <memory>
#include <span>
#include <utility>

namespace covkit::detail {

/// A span that keeps its items alive. A plain span that is made from it does not.
template <class Item>
class kept_span : public std::span<const Item> {
 public:
  kept_span(std::span<const Item> items = {}, std::shared_ptr<const void> owner = {}) noexcept
      : std::span<const Item>(items), owner_(std::move(owner)) {}

  /// The owner stays, since the items may be a part of the old ones.
  kept_span& operator=(std::span<const Item> items) noexcept {
    std::span<const Item>::operator=(items);
    return *this;
  }

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace covkit::detail

// The range algorithms take it wherever they take a span.
template <class Item>
inline constexpr bool std::ranges::enable_borrowed_range<covkit::detail::kept_span<Item>> = true;
template <class Item>
inline constexpr bool std::ranges::enable_view<covkit::detail::kept_span<Item>> = true;
