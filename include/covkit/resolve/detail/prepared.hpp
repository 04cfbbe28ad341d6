// All that a resolver knows before it sees a profile.
//
// A layer is one compilation of the sources: the host's, or that for some GPU architectures. A program without device
// code has one. What only some questions need is worked out when the first of them comes, and threads may share it all.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/counter_table.hpp>
#include <covkit/resolve/detail/function_index.hpp>
#include <covkit/resolve/detail/sheets.hpp>
#include <covkit/resolve/detail/work.hpp>

namespace covkit::detail::covmap {

struct layer {
  covkit::side side = covkit::side::host;
  std::vector<std::string_view> targets = {};
  std::vector<llvm::mapping> mappings = {};
  /// For each path of each mapping that a function has, an index into prepared::paths.
  std::vector<std::vector<std::uint32_t>> path_ids = {};
  function_index index = {};
  /// Some file gave it more than one slice.
  bool has_slices = false;

  /// Calls visit(index into prepared::paths) for each file of a group of functions.
  template <class Visit>
  void for_each_path(const function_group& group, const Visit& visit) const {
    const function_copy& copy = index.copy(group.first_copy);
    visit_files(*copy.function, storage_of(mappings[copy.binary]),
                [&](std::uint32_t path) { visit(path_ids[copy.binary][path]); });
  }
};

struct group_ref {
  std::uint32_t layer = 0;
  std::uint32_t group = 0;

  friend auto operator<=>(const group_ref&, const group_ref&) = default;
};

/// A value that the first thread to need it makes.
template <class Value>
class on_demand {
 public:
  template <class Make>
  const Value& get(const Make& make) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_ = std::make_unique<const Value>(make());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Value> value_;
};

/// The layouts of the raw profiles that each binary was last seen to write.
class layout_cache {
 public:
  result<std::shared_ptr<const table_layout>> get(std::size_t binary, const profile_block& block) const {
    const std::vector<std::shared_ptr<const table_layout>> seen = of(binary);
    if (expects_repeats_ && seen.size() == 1 && seen[0]->counter_count == block.arrays().counters.size() &&
        seen[0]->bitmap_size == block.arrays().bitmap.size()) {
      return seen[0];
    }
    for (const auto& known : seen) {
      if (block.compare(known->shape) != likeness::different) return known;
    }
    COVKIT_ASSIGN(std::shared_ptr<const table_layout> layout, layout_of(block));
    const std::lock_guard lock(mutex_);
    auto& list = layouts_[binary];
    if (list.size() == most_per_binary) list.erase(list.begin());
    list.push_back(layout);
    return layout;
  }

  /// Each profile from now on has been here before. If all of a binary's had one layout, none is compared again.
  void expect_repeats() const noexcept { expects_repeats_ = true; }

 private:
  static constexpr std::size_t most_per_binary = 4;

  std::vector<std::shared_ptr<const table_layout>> of(std::size_t binary) const {
    const std::lock_guard lock(mutex_);
    return layouts_[binary];
  }

  mutable std::mutex mutex_;
  mutable std::atomic<bool> expects_repeats_{false};
  mutable std::map<std::size_t, std::vector<std::shared_ptr<const table_layout>>> layouts_;
};

struct prepared {
  prepared(program binaries, llvm::resolver_options chosen, crew threads, const path_placer& place = {})
      : code(std::move(binaries)), options(std::move(chosen)), workers(std::move(threads)) {
    make_layers();
    number_paths(place);
    for (layer& each : layers) each.index = function_index(each.mappings, each.path_ids);
  }

  /// Whether device code has a part, or was asked about.
  bool is_hip() const noexcept {
    return !code.targets.empty() || options.side == side::host || options.side == side::device;
  }

  /// `none` if no function has it.
  std::uint32_t find_path(std::string_view path) const noexcept {
    const auto at = std::lower_bound(paths.begin(), paths.end(), path);
    return at != paths.end() && *at == path ? static_cast<std::uint32_t>(at - paths.begin()) : none;
  }

  std::size_t group_count() const noexcept {
    std::size_t count = 0;
    for (const layer& each : layers) count += each.index.groups().size();
    return count;
  }

  /// The functions that have a region in the file, sorted.
  std::span<const group_ref> groups_in(std::uint32_t path) const {
    return by_path_.get([this] { return index_paths(); })[path];
  }

  /// Whether a host binary has counters of that name, with a mapping or without.
  bool knows(std::uint64_t name_hash) const {
    if (layers.front().index.find(name_hash) != none) return true;
    const auto& others = unmapped_names_.get([this] { return list_unmapped_names(); });
    return std::binary_search(others.begin(), others.end(), name_hash);
  }

  program code;
  llvm::resolver_options options;
  crew workers;
  /// The host comes first, if it is wanted. There is at least one.
  std::vector<layer> layers;
  /// Those that functions have, sorted.
  std::vector<std::string_view> paths;

  layout_cache layouts;
  /// Sorted by key.
  on_demand<result<std::vector<blank_sheet>>> blanks;

 private:
  /// It does not depend on the order of the functions.
  static std::uint64_t digest_of(std::span<const llvm::mapping> mappings) {
    std::uint64_t sum = 0;
    for_each_function(mappings, [&](const mapped_function& function) {
      sum += mix(mix(function.name_hash, function.hash), hash_bytes(function.encoded));
    });
    return sum;
  }

  /// Architectures that compiled the same code, as most do, are one layer.
  void make_layers() {
    if ((options.side != side::device && !code.host.empty()) || code.images.empty()) {
      const auto same_file = [](const llvm::mapping& a, const llvm::mapping& b) {
        return !storage_of(a).slice.empty() && storage_of(a).input == storage_of(b).input;
      };
      const bool has_slices = std::adjacent_find(code.host.begin(), code.host.end(), same_file) != code.host.end();
      layers.push_back({.mappings = code.host, .has_slices = has_slices});
    }
    std::map<std::string_view, std::vector<llvm::mapping>> by_target;
    for (const device_image& image : code.images) by_target[image.target].push_back(image.mapping);
    std::map<std::uint64_t, std::size_t> by_digest;
    for (auto& [target, mappings] : by_target) {
      const std::size_t at = by_digest.try_emplace(digest_of(mappings), layers.size()).first->second;
      if (at == layers.size()) layers.push_back({.side = side::device, .mappings = std::move(mappings)});
      layers[at].targets.push_back(target);
    }
  }

  void number_paths(const path_placer& place) {
    hash_index seen;
    const auto number = [&](std::string_view path) {
      const std::uint64_t hash = hash_bytes(path);
      if (const auto known = seen.find_or_insert(hash, paths.size(), [&](std::size_t at) { return paths[at] == path; }))
        return *known;
      paths.push_back(path_text_.keep(path));
      return paths.size() - 1;
    };
    for (layer& each : layers) {
      for (const llvm::mapping& mapping : each.mappings) {
        const mapping_storage& storage = storage_of(mapping);
        std::vector<std::string_view> names;
        for (std::size_t i = 0; i < storage.paths.size(); ++i) {
          if (storage.used[i] != 0) names.push_back(storage.paths[i]);
        }
        if (place) place(storage.input, storage.compile_folders, names);
        std::vector<std::uint32_t>& ids = each.path_ids.emplace_back(storage.paths.size(), none);
        for (std::size_t i = 0, next = 0; i < ids.size(); ++i) {
          if (storage.used[i] != 0) ids[i] = static_cast<std::uint32_t>(number(names[next++]));
        }
      }
    }
    sort_paths();
  }

  void sort_paths() {
    std::vector<std::string_view> as_met = paths;
    std::sort(paths.begin(), paths.end());
    std::vector<std::uint32_t> sorted_id(paths.size());
    std::transform(as_met.begin(), as_met.end(), sorted_id.begin(), [&](auto path) { return find_path(path); });
    for (layer& each : layers) {
      for (std::vector<std::uint32_t>& ids : each.path_ids) {
        for (std::uint32_t& id : ids) id = id == none ? none : sorted_id[id];
      }
    }
  }

  std::vector<std::vector<group_ref>> index_paths() const {
    std::vector<std::vector<group_ref>> lists(paths.size());
    for (group_ref at; at.layer < layers.size(); ++at.layer) {
      const std::span<const function_group> groups = layers[at.layer].index.groups();
      for (at.group = 0; at.group < groups.size(); ++at.group) {
        layers[at.layer].for_each_path(groups[at.group], [&](std::uint32_t path) {
          if (lists[path].empty() || lists[path].back() != at) lists[path].push_back(at);
        });
      }
    }
    return lists;
  }

  std::vector<std::uint64_t> list_unmapped_names() const {
    std::vector<std::uint64_t> names;
    for (const auto* list : {&code.host, &code.unmapped}) {
      for (const llvm::mapping& each : *list) {
        names.insert(names.end(), storage_of(each).unmapped_names.begin(), storage_of(each).unmapped_names.end());
      }
    }
    sort_unique(names);
    return names;
  }

  string_arena path_text_;
  on_demand<std::vector<std::vector<group_ref>>> by_path_;
  on_demand<std::vector<std::uint64_t>> unmapped_names_;
};

}  // namespace covkit::detail::covmap
