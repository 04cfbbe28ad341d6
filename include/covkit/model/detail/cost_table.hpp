// Costs in one flat array: a row for each function, arc or position, and a column for each event.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>

namespace covkit::detail {

/// Adds one column of `rows` to `total`. Returns whether the sum was stopped at the largest count.
inline bool add_column(std::uint64_t& total, std::span<const std::uint64_t> rows, std::size_t column,
                       std::size_t width) noexcept {
  std::uint64_t sum = total;
  for (std::size_t i = column; i < rows.size(); i += width) {
    sum += rows[i];
    if (sum < rows[i]) {
      total = largest_count;
      return true;
    }
  }
  total = sum;
  return false;
}

class cost_table {
 public:
  cost_table() = default;
  explicit cost_table(std::size_t width, std::size_t rows = 0) : cells_(width * rows), width_(width), rows_(rows) {}

  std::span<std::uint64_t> row(std::size_t at) noexcept { return std::span(cells_).subspan(at * width_, width_); }
  std::span<const std::uint64_t> row(std::size_t at) const noexcept {
    return std::span(cells_).subspan(at * width_, width_);
  }

  /// Appends a row of zeros, and returns its position.
  std::size_t add_row() {
    cells_.resize(cells_.size() + width_);
    return rows_++;
  }

  /// Adds to a row. Returns whether a sum was stopped at the largest count.
  bool add(std::size_t at, std::span<const std::uint64_t> costs) noexcept {
    bool saturated = false;
    for (std::size_t i = 0; i < costs.size(); ++i) saturated |= add_count(cells_[at * width_ + i], costs[i]);
    return saturated;
  }

  /// Appends columns of zeros.
  void widen(std::size_t width) {
    if (width == width_) return;
    cost_table wider(width, rows_);
    for (std::size_t at = 0; at < rows_; ++at) wider.add(at, row(at));
    *this = std::move(wider);
  }

 private:
  std::vector<std::uint64_t> cells_;
  std::size_t width_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace covkit::detail
