// The value profiles of a raw module. A running program records the addresses of call targets and
// vtables; these become name hashes here, since addresses mean nothing in another run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <covkit/format/llvm/detail/raw_sections.hpp>
#include <covkit/model/detail/profile_block.hpp>

namespace covkit::detail::llvm_profile {

class address_map {
 public:
  static address_map of_functions(const raw_sections& module) {
    const record_layout layout = module.layout();
    return {module, module.records, layout.stride, layout.function_address, false};
  }
  static address_map of_vtables(const raw_sections& module) {
    return {module, module.vtables, vtable_stride(module.pointer_size), 8, true};
  }

  /// 0 for an address in code that was not instrumented.
  std::uint64_t name_hash_at(std::uint64_t address) const noexcept {
    const auto after =
        std::partition_point(ranges_.begin(), ranges_.end(), [&](const range& r) { return r.start <= address; });
    return after != ranges_.begin() && address - after[-1].start < after[-1].size ? after[-1].name_hash : 0;
  }

 private:
  struct range {
    std::uint64_t start;
    std::uint64_t size;
    std::uint64_t name_hash;
  };

  address_map(const raw_sections& module, std::string_view records, std::size_t stride, std::size_t address,
              bool sized) {
    for (std::size_t at = 0; at < records.size(); at += stride) {
      const char* const record = records.data() + at;
      const std::uint64_t start = module.pointer_at(record + address);
      const std::uint32_t size =
          sized ? load_word<std::uint32_t>(record + address + module.pointer_size, module.order) : 1;
      if (start != 0) ranges_.push_back({start, size, load_word<std::uint64_t>(record, module.order)});
    }
    // Of functions that the linker folded into one, LLVM takes the lowest name hash.
    std::sort(ranges_.begin(), ranges_.end(), [](const range& a, const range& b) {
      return std::tie(a.start, b.name_hash) < std::tie(b.start, a.name_hash);
    });
  }

  std::vector<range> ranges_;
};

inline result<block_values> read_raw_values(const raw_sections& module, const block_layout& layout,
                                            const std::string& file) {
  if (!layout.has_value_sites) return block_values();
  block_values values(layout.functions.size());
  const address_map functions = address_map::of_functions(module);
  const address_map vtables = address_map::of_vtables(module);
  cursor from = module.read(module.values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& declared = layout.functions[i].value_sites;
    if (declared[0] == 0 && declared[1] == 0 && declared[2] == 0) continue;
    const std::uint64_t offset = from.file_offset();
    COVKIT_ASSIGN(const site_counts sites, read_value_block(from, values[i], file));
    if (!std::equal(sites.begin(), sites.end(), declared.begin())) {
      return malformed(concat("the value data of function ", i, " has other sites than its record declares"), file,
                       offset);
    }
    for (value_count& each : values[i]) {
      if (each.kind == value_kind::call_target) each.value = functions.name_hash_at(each.value);
      if (each.kind == value_kind::vtable) each.value = vtables.name_hash_at(each.value);
    }
  }
  return values;
}

}  // namespace covkit::detail::llvm_profile
