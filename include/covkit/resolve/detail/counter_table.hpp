// What resolving needs of a profile: each function's counters and bitmap, found by name hash in one step.
//
// A table owns its counts, and has no names. Its layout is the same for every run of one binary and is shared, so one
// more run costs a copy of its counters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/llvm/detail/mapping_decoder.hpp>
#include <covkit/model/detail/profile_block.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::detail::covmap {

struct table_entry {
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  std::size_t first_counter = 0;
  std::size_t first_bitmap = 0;
  std::uint32_t counter_count = 0;
  std::uint32_t bitmap_size = 0;
  std::uint32_t next_of_name = none;
  /// It holds counts from a device.
  bool has_uniformity = false;
};

/// Several entries may have one name and hash, as static functions of two files of one name do.
struct table_layout {
  std::vector<table_entry> entries = {};
  hash_index by_name = {};
  /// If it is that of a profile_block: its shape, and whether that has value sites.
  std::string shape = {};
  bool has_value_sites = false;
  /// The sizes of that block's arrays.
  std::size_t counter_count = 0;
  std::size_t bitmap_size = 0;

  std::uint32_t find(std::uint64_t name_hash) const {
    const auto has_name = [&](std::size_t at) { return entries[at].name_hash == name_hash; };
    return static_cast<std::uint32_t>(by_name.find(name_hash, has_name).value_or(none));
  }

  void index_names() {
    by_name.reset(entries.size());
    for (std::uint32_t i = 0; i < entries.size(); ++i) {
      if (i + prefetch_lead < entries.size()) by_name.look_ahead(entries[i + prefetch_lead].name_hash);
      const std::uint64_t name_hash = entries[i].name_hash;
      const auto first =
          by_name.find_or_insert(name_hash, i, [&](std::size_t at) { return entries[at].name_hash == name_hash; });
      if (first) entries[i].next_of_name = std::exchange(entries[*first].next_of_name, i);
    }
  }
};

inline result<std::shared_ptr<const table_layout>> layout_of(const profile_block& block) {
  COVKIT_ASSIGN(const block_layout from, block.read_layout());
  const auto layout = std::make_shared<table_layout>();
  layout->shape = block.shape();
  layout->has_value_sites = from.has_value_sites;
  layout->counter_count = block.arrays().counters.size();
  layout->bitmap_size = block.arrays().bitmap.size();
  layout->entries.reserve(from.functions.size());
  for (const block_function& each : from.functions) {
    const bool has_bitmap = each.first_bitmap != block_function::absent;
    layout->entries.push_back({each.name_hash, each.hash, each.first_counter, has_bitmap ? each.first_bitmap : 0,
                               each.counter_count, has_bitmap ? each.bitmap_size : 0});
  }
  layout->index_names();
  return std::shared_ptr<const table_layout>(layout);
}

inline bool has_run(counters_view counters) noexcept {
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (counters[i] != 0) return true;
  }
  return false;
}

class counter_table {
 public:
  counter_table() = default;

  /// `arrays` are those of a block of this layout.
  counter_table(std::shared_ptr<const table_layout> layout, const block_arrays& arrays, const profile_info& info)
      : layout_(std::move(layout)), bitmap_(arrays.bitmap), flags_(info.flags), bitmap_version_(info.bitmap_version) {
    append(arrays.counters);
  }

  /// Makes a table function by function.
  class maker;

  template <profile_reader Reader>
  static result<counter_table> read(Reader from);

  /// Adds another block of the same layout. Returns whether a sum saturated.
  bool add(const block_arrays& arrays) noexcept {
    counters::bit_or(std::span<char>(bitmap_), arrays.bitmap);
    return counters::add(counters_, arrays.counters);
  }

  template <class Visit>
  void for_each_named(std::uint64_t name_hash, const Visit& visit) const {
    if (!layout_) return;
    for (std::uint32_t at = layout_->find(name_hash); at != none; at = layout_->entries[at].next_of_name) {
      visit(layout_->entries[at]);
    }
  }

  /// Starts loading what a later for_each_named() will want: the slot of the far name, and the entry of the near one.
  void look_ahead(std::uint64_t far_name, std::uint64_t near_name) const {
    if (!layout_) return;
    layout_->by_name.look_ahead(far_name);
    if (const auto at = layout_->by_name.find(near_name, [](std::size_t) { return true; })) prefetch(&entries()[*at]);
  }

  /// Most functions of a program do not run in one test, so the vector kernel passes over many at once.
  template <class Visit>
  void for_each_that_ran(const Visit& visit) const {
    constexpr std::size_t overshoot = 256;
    const auto find_nonzero = best_kernels().find_nonzero;
    std::size_t zeros_start = 0;
    std::size_t zeros_end = 0;
    for (const table_entry& entry : entries()) {
      const std::size_t end = entry.first_counter + entry.counter_count;
      if (entry.first_counter >= zeros_start && end <= zeros_end) continue;
      zeros_start = entry.first_counter;
      zeros_end = zeros_start + find_nonzero(reinterpret_cast<const char*>(counters_.data() + zeros_start),
                                             std::min(end + overshoot, counters_.size()) - zeros_start);
      if (zeros_end < end) visit(entry);
    }
  }

  counters_view counters_of(const table_entry& entry) const noexcept {
    return std::span(counters_).subspan(entry.first_counter, entry.counter_count);
  }
  std::string_view bitmap_of(const table_entry& entry) const noexcept {
    return {bitmap_.data() + entry.first_bitmap, entry.bitmap_size};
  }

  std::span<const table_entry> entries() const noexcept {
    return layout_ ? std::span(layout_->entries) : std::span<const table_entry>();
  }
  const std::shared_ptr<const table_layout>& layout() const noexcept { return layout_; }
  bool empty() const noexcept { return entries().empty(); }
  /// As in profile_info.
  std::uint64_t flags() const noexcept { return flags_; }
  std::uint32_t bitmap_version() const noexcept { return bitmap_version_; }

 private:
  void append(counters_view more) {
    const std::size_t first = counters_.size();
    counters_.resize(first + more.size());
    std::copy(more.bytes().begin(), more.bytes().end(), reinterpret_cast<char*>(counters_.data() + first));
  }

  std::shared_ptr<const table_layout> layout_;
  std::vector<std::uint64_t> counters_;
  std::string bitmap_;
  std::uint64_t flags_ = 0;
  std::uint32_t bitmap_version_ = 0;
};

class counter_table::maker {
 public:
  void add(const profile_record& record) {
    layout_.entries.push_back({record.name_hash, record.hash, table_.counters_.size(), table_.bitmap_.size(),
                               static_cast<std::uint32_t>(record.counters.size()),
                               static_cast<std::uint32_t>(record.bitmap.size()), none, !record.uniformity.empty()});
    table_.append(record.counters);
    table_.bitmap_ += record.bitmap;
  }

  counter_table finish(std::uint64_t flags, std::uint32_t bitmap_version) && {
    layout_.index_names();
    table_.layout_ = std::make_shared<const table_layout>(std::move(layout_));
    table_.flags_ = flags;
    table_.bitmap_version_ = bitmap_version;
    return std::move(table_);
  }

 private:
  counter_table table_;
  table_layout layout_;
};

template <profile_reader Reader>
result<counter_table> counter_table::read(Reader from) {
  maker table;
  for (;;) {
    COVKIT_ASSIGN(const profile_record* record, from.next());
    if (record == nullptr) return std::move(table).finish(from.info().flags, from.info().bitmap_version);
    table.add(*record);
  }
}

}  // namespace covkit::detail::covmap
