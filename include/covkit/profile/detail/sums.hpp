// Takes whole inputs into a profile merge, from any number of threads.
//
// Each input is first read and checked to its end, and only then added. Reading, comparing and
// decompressing happen outside the table's lock, which is taken after a shape's and never before.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/model/detail/block_reader.hpp>
#include <covkit/profile/detail/resolver.hpp>
#include <covkit/profile/detail/shapes.hpp>
#include <covkit/profile/detail/shared_setup.hpp>

namespace covkit::detail::profile_merging {

/// The record with its name hash, if it is one that a profile can hold.
inline result<profile_record> checked(profile_record record, const std::string& file) {
  const auto has_site = [&](const value_count& v) {
    const auto kind = static_cast<std::size_t>(v.kind);
    return kind < record.value_sites.size() && v.site < record.value_sites[kind];
  };
  const bool uniform_fits = record.uniform_counters.empty() || record.uniform_counters.size() == record.counters.size();
  if (record.name.empty() || record.counters.empty() || !uniform_fits ||
      !std::all_of(record.values.begin(), record.values.end(), has_site)) {
    return error{error_code::argument,
                 concat("function ", excerpt(record.name),
                        ": expected a name, counters, as many uniform counters or none, and a site for each value"),
                 {file}};
  }
  if (record.name_hash == 0) record.name_hash = md5_prefix(record.name);
  return record;
}

/// Copies of a reader's records, held until it is known to end well.
class staged_records {
 public:
  result<void> put(const profile_record& given, const std::string& file) {
    COVKIT_ASSIGN(profile_record record, checked(given, file));
    for (std::string_view* bytes : {&record.name, &record.bitmap, &record.uniformity}) {
      *bytes = copies_.bytes.keep(*bytes);
    }
    for (counters_view* counts : {&record.counters, &record.uniform_counters}) {
      *counts = counters_view(copies_.bytes.keep(counts->bytes()));
    }
    if (!record.values.empty()) record.values = copies_.values.emplace_back(record.values.begin(), record.values.end());
    copies_.functions.push_back(record);
    return {};
  }

  std::span<const profile_record> records() const noexcept { return copies_.functions; }

 private:
  profile_storage copies_;
};

class profile_sums {
 public:
  /// `first_position` is the place of the first record in its input.
  void add_records(std::span<const profile_record> records, std::size_t first_position, const arrival& how) {
    const std::lock_guard lock(mutex_);
    table_.add_records(records, first_position, how);
  }

  void add_info(const profile_info& info, bool has_functions, bool has_bitmaps, const arrival& how) {
    const std::lock_guard lock(facts_mutex_);
    facts_.add(info, has_functions, has_bitmaps, how.weight, how.from);
  }

  result<void> add_blocks(const block_input& input, const arrival& how) {
    std::vector<std::pair<shape_cache::match, block_values>> checked_blocks;
    for (const auto& block : input.blocks) {
      COVKIT_ASSIGN(shape_cache::match found, shape_for(*block));
      COVKIT_ASSIGN(block_values values, block->read_values(found.sums->layout));
      checked_blocks.emplace_back(std::move(found), std::move(values));
    }
    std::size_t position = 0;
    bool has_bitmaps = false;
    for (std::size_t i = 0; i < checked_blocks.size(); ++i) {
      const profile_block& block = *input.blocks[i];
      const auto& [found, values] = checked_blocks[i];
      shape_sums& sums = *found.sums;
      block.warn(sums.layout);
      const std::lock_guard lock(sums.mutex);
      if (found.how != likeness::identical || !sums.has_own_wave_sizes) block.read_wave_sizes(sums.layout);
      sums.has_own_wave_sizes |= found.how == likeness::identical;
      sums.add(block, values, position, how);
      if (sums.retired) flush(sums);
      position += sums.layout.functions.size();
      has_bitmaps |= sums.has_bitmaps;
    }
    add_info(input.info, position != 0, has_bitmaps, how);
    return {};
  }

  /// No other call may be under way, or follow.
  result<profile> finish(bool sparse, const warning_handler& on_warning) {
    COVKIT_ASSIGN(profile_info info, facts_.finish());
    retire(shapes_.take_all());
    return profile_resolver(table_, on_warning).resolve(std::move(info), sparse);
  }

 private:
  result<shape_cache::match> shape_for(const profile_block& block) {
    std::vector<shape_ptr> evicted;
    shape_cache::match found = shapes_.find(block, evicted);
    retire(std::move(evicted));
    shape_sums& sums = *found.sums;
    if (sums.named) return found;
    COVKIT_TRY(sums.lay_out(block));
    COVKIT_TRY(naming_.ensure(sums.named, [&] { return find_names(block, sums.layout.functions); }));
    return found;
  }

  // Only names that no earlier input brought are looked for in the block. Programs share libraries, so two searches
  // side by side would mostly do the same work.
  result<void> find_names(const profile_block& block, std::span<block_function> functions) {
    std::unique_lock lock(mutex_);
    table_.names().fill_in(functions);
    lock.unlock();
    found_names found;
    name_search search(functions, found);
    const auto knows = [this](std::uint64_t key) {
      const std::lock_guard guard(facts_mutex_);
      return sound_chunks_.contains(key);
    };
    const auto learn = [this](std::uint64_t key) {
      const std::lock_guard guard(facts_mutex_);
      sound_chunks_.insert(key);
    };
    const auto for_each = [&](std::size_t count, const auto& body) { naming_.for_each(count, body); };
    COVKIT_TRY(block.read_names(search, {knows, learn, for_each}));
    lock.lock();
    table_.names().adopt(std::move(found));
    return {};
  }

  void flush(shape_sums& sums) {
    const std::lock_guard lock(mutex_);
    sums.flush(table_);
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): the shapes are to be freed here
  void retire(std::vector<shape_ptr> shapes) {
    for (const shape_ptr& each : shapes) {
      const std::lock_guard lock(each->mutex);
      each->retired = true;
      flush(*each);
    }
  }

  shape_cache shapes_;
  shared_setup naming_;
  std::mutex mutex_;
  profile_table table_;
  std::mutex facts_mutex_;
  profile_facts facts_;
  std::unordered_set<std::uint64_t> sound_chunks_;
};

}  // namespace covkit::detail::profile_merging
