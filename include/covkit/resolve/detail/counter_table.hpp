// What resolving needs of a profile: each function's counters and bitmap, found by name hash in one step.
//
// It owns its data. Leaving the names out makes it several times cheaper to fill than a profile,
// which pays when there is just one input and so nothing to merge.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::detail::covmap {

struct function_counters {
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  counters_view counters = {};
  std::string_view bitmap = {};
};

class counter_table {
 public:
  counter_table() = default;
  counter_table(const profile& from) : flags_(from.info().flags), bitmap_version_(from.info().bitmap_version) {
    all_.reserve(from.functions().size());
    for (const profile_record& record : from.functions()) add(record);
    index_names();
  }

  /// The reader must yield the records of one name together, and each identity once.
  template <profile_reader Reader>
  static result<counter_table> read(Reader from) {
    counter_table table;
    for (;;) {
      COVKIT_ASSIGN(const profile_record* record, from.next());
      if (record == nullptr) break;
      table.add(*record);
    }
    table.index_names();
    table.flags_ = from.info().flags;
    table.bitmap_version_ = from.info().bitmap_version;
    return table;
  }

  /// The functions of one name, one per hash.
  std::span<const function_counters> find(std::uint64_t name_hash) const noexcept {
    const auto has_name = [&](std::size_t at) { return at < all_.size() && all_[at].name_hash == name_hash; };
    const std::size_t first = index_.find(name_hash, has_name).value_or(all_.size());
    std::size_t end = first;
    while (has_name(end)) ++end;
    return std::span(all_).subspan(first, end - first);
  }

  bool empty() const noexcept { return all_.empty(); }
  /// As in profile_info.
  std::uint64_t flags() const noexcept { return flags_; }
  std::uint32_t bitmap_version() const noexcept { return bitmap_version_; }

 private:
  void index_names() {
    index_.reset(all_.size());
    for (std::size_t i = 0; i < all_.size(); ++i) {
      const auto same_name = [&](std::size_t at) { return all_[at].name_hash == all_[i].name_hash; };
      if (!index_.find(all_[i].name_hash, same_name)) index_.insert(all_[i].name_hash, i);
    }
  }

  void add(const profile_record& record) {
    all_.push_back({record.name_hash, record.hash, counters_view(bytes_.keep(record.counters.bytes())),
                    bytes_.keep(record.bitmap)});
  }

  std::vector<function_counters> all_;
  hash_index index_;
  string_arena bytes_;
  std::uint64_t flags_ = 0;
  std::uint32_t bitmap_version_ = 0;
};

}  // namespace covkit::detail::covmap
