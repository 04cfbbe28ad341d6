// Decodes the coverage mapping of one function: its files, counter expressions and regions.
//
// After a successful decode() every index is in range and the expansions form a forest, so that
// later steps check nothing. One decoder serves many functions and keeps its memory between them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/cursor.hpp>
#include <covkit/format/llvm/region.hpp>

namespace covkit::detail::covmap {

using llvm::region_kind;

inline constexpr std::uint32_t none = 0xffffffff;

/// A line above a column, so that places compare as numbers.
using position = std::uint64_t;
constexpr std::uint32_t line_at(position place) noexcept { return static_cast<std::uint32_t>(place >> 32); }
constexpr std::uint32_t column_at(position place) noexcept { return static_cast<std::uint32_t>(place); }

/// One step of a digest. It is the same on every platform.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) noexcept {
  return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U + value;
}

/// A count as the mapping refers to it: an index above a tag of two bits.
using term = std::uint32_t;
enum class term_kind : std::uint8_t { zero, counter, difference, sum };
constexpr term_kind kind_of(term value) noexcept { return static_cast<term_kind>(value & 3U); }
constexpr std::uint32_t index_of(term value) noexcept { return value >> 2; }
constexpr bool is_expression(term value) noexcept { return kind_of(value) >= term_kind::difference; }

struct mapped_region {
  position start = 0;
  position end = 0;
  std::uint32_t file = 0;
  /// Both are 0 where the count is literally zero.
  term count = 0;
  term false_count = 0;
  /// An expansion's file, or a decision's place in the bitmap.
  std::uint32_t target = 0;
  /// A condition's id, or a decision's number of conditions.
  std::uint32_t number = 0;
  /// The id of the condition that is tested after a false and after a true one, or `none`.
  std::array<std::uint32_t, 2> next = {none, none};
  region_kind kind = region_kind::code;
};

constexpr bool is_two_way(region_kind kind) noexcept {
  return kind == region_kind::branch || kind == region_kind::condition;
}
/// Whether regions of this kind have a part in the counts of lines.
constexpr bool covers_text(region_kind kind) noexcept { return kind <= region_kind::gap; }

struct mapped_file {
  /// An index into the paths of the whole mapping.
  std::uint32_t path = 0;
  std::uint32_t first_region = 0;
  std::uint32_t end_region = 0;
  /// The region that expands to this file, or `none`.
  std::uint32_t expansion = none;
};

struct function_map {
  std::vector<mapped_file> files;
  std::vector<std::array<term, 2>> expressions;
  std::vector<mapped_region> regions;
  /// Every file after the one that it is expanded from. The first is the function's main file.
  std::vector<std::uint32_t> outside_in;
  /// Some region is a decision.
  bool has_mcdc = false;
};

class mapping_decoder {
 public:
  const function_map& map() const noexcept { return map_; }

  /// `paths` is the file table of the function's translation unit; `file` is for errors.
  result<void> decode(const cursor& from, std::span<const std::uint32_t> paths, std::string_view file) {
    whole_ = from;
    at_ = from.rest().data();
    end_ = at_ + from.remaining();
    failure_.reset();
    read_files(paths);
    read_expressions();
    map_.regions.clear();
    map_.has_mcdc = false;
    for (std::uint32_t id = 0; id < map_.files.size() && good(); ++id) read_regions(id);
    if (good()) link_expansions();
    if (good()) return {};
    failure_->where.file = file;
    return *failure_;
  }

 private:
  static constexpr std::uint64_t any_word = std::uint64_t{1} << 32;
  static constexpr std::uint64_t any_condition = 1U << 15;

  bool good() const noexcept { return !failure_; }

  /// A cursor that stands where the decoder does.
  cursor here() const noexcept {
    cursor from = whole_;
    from.skip(from.remaining() - static_cast<std::size_t>(end_ - at_));
    return from;
  }

  void fail(std::string_view expected, std::uint64_t found) {
    if (!good()) return;
    failure_ = {error_code::malformed,
                concat("coverage mapping: expected ", expected, ", found ", found),
                {{}, 0, here().file_offset()}};
  }

  void fail_bound(std::string_view what, std::uint64_t bound, std::uint64_t found) {
    fail(concat(what, " below ", bound), found);
  }

  void fail_if_cut(const cursor& from) {
    if (!from.ok() && good()) failure_ = from.check("a function's coverage mapping", {}).error();
  }

  // Most numbers take one byte, and this is where decoding spends its time.
  std::uint32_t number(const char* what, std::uint64_t bound = any_word) {
    if (at_ == end_ || static_cast<unsigned char>(*at_) >= std::min<std::uint64_t>(bound, 0x80)) {
      return long_number(what, bound);
    }
    return static_cast<unsigned char>(*at_++);
  }

  std::uint32_t long_number(const char* what, std::uint64_t bound) {
    std::uint64_t value = 0;
    for (std::ptrdiff_t i = 0; i < std::min<std::ptrdiff_t>(end_ - at_, 5); ++i) {
      const auto byte = static_cast<unsigned char>(at_[i]);
      value |= std::uint64_t{byte & 0x7fU} << 7 * i;
      if (byte >= 0x80) continue;
      if (value >= bound) break;
      at_ += i + 1;
      return static_cast<std::uint32_t>(value);
    }
    return odd_number(what, bound);
  }

  /// It is cut off, too large, or padded.
  std::uint32_t odd_number(const char* what, std::uint64_t bound) {
    cursor from = here();
    const std::uint64_t value = from.uleb();
    fail_if_cut(from);
    if (value >= bound) fail_bound(what, bound, value);
    at_ = end_ - from.remaining();
    return good() ? static_cast<std::uint32_t>(value) : 0;
  }

  /// Every item takes at least a byte.
  std::uint32_t item_count() {
    const std::uint32_t count = number("a number of items");
    if (count <= static_cast<std::size_t>(end_ - at_)) return count;
    fail_if_cut(here().sub(count));
    return 0;
  }

  term checked(term value) {
    if (is_expression(value) && index_of(value) >= map_.expressions.size()) {
      fail_bound("an expression", map_.expressions.size(), index_of(value));
    }
    return kind_of(value) == term_kind::zero ? 0 : value;
  }

  term read_term() { return checked(number("a counter")); }

  void read_files(std::span<const std::uint32_t> paths) {
    map_.files.assign(item_count(), {});
    for (mapped_file& file : map_.files) {
      const std::uint32_t index = number("a file", paths.size());
      if (good()) file.path = paths[index];
    }
  }

  void read_expressions() {
    map_.expressions.resize(item_count());
    for (auto& operands : map_.expressions) {
      for (term& operand : operands) operand = read_term();
    }
  }

  void read_regions(std::uint32_t id) {
    map_.files[id].first_region = static_cast<std::uint32_t>(map_.regions.size());
    std::uint32_t line = 0;
    for (std::uint32_t count = item_count(); count != 0 && good(); --count) {
      mapped_region& region = map_.regions.emplace_back();
      region.file = id;
      read_head(region);
      read_range(region, line);
      line = line_at(region.start);
    }
    map_.files[id].end_region = static_cast<std::uint32_t>(map_.regions.size());
  }

  void read_head(mapped_region& region) {
    enum : std::uint32_t { zero = 0, skipped = 16, branch = 32, decision = 40, condition = 48 };
    const std::uint32_t head = number("a region");
    if (kind_of(head) != term_kind::zero) {
      region.count = checked(head);
    } else if ((head & 4U) != 0) {
      region.kind = region_kind::expansion;
      region.target = head >> 3;
      if (region.target >= map_.files.size()) fail_bound("an expanded file", map_.files.size(), region.target);
    } else if (head == skipped) {
      region.kind = region_kind::skipped;
    } else if (head == decision) {
      region.kind = region_kind::decision;
      map_.has_mcdc = true;
      region.target = number("a bitmap index");
      region.number = number("a number of conditions", any_condition);
    } else if (head == branch || head == condition) {
      region.kind = head == branch ? region_kind::branch : region_kind::condition;
      region.count = read_term();
      region.false_count = read_term();
      if (head == condition) read_condition(region);
    } else if (head != zero) {
      fail("a known kind of region", head >> 3);
    }
  }

  // The ids are stored plus one, so 0 becomes `none`.
  void read_condition(mapped_region& region) {
    region.number = number("a condition", any_condition) - 1;
    region.next[1] = number("a condition", any_condition) - 1;
    region.next[0] = number("a condition", any_condition) - 1;
  }

  void read_range(mapped_region& region, std::uint32_t previous_line) {
    constexpr std::uint32_t gap_bit = 1U << 31;
    const std::uint32_t line = previous_line + number("a line step", any_word - previous_line);
    std::uint32_t column = number("a column");
    const std::uint32_t end_line = line + number("a number of lines", any_word - line);
    std::uint32_t end_column = number("a column");
    if ((end_column & gap_bit) != 0) region.kind = region_kind::gap;
    end_column &= ~gap_bit;
    if (column == 0 && end_column == 0) {
      column = 1;
      end_column = none;
    }
    region.start = position{line} << 32 | column;
    region.end = position{end_line} << 32 | end_column;
    if (region.end < region.start) fail("an end column that is not before the start", end_column);
  }

  void link_expansions() {
    auto& files = map_.files;
    auto& regions = map_.regions;
    auto& order = map_.outside_in;
    for (std::uint32_t i = 0; i < regions.size(); ++i) {
      if (regions[i].kind != region_kind::expansion) continue;
      std::uint32_t& expansion = files[regions[i].target].expansion;
      if (expansion != none) return fail(concat("one expansion of file ", regions[i].target), 2);
      expansion = i;
    }
    order.clear();
    for (std::uint32_t id = 0; id < files.size(); ++id) {
      if (files[id].expansion == none) order.push_back(id);
    }
    for (std::size_t done = 0; done < order.size() && order.size() < files.size(); ++done) {
      for (std::uint32_t i = files[order[done]].first_region; i < files[order[done]].end_region; ++i) {
        if (regions[i].kind == region_kind::expansion) order.push_back(regions[i].target);
      }
    }
    if (order.size() < files.size()) return fail("no files that expand one another", files.size() - order.size());
    // An expansion counts as the first region of what it expands to, which may be another.
    for (std::size_t left = order.size(); left != 0; --left) {
      const mapped_file& file = files[order[left - 1]];
      if (file.expansion != none && file.first_region != file.end_region) {
        regions[file.expansion].count = regions[file.first_region].count;
      }
    }
  }

  function_map map_;
  cursor whole_{{}};
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::optional<error> failure_;
};

}  // namespace covkit::detail::covmap
