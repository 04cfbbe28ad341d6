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
  /// No term refers to a counter at or past this.
  std::uint32_t counters_used = 0;
  /// Some region is a decision.
  bool has_mcdc = false;
};

class mapping_decoder {
 public:
  const function_map& map() const noexcept { return map_; }

  /// `paths` is the file table of the function's translation unit; `file` is for errors.
  result<void> decode(const cursor& from, std::span<const std::uint32_t> paths, std::string_view file) {
    COVKIT_TRY(decode_files(from, paths, file));
    map_.counters_used = 0;
    read_expressions();
    map_.regions.clear();
    expansions_.clear();
    first_expansions_.clear();
    map_.has_mcdc = false;
    for (std::uint32_t id = 0; id < map_.files.size() && good(); ++id) read_regions(id);
    if (good()) link_expansions();
    return outcome(file);
  }

  /// Fills only the paths of the map's files.
  result<void> decode_files(const cursor& from, std::span<const std::uint32_t> paths, std::string_view file) {
    whole_ = from;
    at_ = from.rest().data();
    end_ = at_ + from.remaining();
    failure_.reset();
    read_files(paths);
    return outcome(file);
  }

 private:
  static constexpr std::uint64_t any_word = std::uint64_t{1} << 32;
  static constexpr std::uint64_t any_condition = 1U << 15;
  static constexpr std::uint32_t gap_bit = 1U << 31;

  bool good() const noexcept { return !failure_; }

  result<void> outcome(std::string_view file) {
    if (good()) return {};
    failure_->where.file = file;
    return *failure_;
  }

  /// A cursor that stands where the decoder does.
  cursor here() const noexcept {
    cursor from = whole_;
    from.skip(from.remaining() - static_cast<std::size_t>(end_ - at_));
    return from;
  }

  [[gnu::noinline]] void fail(std::string_view expected, std::uint64_t found) {
    if (!good()) return;
    failure_ = {error_code::malformed,
                concat("coverage mapping: expected ", expected, ", found ", found),
                {{}, 0, here().file_offset()}};
  }

  [[gnu::noinline]] void fail_bound(std::string_view what, std::uint64_t bound, std::uint64_t found) {
    fail(concat(what, " below ", bound), found);
  }

  [[gnu::noinline]] void fail_if_cut(const cursor& from) {
    if (!from.ok() && good()) failure_ = from.check("a function's coverage mapping", {}).error();
  }

  // Nearly all numbers take one byte or two, in no order that a processor could guess.
  [[gnu::always_inline]] std::uint32_t number(const char* what, std::uint64_t bound = any_word) {
    if (end_ - at_ < 2) return long_number(what, bound);
    const std::uint32_t pair = load_word<std::uint16_t>(at_);
    const std::uint32_t goes_on = pair >> 7 & 1U;
    const std::uint32_t value = (pair & 0x7fU) | (pair >> 1 & 0x3f80U & (0 - goes_on));
    if ((pair & 0x8080U) == 0x8080U || value >= bound) return long_number(what, bound);
    at_ += 1 + goes_on;
    return value;
  }

  [[gnu::noinline]] std::uint32_t long_number(const char* what, std::uint64_t bound) {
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

  [[gnu::always_inline]] term checked(term value) {
    const std::uint32_t end = index_of(value) + 1;
    if ((is_expression(value) ? end : 0) > map_.expressions.size()) {
      fail_bound("an expression", map_.expressions.size(), index_of(value));
    }
    map_.counters_used = std::max(map_.counters_used, kind_of(value) == term_kind::counter ? end : 0);
    return kind_of(value) == term_kind::zero ? 0 : value;
  }

  [[gnu::always_inline]] term read_term() { return checked(number("a counter")); }

  void read_files(std::span<const std::uint32_t> paths) {
    map_.files.resize(item_count());
    for (mapped_file& file : map_.files) {
      const std::uint32_t index = number("a file", paths.size());
      file = {good() ? paths[index] : 0};
    }
  }

  void read_expressions() {
    map_.expressions.resize(item_count());
    for (auto& operands : map_.expressions) {
      for (term& operand : operands) operand = read_term();
    }
  }

  [[gnu::flatten]] void read_regions(std::uint32_t id) {
    first_expansions_.push_back(static_cast<std::uint32_t>(expansions_.size()));
    map_.files[id].first_region = static_cast<std::uint32_t>(map_.regions.size());
    std::uint32_t line = 0;
    for (std::uint32_t count = item_count(); count != 0 && good(); --count) {
      mapped_region& region = map_.regions.emplace_back();
      region.file = id;
      read_head(region);
      read_range(region, line);
      if (region.kind == region_kind::expansion) {
        expansions_.push_back(static_cast<std::uint32_t>(map_.regions.size() - 1));
      }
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

  struct extent {
    std::uint32_t line_step, column, more_lines, end_column;
  };

  /// Mostly four bytes, or eight if the last number has the bit of a gap.
  extent read_extent(std::uint32_t previous_line) {
    constexpr std::uint64_t tail_of_gap = std::uint64_t{0x08808080} << 1 | 1;
    if (end_ - at_ >= 8 && previous_line < gap_bit) {
      const auto bytes = load_word<std::uint64_t>(at_);
      const auto is_gap = static_cast<std::uint32_t>(bytes >> 31 == tail_of_gap);
      const auto low = static_cast<std::uint32_t>(bytes);
      if ((low & 0x80808080U) == is_gap << 31) {
        at_ += 4 + 4 * is_gap;
        return {low & 0xffU, low >> 8 & 0xffU, low >> 16 & 0xffU, (low >> 24 & 0x7fU) | (low & gap_bit)};
      }
    }
    const std::uint32_t step = number("a line step", any_word - previous_line);
    return {step, number("a column"), number("a number of lines", any_word - previous_line - step), number("a column")};
  }

  void read_range(mapped_region& region, std::uint32_t previous_line) {
    auto [line_step, column, more_lines, end_column] = read_extent(previous_line);
    const std::uint32_t line = previous_line + line_step;
    const std::uint32_t end_line = line + more_lines;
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
    first_expansions_.push_back(static_cast<std::uint32_t>(expansions_.size()));
    for (const std::uint32_t i : expansions_) {
      std::uint32_t& expansion = files[regions[i].target].expansion;
      if (expansion != none) return fail(concat("one expansion of file ", regions[i].target), 2);
      expansion = i;
    }
    order.clear();
    for (std::uint32_t id = 0; id < files.size(); ++id) {
      if (files[id].expansion == none) order.push_back(id);
    }
    for (std::size_t done = 0; done < order.size() && order.size() < files.size(); ++done) {
      for (std::uint32_t i = first_expansions_[order[done]]; i < first_expansions_[order[done] + 1]; ++i) {
        order.push_back(regions[expansions_[i]].target);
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
  /// The regions that are expansions, and where those of each file start among them.
  std::vector<std::uint32_t> expansions_;
  std::vector<std::uint32_t> first_expansions_;
  cursor whole_{{}};
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::optional<error> failure_;
};

}  // namespace covkit::detail::covmap
