// Assembles coverage mappings and profiles, for the cases that no compiler writes on demand.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <covkit/format/llvm/mapping.hpp>
#include <covkit/profile/merger.hpp>

#include "support/checks.hpp"
#include "support/made_elf.hpp"

namespace testing {

using numbers = std::vector<std::uint64_t>;

inline std::string ulebs(const numbers& values) {
  std::string bytes;
  for (std::uint64_t value : values) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80U);
    bytes += static_cast<char>(value);
  }
  return bytes;
}

/// The first number of a region.
namespace head {
constexpr std::uint64_t counter(std::uint64_t index) { return index << 2 | 1; }
constexpr std::uint64_t difference(std::uint64_t index) { return index << 2 | 2; }
constexpr std::uint64_t sum(std::uint64_t index) { return index << 2 | 3; }
constexpr std::uint64_t expansion(std::uint64_t file) { return file << 3 | 4; }
inline constexpr std::uint64_t skipped = 16, branch = 32, decision = 40, condition = 48;
}  // namespace head

/// A region is its head, any extra fields, then line step, column, number of lines and end column.
struct made_function {
  std::string name = "f";
  std::uint64_t hash = 7;
  /// The regions of each file id. Id 0 is /src/a.c and all others are /src/b.h.
  std::vector<std::vector<numbers>> files = {};
  /// Two operands for each.
  numbers expressions = {};
  /// If set, the whole mapping.
  numbers raw = {};
};

inline std::string encode(const made_function& function) {
  if (!function.raw.empty()) return ulebs(function.raw);
  std::string bytes = ulebs({function.files.size()});
  for (std::size_t id = 0; id < function.files.size(); ++id) bytes += id == 0 ? '\1' : '\2';
  bytes += ulebs({function.expressions.size() / 2}) + ulebs(function.expressions);
  for (const auto& regions : function.files) {
    bytes += ulebs({regions.size()});
    for (const numbers& region : regions) bytes += ulebs(region);
  }
  return bytes;
}

/// In the order __llvm_covmap, __llvm_covfun, __llvm_prf_names.
inline std::vector<made_section> mapping_sections(const std::vector<made_function>& functions,
                                                  std::uint32_t version = 6) {
  const std::string paths = version >= 5 ? "\4/src\3a.c\10x/../b.h" : "\1/\10/src/a.c\10/src/b.h";
  const bool inline_records = version < 3;
  const std::string table = (inline_records ? ulebs({3}) : ulebs({3, paths.size(), 0})) + paths;
  word_writer records;
  std::string mappings;
  std::string names;
  for (const made_function& each : functions) {
    const std::string encoded = encode(each);
    records.u64(covkit::detail::md5_prefix(each.name)).u32(encoded.size()).u64(each.hash);
    if (inline_records) mappings += encoded;
    if (!inline_records) records.u64(covkit::detail::md5_prefix(table)).text(encoded).pad();
    names += (names.empty() ? "" : "\1") + each.name;
  }
  word_writer unit;
  unit.u32(inline_records ? functions.size() : 0).u32(table.size()).u32(mappings.size()).u32(version);
  unit.text(inline_records ? records.bytes : "").text(table).text(mappings).pad();
  return {{"__llvm_covmap", unit.bytes},
          {"__llvm_covfun", inline_records ? "" : records.bytes},
          {"__llvm_prf_names", ulebs({names.size(), 0}) + names}};
}

inline covkit::llvm::mapping make_mapping(const std::vector<made_function>& functions, std::uint32_t version = 6) {
  return must(covkit::llvm::read_mapping(make_elf(mapping_sections(functions, version)), {.name = "made"}));
}

struct made_counts {
  numbers counters = {};
  std::string name = "f";
  std::uint64_t hash = 7;
  std::string bitmap = {};
};

inline covkit::profile make_profile(const std::vector<made_counts>& functions) {
  covkit::profile_merger merger;
  for (const made_counts& each : functions) {
    must(merger.put(covkit::profile_record{
        .name = each.name, .hash = each.hash, .counters = each.counters, .bitmap = each.bitmap}));
  }
  must(merger.finish());
  return merger.take();
}

}  // namespace testing
