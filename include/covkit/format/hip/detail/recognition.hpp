// Tells whether bytes hold device code, without decompressing anything.
#pragma once

#include <algorithm>
#include <string_view>

#include <covkit/format/hip/detail/amdgpu.hpp>
#include <covkit/format/hip/detail/containers.hpp>

namespace covkit::detail {

/// Device code outside a binary. Bitcode is taken so that it can be refused with the reason.
constexpr bool is_hip_input(std::string_view bytes) noexcept {
  return offload::is_container(bytes) || amdgpu::is_bitcode(bytes);
}

inline bool has_device_code(const object_file& object) noexcept {
  return amdgpu::is_code_object(object.bytes) ||
         std::any_of(object.sections.begin(), object.sections.end(), [](const section& each) {
           return offload::holds_containers(each.name) || each.name.starts_with(offload::bundle_magic);
         });
}

}  // namespace covkit::detail
