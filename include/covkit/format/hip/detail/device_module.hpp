// Device sections are a module of a raw profile without its header, so the raw reader decodes them.
#pragma once

#include <covkit/format/hip/sections.hpp>
#include <covkit/format/llvm/detail/raw_block.hpp>

namespace covkit::detail::amdgpu {

inline llvm_profile::raw_sections as_module(const hip::sections_view& sections) noexcept {
  const hip::bounds_table& bounds = sections.bounds;
  return {.file = sections.data,
          .version_word = sections.version,
          .records = sections.data,
          .counters = sections.counters,
          .uniform_counters = sections.uniform_counters,
          .names = sections.names,
          .counters_delta = bounds.counters.start - bounds.data.start,
          .uniform_delta = bounds.uniform_counters.start - bounds.data.start};
}

/// The functions in the order of their records, checked against the sections, and without names.
inline result<block_layout> read_layout(const hip::sections_view& sections, const read_options& options) {
  const llvm_profile::raw_sections module = as_module(sections);
  COVKIT_TRY(llvm_profile::check_module(module, module, options.name));
  return llvm_profile::raw_block(module, options).read_layout();
}

constexpr std::size_t counter_size(const hip::sections_view& sections) noexcept {
  return (sections.version & profile_flag::single_byte) != 0 ? 1 : 8;
}

}  // namespace covkit::detail::amdgpu
