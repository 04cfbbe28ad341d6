// Decides which profiles count for which layer of a HIP program.
//
// A pool is a set of profiles that are added up. Each layer has a pool of its own if the files allow it.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/resolve/detail/hip_drains.hpp>
#include <covkit/resolve/detail/prepared.hpp>

namespace covkit::detail::covmap {

/// Code for a family of processors runs on devices that have other names.
inline bool is_generic(std::string_view target) noexcept { return target.empty() || contains(target, "generic"); }

/// Whether the file is of a side and an architecture that the user asked for.
inline bool is_wanted(const profile_file& file, const program& code, const llvm::resolver_options& options) {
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

struct pool_plan {
  std::vector<std::vector<const profile_file*>> files;
  /// For each layer, an index into `files`.
  std::vector<std::size_t> pool_of;
};

/// One merged profile among the files puts everything into one pool, and one file of an uncertain device does that for
/// all devices. The host's pool is the first.
inline pool_plan plan_pools(std::span<const layer> layers, std::span<const profile_file> files) {
  constexpr std::size_t any_device = 1;
  constexpr std::size_t first_single_device = 2;
  const bool sides_apart = first_of(files, side::both) == nullptr;
  const bool devices_apart = std::all_of(files.begin(), files.end(), [&](const profile_file& file) {
    return file.side != side::device || owner_of(file, layers) != nullptr;
  });
  const auto pool_for = [&](covkit::side side, const layer* owner) -> std::size_t {
    if (!sides_apart || side == side::host) return 0;
    return devices_apart ? first_single_device + static_cast<std::size_t>(owner - layers.data()) : any_device;
  };
  pool_plan plan;
  plan.files.resize(first_single_device + layers.size());
  for (const layer& each : layers) plan.pool_of.push_back(pool_for(each.side, &each));
  for (const profile_file& file : files) plan.files[pool_for(file.side, owner_of(file, layers))].push_back(&file);
  return plan;
}

}  // namespace covkit::detail::covmap
