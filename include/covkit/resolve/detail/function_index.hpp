// The functions of some mappings, with all copies of one function side by side, found by name.
//
// As in llvm-cov, a function is known by its name and its list of source files. A function of a header or a static
// library has a copy in each program that uses it. The index borrows from the mappings, and decodes no region.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/program.hpp>

namespace covkit::detail::covmap {

/// Calls visit(index into mapping_storage::paths) for each file of the function, and gives the rest of its mapping.
/// Unlike the whole mapping, that rest is equal in all units that compiled the same text.
template <class Visit>
std::string_view visit_files(const mapped_function& function, const mapping_storage& storage, const Visit& visit) {
  const std::vector<std::uint32_t>& table = storage.tables[function.table];
  cursor from(function.encoded);
  for (std::uint64_t count = from.uleb(); count != 0; --count) visit(table[static_cast<std::size_t>(from.uleb())]);
  return from.rest();
}

struct function_copy {
  const mapped_function* function = nullptr;
  /// An index into the mappings.
  std::uint32_t binary = 0;
  /// The group's next copy.
  std::uint32_t next = none;
};

struct function_group {
  std::uint64_t name_hash = 0;
  /// A digest of its files.
  std::uint64_t files = 0;
  /// The file that holds it.
  std::uint32_t home = none;
  std::uint32_t first_copy = none;
  std::uint32_t last_copy = none;
  std::uint32_t next_of_name = none;
};

class function_index {
 public:
  function_index() = default;

  /// `path_ids` has a number for each path of each mapping, equal for equal paths.
  function_index(std::span<const llvm::mapping> mappings, std::span<const std::vector<std::uint32_t>> path_ids) {
    std::size_t most = 0;
    for (const llvm::mapping& each : mappings) most = std::max(most, each.size());
    by_name_.reset(most);
    groups_.reserve(most);
    copies_.reserve(most);
    for (const bool placeholders : {false, true}) {
      for (std::uint32_t binary = 0; binary < mappings.size(); ++binary) {
        const mapping_storage& storage = storage_of(mappings[binary]);
        for (const mapped_function& function : storage.functions) {
          if (function.placeholder != placeholders) continue;
          if (std::cmp_greater(&storage.functions.back() - &function, prefetch_lead)) {
            look_ahead((&function)[prefetch_lead].name_hash);
            prefetch((&function)[prefetch_lead].encoded.data());
          }
          function_group key{function.name_hash};
          visit_files(function, storage, [&](std::uint32_t path) {
            const std::uint32_t id = path_ids[binary][path];
            if (key.home == none) key.home = id;
            key.files = mix(key.files + 1, id);
          });
          add(key, {&function, binary});
        }
      }
    }
  }

  /// Real functions in the order of the mappings, and then placeholders.
  std::span<const function_group> groups() const noexcept { return groups_; }
  const function_copy& copy(std::uint32_t index) const noexcept { return copies_[index]; }

  void look_ahead(std::uint64_t name_hash) const noexcept { by_name_.look_ahead(name_hash); }

  /// The first group of that name, or `none`.
  std::uint32_t find(std::uint64_t name_hash) const {
    const auto has_name = [&](std::size_t at) { return groups_[at].name_hash == name_hash; };
    return static_cast<std::uint32_t>(by_name_.find(name_hash, has_name).value_or(none));
  }

  /// Whether some real function has this name and hash.
  bool has(std::uint64_t name_hash, std::uint64_t hash) const {
    for (std::uint32_t group = find(name_hash); group != none; group = groups_[group].next_of_name) {
      for (std::uint32_t at = groups_[group].first_copy; at != none; at = copies_[at].next) {
        if (copies_[at].function->hash == hash && !copies_[at].function->placeholder) return true;
      }
    }
    return false;
  }

 private:
  void add(function_group key, const function_copy& copy) {
    const auto index = static_cast<std::uint32_t>(copies_.size());
    std::uint32_t last = none;
    for (std::uint32_t at = find(key.name_hash); at != none; at = groups_[at].next_of_name) {
      function_group& group = groups_[at];
      last = at;
      if (group.home != key.home) continue;
      // A placeholder says nothing that the real function does not.
      if (copy.function->placeholder && !copies_[group.first_copy].function->placeholder) return;
      if (group.files != key.files) continue;
      copies_[group.last_copy].next = index;
      group.last_copy = index;
      copies_.push_back(copy);
      return;
    }
    if (last == none) {
      by_name_.insert(key.name_hash, groups_.size());
    } else {
      groups_[last].next_of_name = static_cast<std::uint32_t>(groups_.size());
    }
    key.first_copy = key.last_copy = index;
    groups_.push_back(key);
    copies_.push_back(copy);
  }

  std::vector<function_group> groups_;
  std::vector<function_copy> copies_;
  hash_index by_name_;
};

}  // namespace covkit::detail::covmap
