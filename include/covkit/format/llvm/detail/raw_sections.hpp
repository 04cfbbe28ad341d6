// Cuts a raw profile into the sections of its modules, as views. The records are not looked into,
// beyond what it takes to find a module's end.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/llvm/detail/raw_layout.hpp>
#include <covkit/format/llvm/detail/value_block.hpp>

namespace covkit::detail::llvm_profile {

/// One instrumented module. The sections need not lie together: they may come from a device's
/// memory, or partly from an executable.
struct raw_sections {
  /// The bytes that offsets in messages count from, for sections that lie in them.
  std::string_view file = {};
  /// The version and its flags.
  std::uint64_t version_word = newest_raw_version;
  std::endian order = std::endian::little;
  std::size_t pointer_size = 8;

  std::string_view binary_ids = {};
  std::string_view records = {};
  std::string_view counters = {};
  std::string_view bitmap = {};
  std::string_view uniform_counters = {};
  std::string_view names = {};
  std::string_view vtables = {};
  std::string_view vtable_names = {};
  std::string_view values = {};

  /// Whether a record's pointers are addresses. Otherwise they count from the record itself.
  bool absolute_pointers = false;
  /// The address of each section; or, for relative pointers, how far it lies after the first record.
  std::uint64_t counters_delta = 0;
  std::uint64_t bitmap_delta = 0;
  std::uint64_t uniform_delta = 0;

  record_layout layout() const noexcept { return {version_of(version_word), pointer_size}; }
  bool has(std::uint64_t flag) const noexcept { return (version_word & flag) != 0; }
  /// With -profile-correlate=binary the records and names stay in the executable.
  bool needs_binary() const noexcept { return records.empty() && names.empty() && !counters.empty(); }

  std::optional<std::uint64_t> offset_of(std::string_view part) const noexcept {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(part.data()) - reinterpret_cast<std::uintptr_t>(file.data());
    return !file.empty() && offset <= file.size() ? std::optional<std::uint64_t>(offset) : std::nullopt;
  }
  cursor read(std::string_view section) const noexcept {
    return cursor(section, order, offset_of(section).value_or(0));
  }
  std::uint64_t pointer_at(const char* at) const noexcept {
    return pointer_size == 8 ? load_word<std::uint64_t>(at, order) : load_word<std::uint32_t>(at, order);
  }
  /// Where the pointer at `field` of the record at offset `record` leads, counted from the section with this `delta`.
  std::uint64_t target_of(std::size_t record, std::size_t field, std::uint64_t delta) const noexcept {
    const std::uint64_t offset = pointer_at(records.data() + record + field) - delta + (absolute_pointers ? 0 : record);
    return pointer_size == 4 ? offset & 0xffffffffU : offset;
  }
};

/// The Windows runtime writes all that follows a one-byte marker, so the linker's padding, usually 7 bytes, comes
/// before the first counter. Without that padding the counters are a plain array again, and still a view of the input.
inline raw_sections with_aligned_counters(raw_sections module) noexcept {
  const std::size_t stride = module.layout().stride;
  if (module.has(profile_flag::single_byte) || module.records.size() < stride || module.counters.size() < 8)
    return module;
  const auto padding_for = [&](std::size_t record) {
    return static_cast<std::size_t>(module.target_of(record, record_layout::counter_pointer, module.counters_delta) %
                                    8);
  };
  const std::size_t skipped = padding_for(0);
  // If the records disagree, one is damaged, and reading it says so.
  if (skipped != padding_for(module.records.size() - stride)) return module;
  module.counters = module.counters.substr(skipped, (module.counters.size() - skipped) / 8 * 8);
  module.counters_delta += skipped;
  return module;
}

/// Sections with only the byte order and pointer size set, if the bytes start like a raw profile.
inline std::optional<raw_sections> match_raw_magic(std::string_view bytes) noexcept {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::uint64_t magic = cursor(bytes, order).u64();
    if (magic == raw_magic_64 || magic == raw_magic_32) {
      return raw_sections{.order = order, .pointer_size = magic == raw_magic_64 ? 8U : 4U};
    }
  }
  return std::nullopt;
}

// No header gives the size of the value data: one block follows for each record that has sites.
inline result<std::string_view> take_values(cursor& from, const raw_sections& module, const std::string& file) {
  const std::string_view start = from.rest();
  if (start.empty()) return start;  // If blocks are missing, reading the values says so.
  const record_layout layout = module.layout();
  for (std::size_t at = 0; at < module.records.size(); at += layout.stride) {
    if (module.records.substr(at + layout.value_sites, 2 * layout.value_kinds).find_first_not_of('\0') !=
        std::string_view::npos) {
      COVKIT_TRY(take_value_block(from, file));
    }
  }
  return start.substr(0, start.size() - from.remaining());
}

inline result<void> take_sections(cursor& from, const raw_header& header, raw_sections& module,
                                  const std::string& file) {
  const auto take = [&](std::string_view& section, std::string_view what, std::uint64_t count, std::uint64_t size,
                        std::uint64_t gap) {
    section = from.array(count, size);
    from.skip(gap);
    return from.check(what, file);
  };
  const std::uint64_t counter_size = module.has(profile_flag::single_byte) ? 1 : 8;
  COVKIT_TRY(take(module.binary_ids, "the list of binary ids", header.binary_id_bytes, 1, 0));
  COVKIT_TRY(take(module.records, "the table of functions", header.records, module.layout().stride,
                  header.padding_before_counters));
  COVKIT_TRY(
      take(module.counters, "the block of counters", header.counters, counter_size, header.padding_after_counters));
  COVKIT_TRY(take(module.bitmap, "the MC/DC bitmap", header.bitmap_bytes, 1, header.padding_after_bitmap));
  COVKIT_TRY(take(module.uniform_counters, "the block of uniform counters", header.uniform_counters, 8,
                  header.padding_after_uniform));
  COVKIT_TRY(take(module.names, "the name table", header.name_bytes, 1, padding(header.name_bytes, 8)));
  COVKIT_TRY(take(module.vtables, "the table of vtables", header.vtables, vtable_stride(module.pointer_size), 0));
  COVKIT_TRY(take(module.vtable_names, "the table of vtable names", header.vtable_name_bytes, 1,
                  padding(header.vtable_name_bytes, 8)));
  COVKIT_ASSIGN(module.values, take_values(from, module, file));
  return {};
}

/// Reads the module at `position`, and moves that past it.
inline result<raw_sections> take_module(std::string_view bytes, std::size_t& position, const std::string& file) {
  const std::string_view rest = bytes.substr(position);
  std::optional<raw_sections> module = match_raw_magic(rest);
  if (!module && rest.size() >= 8) {
    return malformed(concat("expected the magic number of a raw profile, found 0x", hex(cursor(rest).u64(), 16)), file,
                     position);
  }
  cursor from(rest, module ? module->order : std::endian::little, position);
  from.skip(8);
  const std::uint64_t version_word = from.u64();
  COVKIT_TRY(from.check("the header", file));
  COVKIT_TRY(check_version(version_word, "raw", oldest_raw_version, newest_raw_version, file));
  raw_header header;
  visit_header(header, version_of(version_word), [&](std::uint64_t& word) { word = from.u64(); });
  COVKIT_TRY(from.check("the header", file));
  module->file = bytes;
  module->version_word = version_word;
  if (header.last_value_kind >= module->layout().value_kinds) {
    return unsupported(
        concat("value kind ", header.last_value_kind, " is newer than raw profile version ", version_of(version_word)),
        file);
  }
  module->absolute_pointers = version_of(version_word) < 8;
  module->counters_delta = header.counters_delta;
  module->bitmap_delta = header.bitmap_delta;
  module->uniform_delta = header.uniform_delta;
  COVKIT_TRY(take_sections(from, header, *module, file));
  position += from.position();
  return *module;
}

/// A program and its shared libraries each append a module to one file.
inline result<std::vector<raw_sections>> split_raw_profile(std::string_view bytes, const std::string& file) {
  std::vector<raw_sections> modules;
  for (std::size_t position = 0; position < bytes.size(); position = bytes.find_first_not_of('\0', position)) {
    COVKIT_ASSIGN(modules.emplace_back(), take_module(bytes, position, file));
  }
  return modules;
}

}  // namespace covkit::detail::llvm_profile
