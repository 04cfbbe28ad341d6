// Finds the profile sections, the bounds tables and the kernels of a linked AMD GPU code object.
//
// The result borrows from the code object's bytes. Addresses are those of the file: add the address
// at which the image was loaded. An image that was not instrumented has empty sections and no tables.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/hip/detail/amdgpu.hpp>
#include <covkit/format/hip/sections.hpp>

namespace covkit::hip {

/// One bounds table. The compiler makes one for each translation unit, and the device's profile
/// library may add another.
struct table_view {
  std::string_view symbol = {};
  std::uint64_t address = 0;
  /// The part of the names section that belongs to the table's unit; all of it for the library's table.
  std::string_view names = {};
};

struct code_object_view {
  /// "gfx90a:xnack-"; empty before version 4 of the code object format.
  std::string_view target = {};
  /// As they are before the first launch.
  sections_view sections = {};
  /// By address. Empty before clang 23, which leaves sections.bounds to the section headers.
  std::vector<table_view> tables = {};
  /// Mangled, and sorted.
  std::vector<std::string_view> kernels = {};
};

}  // namespace covkit::hip

namespace covkit::detail::amdgpu {

class linked_image {
 public:
  /// `options` must outlive the image.
  static result<linked_image> read(std::string_view bytes, const read_options& options) {
    linked_image image;
    image.options_ = &options;
    COVKIT_ASSIGN(image.object_, elf::read({bytes, options.name}));
    if (constexpr std::uint16_t relocatable = 1; image.object_.type == relocatable) {
      return error{
          error_code::unsupported, "the code object is not linked, so it has no addresses yet", {options.name}};
    }
    if (const section* symbols = find_section(image.object_, ".dynsym")) {
      COVKIT_ASSIGN(image.symbols_, elf::read_symbols(image.object_, *symbols, options.name));
    }
    if (const section* relocations = find_section(image.object_, ".rela.dyn")) {
      COVKIT_ASSIGN(image.relocations_, elf::read_relocations(image.object_, *relocations, options.name));
    }
    return image;
  }

  result<hip::code_object_view> describe() const {
    hip::code_object_view code{.target = target_of(object_), .kernels = kernels()};
    hip::sections_view& sections = code.sections;
    sections.bounds = bounds_from_headers();
    // The version is a hidden symbol as a rule. Uniform counters came with version 11.
    sections.version = sections.bounds.uniform_counters.stop != 0 ? 11 : 10;
    code.tables = tables();
    if (!code.tables.empty()) {
      COVKIT_ASSIGN(sections.bounds, relocated_table(code.tables.front().address));
    }
    COVKIT_TRY(fill(sections));
    attach_names(code.tables, sections);
    return code;
  }

 private:
  static constexpr std::string_view table_prefix = "__llvm_profile_sections";

  std::vector<std::string_view> kernels() const {
    std::vector<std::string_view> names;
    for (const elf::symbol& each : symbols_) {
      if (each.name.ends_with(".kd")) names.push_back(each.name.substr(0, each.name.size() - 3));
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  std::vector<hip::table_view> tables() const {
    std::vector<hip::table_view> found;
    for (const elf::symbol& each : symbols_) {
      if (each.name.starts_with(table_prefix) && each.size == hip::bounds_table::size_in_bytes) {
        found.push_back({.symbol = each.name, .address = each.value});
      }
    }
    detail::sort_stably(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.address < b.address; });
    return found;
  }

  hip::bounds_table bounds_from_headers() const {
    const auto range = [this](std::string_view name) {
      const section* const found = find_section(object_, name);
      return found == nullptr ? hip::address_range{}
                              : hip::address_range{found->address, found->address + found->bytes.size()};
    };
    hip::bounds_table bounds{range("__llvm_prf_names"), range("__llvm_prf_cnts"), range("__llvm_prf_data"),
                             range("__llvm_prf_ucnts")};
    for (const elf::symbol& each : symbols_) {
      if (each.name == "__llvm_profile_raw_version") bounds.version_address = each.value;
    }
    return bounds;
  }

  /// In the file the slots are zero, and relocations hold their values.
  result<hip::bounds_table> relocated_table(std::uint64_t address) const {
    constexpr std::uint32_t absolute64 = 3;
    constexpr std::uint32_t relative64 = 13;
    char table[hip::bounds_table::size_in_bytes] = {};
    for (const elf::relocation& each : relocations_) {
      const std::uint64_t slot = each.address - address;
      if (slot > sizeof table - 8) continue;
      if (each.type == relative64) store_word(table + slot, each.addend);
      if (each.type == absolute64 && each.symbol_index < symbols_.size()) {
        store_word(table + slot, symbols_[each.symbol_index].value + each.addend);
      }
    }
    return hip::read_bounds_table({table, sizeof table}, *options_);
  }

  result<std::string_view> bytes_at(hip::address_range range) const {
    if (range.start == range.stop) return std::string_view{};
    for (const section& each : object_.sections) {
      const auto bytes = slice(each.bytes, range.start - each.address, range.stop - range.start);
      if (bytes && each.address != 0) return *bytes;
    }
    return error{error_code::malformed,
                 concat("no section holds the profile data at 0x", hex(range.start), " to 0x", hex(range.stop)),
                 {options_->name}};
  }

  result<void> fill(hip::sections_view& sections) const {
    const hip::bounds_table& bounds = sections.bounds;
    COVKIT_ASSIGN(sections.data, bytes_at(bounds.data));
    COVKIT_ASSIGN(sections.counters, bytes_at(bounds.counters));
    COVKIT_ASSIGN(sections.uniform_counters, bytes_at(bounds.uniform_counters));
    COVKIT_ASSIGN(sections.names, bytes_at(bounds.names));
    if (bounds.version_address != 0) {
      COVKIT_ASSIGN(const std::string_view word, bytes_at({bounds.version_address, bounds.version_address + 8}));
      sections.version = cursor(word).u64();
    }
    return {};
  }

  /// The table __llvm_profile_sections_<cuid> goes with the names __llvm_prf_nm_<cuid>.
  void attach_names(std::span<hip::table_view> found, const hip::sections_view& sections) const {
    std::vector<elf::symbol> blobs;
    for (elf::symbol each : symbols_) {
      if (consume(each.name, "__llvm_prf_nm")) blobs.push_back(each);
    }
    const auto by_name = [](const elf::symbol& a, const elf::symbol& b) { return a.name < b.name; };
    detail::sort_stably(blobs.begin(), blobs.end(), by_name);
    for (hip::table_view& table : found) {
      const elf::symbol wanted{.name = table.symbol.substr(table_prefix.size())};
      const auto blob = std::lower_bound(blobs.begin(), blobs.end(), wanted, by_name);
      table.names = sections.names;
      if (wanted.name.empty() || blob == blobs.end() || blob->name != wanted.name) continue;
      table.names = slice(table.names, blob->value - sections.bounds.names.start, blob->size).value_or(table.names);
    }
  }

  const read_options* options_ = nullptr;
  object_file object_;
  std::vector<elf::symbol> symbols_;
  std::vector<elf::relocation> relocations_;
};

}  // namespace covkit::detail::amdgpu

namespace covkit::hip {

inline result<code_object_view> read_code_object(std::string_view bytes, const read_options& options = {}) {
  if (!detail::amdgpu::is_code_object(bytes)) {
    return error{error_code::unsupported,
                 detail::concat("expected an AMD GPU code object, found ",
                                detail::amdgpu::is_bitcode(bytes) ? "LLVM bitcode, which has no sections"
                                : detail::elf::has_magic(bytes)   ? "ELF for another machine"
                                                                  : detail::excerpt(bytes.substr(0, 24))),
                 {options.name}};
  }
  COVKIT_ASSIGN(const auto image, detail::amdgpu::linked_image::read(bytes, options));
  return image.describe();
}
result<code_object_view> read_code_object(std::string&&, const read_options& = {}) = delete;

}  // namespace covkit::hip
