// Finds the device code of a HIP binary, and reads what coverage needs from each image.
//
// The results own their data, so a decompressed bundle is held only while it is read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/format/hip/code_object.hpp>
#include <covkit/format/hip/detail/device_module.hpp>
#include <covkit/format/hip/image_reader.hpp>
#include <covkit/resolve/detail/program.hpp>

namespace covkit::detail::covmap {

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
          "sections; pass the linked program or library, or ask for the host side alone of a HIP object file",
          {file}};
}

inline result<void> read_images(program& into, std::string_view bytes, const read_options& reading,
                                std::span<const std::string> architectures, const parse_setup& setup) {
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
    COVKIT_ASSIGN(const auto objects, read_objects(found->bytes, inner.name));
    COVKIT_ASSIGN(image.mapping, read_mapping(objects, found->bytes.size(), inner, setup));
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

}  // namespace covkit::detail::covmap
