// Pairs the mappings of a HIP program with the profiles that count for them.
//
// A layer is one compilation of the sources: the host's, or that for some GPU architectures. Layers
// are resolved apart and then added, because one layer's #ifdef would hide the lines of another.
// A pool is a set of profiles that are merged. Each layer has a pool of its own if the files allow it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/load/detail/hip_drains.hpp>

namespace covkit::detail::hip_load {

struct layer {
  covkit::side side = covkit::side::host;
  std::vector<std::string_view> targets = {};
  std::vector<llvm::mapping> mappings = {};
  std::size_t pool = 0;
  /// The pool's, once that is merged.
  profile counts = {};

  const profile_record* find(const covmap::mapped_function& function) const noexcept {
    for (const profile_record& record : counts.find(function.name_hash)) {
      if (record.hash == function.hash) return &record;
    }
    return nullptr;
  }
};

using pool = std::vector<const profile_file*>;

template <class Visit>
void for_each_function(std::span<const llvm::mapping> mappings, const Visit& visit) {
  for (const llvm::mapping& mapping : mappings) {
    for (const covmap::mapped_function& function : functions_of(mapping)) visit(function);
  }
}

/// It does not depend on the order of the functions.
inline std::uint64_t digest_of(std::span<const llvm::mapping> mappings) {
  std::uint64_t sum = 0;
  for_each_function(mappings, [&](const covmap::mapped_function& function) {
    sum += covmap::mix(covmap::mix(function.name_hash, function.hash), hash_bytes(function.encoded));
  });
  return sum;
}

/// The host comes first. Architectures that compiled the same code, as most do, are one layer.
inline std::vector<layer> make_layers(const program& code, covkit::side wanted) {
  std::vector<layer> layers;
  if (wanted != side::device && !code.host.empty()) layers.push_back({.mappings = code.host});
  std::map<std::string_view, std::vector<llvm::mapping>> by_target;
  for (const device_image& image : code.images) by_target[image.target].push_back(image.mapping);
  std::map<std::uint64_t, std::size_t> by_digest;
  for (auto& [target, mappings] : by_target) {
    const std::size_t at = by_digest.try_emplace(digest_of(mappings), layers.size()).first->second;
    if (at == layers.size()) layers.push_back({.side = side::device, .mappings = std::move(mappings)});
    layers[at].targets.push_back(target);
  }
  return layers;
}

/// Code for a family of processors runs on devices that have other names.
inline bool is_generic(std::string_view target) noexcept { return target.empty() || contains(target, "generic"); }

/// Whether the file is of a side and an architecture that the user asked for.
inline bool is_wanted(const profile_file& file, const program& code, const load_options& options) {
  if (file.side == side::both) return true;
  if (options.side != side::both && options.side != file.side) return false;
  const std::vector<std::string>& wanted = options.architectures;
  if (file.side == side::host || wanted.empty() || file.device.empty() || any_agrees(wanted, file.device)) return true;
  return std::any_of(wanted.begin(), wanted.end(), is_generic) && !any_agrees(code.targets, file.device);
}

/// Whether the file can hold counts of code for this target.
inline bool may_come_from(const profile_file& file, std::string_view target) noexcept {
  return file.side != side::host &&
         (file.device.empty() || is_generic(target) || amdgpu::targets_agree(target, file.device));
}

/// The one layer that can have written the file, if that is certain.
inline const layer* owner_of(const profile_file& file, std::span<const layer> layers) {
  const layer* owner = nullptr;
  for (const layer& each : layers) {
    if (std::any_of(each.targets.begin(), each.targets.end(), is_generic)) return nullptr;
    if (!any_agrees(each.targets, file.device)) continue;
    if (owner != nullptr) return nullptr;
    owner = &each;
  }
  return owner;
}

/// Sets each layer's pool. One merged profile among the files puts everything into one pool, and one
/// file of an uncertain device does that for all devices.
inline std::vector<pool> make_pools(std::span<layer> layers, std::span<const profile_file> files) {
  const bool sides_apart = first_of(files, side::both) == nullptr;
  const bool devices_apart = std::all_of(files.begin(), files.end(), [&](const profile_file& file) {
    return file.side != side::device || owner_of(file, layers) != nullptr;
  });
  std::vector<pool> pools(layers.size() + 2);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i].pool = !sides_apart || layers[i].side == side::host ? 0 : devices_apart ? 2 + i : 1;
  }
  for (const profile_file& file : files) {
    const bool first = !sides_apart || file.side == side::host;
    pools[first ? 0 : devices_apart ? owner_of(file, layers)->pool : 1].push_back(&file);
  }
  return pools;
}

}  // namespace covkit::detail::hip_load
