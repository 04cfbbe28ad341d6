// What coverage needs from the binaries of a HIP program: the host's mapping, and each device image's.
//
// The results own their data, so a decompressed bundle is held only while it is read.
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
#include <covkit/format/hip/code_object.hpp>
#include <covkit/format/hip/detail/device_module.hpp>
#include <covkit/format/hip/image_reader.hpp>
#include <covkit/format/llvm/mapping.hpp>
#include <covkit/load/detail/llvm_steps.hpp>

namespace covkit::detail::hip_load {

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

/// Only mappings that have functions.
struct program {
  std::vector<llvm::mapping> host = {};
  std::vector<device_image> images = {};
  /// Of all device code, wanted and instrumented or not.
  std::set<std::string> targets = {};
};

inline const std::vector<covmap::mapped_function>& functions_of(const llvm::mapping& mapping) noexcept {
  return covmap::mapping_access::storage(mapping).functions;
}

inline const std::string& name_of(const llvm::mapping& mapping) noexcept {
  return covmap::mapping_access::storage(mapping).name;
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

inline result<void> read_records(device_image& image, std::string_view bytes, const read_options& options) {
  const auto code = hip::read_code_object(bytes, options);
  // One that is not linked yet still has its mapping, but no run has come from it.
  if (!code) return code.error().code == error_code::unsupported ? result<void>() : code.error();
  COVKIT_ASSIGN(const block_layout layout, amdgpu::read_layout(code->sections, options));
  for (const block_function& each : layout.functions) image.instrumented.push_back(each.name_hash);
  sort_unique(image.instrumented);
  for (const std::string_view kernel : code->kernels) {
    const std::uint64_t name_hash = md5_prefix(kernel);
    if (std::binary_search(image.instrumented.begin(), image.instrumented.end(), name_hash)) {
      image.kernels.push_back(name_hash);
    }
  }
  sort_unique(image.kernels);
  const std::string_view all_names = code->sections.names;
  image.name_tables.push_back(hash_bytes(all_names));
  std::size_t unclaimed = all_names.size();
  for (const hip::table_view& table : code->tables) {
    if (table.names.size() == all_names.size() || table.names.size() > unclaimed) continue;
    unclaimed -= table.names.size();
    image.name_tables.push_back(hash_bytes(table.names));
  }
  sort_unique(image.name_tables);
  return {};
}

inline error only_bitcode(const std::string& file) {
  return {error_code::unsupported,
          "the code is LLVM bitcode, as -fgpu-rdc or -flto leaves it until the link, and bitcode has no coverage "
          "sections; pass the linked program or library, or use --side host for the host code of a HIP object file",
          {file}};
}

inline result<void> read_images(program& into, std::string_view bytes, const read_options& reading,
                                std::span<const std::string> architectures) {
  bool has_bitcode = false;
  bool has_code = false;
  hip::image_reader images(bytes, reading);
  for (;;) {
    COVKIT_ASSIGN(const hip::image_view* found, images.next());
    if (found == nullptr) break;
    const bool linked = found->kind == hip::image_kind::code_object;
    if (!linked && found->kind != hip::image_kind::bitcode) continue;
    into.targets.emplace(found->target);
    if (!architectures.empty() && !any_agrees(architectures, found->target)) continue;
    (linked ? has_code : has_bitcode) = true;
    if (!linked) continue;

    read_options inner = reading;
    if (found->bytes.size() != bytes.size()) inner.name += concat('(', found->bundle, '.', printable(found->id), ')');
    device_image image{std::string(found->target)};
    COVKIT_ASSIGN(image.mapping, llvm::read_mapping(found->bytes, inner));
    if (image.mapping.empty()) continue;
    image.digest = hash_bytes(found->bytes);
    COVKIT_TRY(read_records(image, found->bytes, inner));
    into.images.push_back(std::move(image));
  }
  if (has_bitcode && !has_code) return only_bitcode(reading.name);
  if (has_bitcode) {
    warn(reading.on_warning, warning_kind::device_bitcode,
         "some device code is LLVM bitcode, which has no coverage sections; it is left out", {reading.name});
  }
  return {};
}

inline result<bool> has_host_code(std::string_view bytes, const std::string& file) {
  if (!is_binary(bytes)) return false;
  COVKIT_ASSIGN(const auto objects, read_objects(bytes, file));
  return std::any_of(objects.begin(), objects.end(),
                     [](const object_file& object) { return !amdgpu::is_code_object(object.bytes); });
}

/// The host's mapping is read for either side, since it tells which functions the two share.
inline result<program> read_program(std::string_view bytes, const read_options& reading, const load_options& options) {
  if (amdgpu::is_bitcode(bytes)) return only_bitcode(reading.name);
  program found;
  if (options.side != side::host) COVKIT_TRY(read_images(found, bytes, reading, options.architectures));
  COVKIT_ASSIGN(const bool has_host, has_host_code(bytes, reading.name));
  if (has_host) {
    COVKIT_ASSIGN(llvm::mapping host, llvm::read_mapping(bytes, reading));
    if (!host.empty()) found.host.push_back(std::move(host));
  }
  const bool narrowed = options.side == side::host || !options.architectures.empty();
  if (found.host.empty() && found.images.empty() && !narrowed) {
    return error{error_code::no_data,
                 concat("the binary has no coverage mapping for the host or a device; compile and link it with ",
                        coverage_flags),
                 {reading.name}};
  }
  return found;
}

inline program join(std::span<program> parts) {
  program all;
  std::set<std::uint64_t> digests;
  for (program& part : parts) {
    all.host.insert(all.host.end(), part.host.begin(), part.host.end());
    all.targets.merge(part.targets);
    for (device_image& image : part.images) {
      if (digests.insert(image.digest).second) all.images.push_back(std::move(image));
    }
  }
  return all;
}

}  // namespace covkit::detail::hip_load
