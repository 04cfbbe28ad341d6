// What coverage needs from a set of binaries: the mappings of the host, and those of any device images.
//
// It owns its data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/format/hip/detail/amdgpu.hpp>
#include <covkit/format/llvm/mapping.hpp>

namespace covkit::detail::covmap {

inline constexpr std::string_view coverage_flags =
    "-fprofile-instr-generate -fcoverage-mapping (clang) or -C instrument-coverage (rustc)";
inline constexpr std::string_view device_advice =
    "device coverage needs clang 23 or later with -fprofile-instr-generate -fcoverage-mapping, and a module that is "
    "loaded at run time must be passed too";

/// The hash of a function's name, and that of its control flow.
using function_id = std::pair<std::uint64_t, std::uint64_t>;

struct device_image {
  std::string target = {};
  /// Of all its bytes: an image may be given both inside its program and extracted.
  std::uint64_t digest = 0;
  llvm::mapping mapping = {};
  /// The name hashes of the functions that have counters in the image, and of the kernels among them. Sorted.
  std::vector<std::uint64_t> instrumented = {};
  std::vector<std::uint64_t> kernels = {};
  /// Digests of the name tables that a raw profile drained from this image can have.
  std::vector<std::uint64_t> name_tables = {};
};

struct program {
  /// One for each binary, or for each slice of a universal file. These and the images have functions.
  std::vector<llvm::mapping> host = {};
  std::vector<device_image> images = {};
  /// Binaries without a mapping. They may still write profiles, which are then known to be of no use.
  std::vector<llvm::mapping> unmapped = {};
  /// Of all device code, wanted and instrumented or not.
  std::set<std::string> targets = {};
  /// Of all Mach-O code, likewise.
  std::set<std::string> architectures = {};
};

inline const mapping_storage& storage_of(const llvm::mapping& mapping) noexcept {
  return mapping_access::storage(mapping);
}
inline const std::vector<mapped_function>& functions_of(const llvm::mapping& mapping) noexcept {
  return storage_of(mapping).functions;
}
inline const std::string& name_of(const llvm::mapping& mapping) noexcept { return storage_of(mapping).name; }

template <class Visit>
void for_each_function(std::span<const llvm::mapping> mappings, const Visit& visit) {
  for (const llvm::mapping& mapping : mappings) {
    for (const mapped_function& function : functions_of(mapping)) visit(function);
  }
}

template <class Targets>
bool any_agrees(const Targets& targets, std::string_view target) {
  return std::any_of(targets.begin(), targets.end(),
                     [&](std::string_view each) { return amdgpu::targets_agree(each, target); });
}

/// "a, b, c and 4 more"
template <class Names>
std::string some_of(const Names& names) {
  constexpr std::size_t most = 8;
  std::string text;
  std::size_t shown = 0;
  for (const std::string_view name : names) {
    if (shown == most) return concat(text, " and ", names.size() - most, " more");
    // The file tells apart static functions of one name.
    const std::string_view file = name.substr(0, name.size() - without_file_prefix(name).size());
    text += concat(shown++ == 0 ? "" : ", ", printable(concat(file, demangle(name))));
  }
  return text;
}

}  // namespace covkit::detail::covmap
