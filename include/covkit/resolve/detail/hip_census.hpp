// Compares the layers of a HIP program with one another and with their profiles, to learn which
// functions count and which of them the runtime did not collect.
//
// It borrows the layers and the counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <covkit/resolve/detail/hip_layers.hpp>
#include <covkit/resolve/detail/measured.hpp>

namespace covkit::detail::covmap {

class census final : public function_rules {
 public:
  census(const program& code, const measured& counts, std::span<const profile_file> files)
      : counts_(counts), layers_(counts.code->layers), merged_(first_of(files, side::both) != nullptr) {
    for_each_function(code.host, [&](const mapped_function& function) {
      if (!function.placeholder) on_host_.push_back(id_of(function));
    });
    sort_unique(on_host_);
    for (const layer& each : layers_) count(each);
    sort_unique(on_device_);
    find_uncollected(code, files);
  }

  bool counts(const mapped_function& function, const layer& in) const override {
    if (function.placeholder) return !real_names_.contains(function.name_hash);
    if (find(function, in) != nullptr || (in.side == side::host && !merged_)) return true;
    const bool uncollected = in.side == side::device && uncollected_.contains(function.name_hash);
    if (uncollected && counts_.code->options.drop_uncollected) return false;
    // llvm-cov also drops a function whose name has other hashes only, but takes those for stale.
    bool has_others = false;
    bool has_unknown = false;
    table_of(in).for_each_named(function.name_hash, [&](const table_entry& other) {
      has_others = true;
      has_unknown |= !has(on_host_, {other.name_hash, other.hash}) && !has(on_device_, {other.name_hash, other.hash});
    });
    return !has_others || has_unknown;
  }

  bool is_repeat(const mapped_function& function, const layer& in) const override {
    const auto first = first_user_.find(find(function, in));
    return first != first_user_.end() && first->second != &in;
  }

  /// Whether any profile is known to hold counts from a device that ran this code.
  bool has_device_counts() const noexcept { return has_device_counts_; }

  std::set<std::string_view> uncollected_names() const {
    return names_where([&](const mapped_function& function, const layer& in) {
      return in.side == side::device && uncollected_.contains(function.name_hash);
    });
  }

  /// Those whose record may hold the other side's counts too.
  std::set<std::string_view> two_sided_names() const {
    return names_where([&](const mapped_function& function, const layer& in) {
      const table_entry* const record = merged_ && !function.placeholder ? find(function, in) : nullptr;
      return record != nullptr && (in.side == side::host ? record->has_uniformity : has(on_host_, id_of(function)));
    });
  }

 private:
  static function_id id_of(const mapped_function& function) noexcept { return {function.name_hash, function.hash}; }
  static bool has(const std::vector<function_id>& sorted, const function_id& id) noexcept {
    return std::binary_search(sorted.begin(), sorted.end(), id);
  }

  const counter_table& table_of(const layer& in) const noexcept { return counts_.pool_for(in).shared; }

  const table_entry* find(const mapped_function& function, const layer& in) const {
    const table_entry* found = nullptr;
    table_of(in).for_each_named(function.name_hash, [&](const table_entry& each) {
      if (each.hash == function.hash) found = &each;
    });
    return found;
  }

  void count(const layer& in) {
    for_each_function(in.mappings, [&](const mapped_function& function) {
      if (function.placeholder) return;
      real_names_.insert(function.name_hash);
      const table_entry* const record = find(function, in);
      if (record != nullptr) first_user_.try_emplace(record, &in);
      if (in.side == side::host) return;
      on_device_.push_back(id_of(function));
      // A record of another build counts too: it was collected, and gets a warning of its own.
      table_of(in).for_each_named(function.name_hash, [&](const table_entry& each) {
        const bool surely_device = !merged_ || !has(on_host_, {each.name_hash, each.hash});
        if (surely_device || &each == record) collected_[function.name_hash] |= surely_device;
        has_device_counts_ |= surely_device;
      });
    });
  }

  // A drain writes a record for every kernel, even one that never ran. So a function that has counters
  // in a drained image, but no record, was passed over.
  void find_uncollected(const program& code, std::span<const profile_file> files) {
    std::set<std::string_view> ran_on;
    for (const std::string& target : code.targets) {
      const auto is_from = [&](const profile_file& file) { return may_come_from(file, target); };
      if (std::any_of(files.begin(), files.end(), is_from)) ran_on.insert(target);
    }
    std::map<std::pair<std::string_view, std::uint64_t>, std::size_t> holders;
    for (const device_image& image : code.images) {
      for (const std::uint64_t kernel : image.kernels) ++holders[{image.target, kernel}];
    }
    for (const device_image& image : code.images) {
      const auto is_collected = [&](std::uint64_t name) { return collected_.contains(name); };
      // A template kernel's record may come from another image that has it too.
      const auto proves = [&](std::uint64_t name) { return is_collected(name) && holders[{image.target, name}] == 1; };
      const auto& kernels = image.kernels;
      const bool drained = std::any_of(kernels.begin(), kernels.end(), proves) ||
                           (!kernels.empty() && std::all_of(kernels.begin(), kernels.end(), is_collected));
      if (drained && ran_on.contains(image.target)) add_uncollected(image);
    }
  }

  // A sparse profile lacks what never ran. There, only an image with nothing but kernels gives itself away.
  void add_uncollected(const device_image& image) {
    std::vector<std::uint64_t> missing;
    for (const std::uint64_t name : image.instrumented) {
      if (merged_ && std::binary_search(image.kernels.begin(), image.kernels.end(), name)) continue;
      const auto found = collected_.find(name);
      if (found == collected_.end()) {
        missing.push_back(name);
      } else if (merged_ && found->second) {
        return;
      }
    }
    uncollected_.insert(missing.begin(), missing.end());
  }

  template <class Holds>
  std::set<std::string_view> names_where(const Holds& holds) const {
    std::set<std::string_view> names;
    for (const layer& each : layers_) {
      for_each_function(each.mappings, [&](const mapped_function& function) {
        if (holds(function, each)) names.insert(function.name);
      });
    }
    return names;
  }

  const measured& counts_;
  std::span<const layer> layers_;
  /// Some profile is not a raw one of one side, and so may be sparse or hold both sides.
  bool merged_;
  bool has_device_counts_ = false;
  // Of real functions, not placeholders.
  std::vector<function_id> on_host_;
  std::vector<function_id> on_device_;
  std::unordered_set<std::uint64_t> real_names_;
  /// Layers of one pool share their records.
  std::unordered_map<const table_entry*, const layer*> first_user_;
  /// Device functions that have a record, and whether that is sure not to be the host's alone.
  std::unordered_map<std::uint64_t, bool> collected_;
  std::unordered_set<std::uint64_t> uncollected_;
};

}  // namespace covkit::detail::covmap
