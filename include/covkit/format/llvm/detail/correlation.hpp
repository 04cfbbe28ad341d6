// Binary correlation: a raw profile that holds only counters gets its records and names from the executable.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <covkit/format/llvm/detail/raw_sections.hpp>
#include <covkit/format/llvm/mapping.hpp>

namespace covkit::detail::covmap {

/// The build id decides. Without one on both sides there is only the size of the counters to go by,
/// give or take less than one counter, since Windows marks their ends with bytes.
inline bool belong_together(const correlation_data& binary, const llvm_profile::raw_sections& module,
                            const std::vector<std::string>& ids) {
  if (!ids.empty() && !binary.build_id.empty()) return std::find(ids.begin(), ids.end(), binary.build_id) != ids.end();
  return binary.counters_size - module.counters.size() + 7 <= 14;
}

inline result<const correlation_data*> find_binary(const llvm_profile::raw_sections& module,
                                                   std::span<const llvm::mapping> binaries, const std::string& file) {
  std::vector<std::string> ids;
  COVKIT_TRY(llvm_profile::read_binary_ids(module.read(module.binary_ids), ids, file));
  const correlation_data* found = nullptr;
  for (const llvm::mapping& binary : binaries) {
    for (const correlation_data& candidate : mapping_access::storage(binary).correlations) {
      if (!belong_together(candidate, module, ids)) continue;
      if (found != nullptr && found->records != candidate.records) {
        return error{error_code::mismatch,
                     "the profile holds counters only, and fits more than one of the binaries; link them with "
                     "-Wl,--build-id, or pass one at a time",
                     {file}};
      }
      found = &candidate;
    }
  }
  if (found != nullptr) return found;
  return error{error_code::mismatch,
               "the profile holds counters only, and none of the binaries wrote it; pass the very build that ran, "
               "compiled with -mllvm -profile-correlate=binary and with its __llvm_covdata section still in it",
               {file}};
}

inline void take_records(llvm_profile::raw_sections& module, const correlation_data& binary) noexcept {
  module.records = binary.records;
  module.names = binary.names;
  module.absolute_pointers = true;
  module.counters_delta = binary.counters_address;
  module.bitmap_delta = binary.bitmap_address;
}

/// Whether the module has the binary's name table, and as many counters.
inline bool has_marks(const llvm_profile::raw_sections& module, const binary_marks& marks) noexcept {
  const std::string_view names = without_padding(module.names);
  return !names.empty() && names.size() == marks.names_size &&
         marks.counters_size.value_or(module.counters.size()) == module.counters.size() &&
         hash_bytes(names) == marks.names_digest;
}

/// If only some units of a program were built for correlation, its profile has all counters but only the other units'
/// records. This gives the records that it lacks, or null.
inline result<const correlation_data*> find_missing_records(const llvm_profile::raw_sections& module,
                                                            std::span<const llvm::mapping> binaries,
                                                            const std::string& file) {
  for (const llvm::mapping& binary : binaries) {
    const mapping_storage& storage = mapping_access::storage(binary);
    if (storage.correlations.size() != 1 || !has_marks(module, storage.marks)) continue;
    std::vector<std::string> ids;
    COVKIT_TRY(llvm_profile::read_binary_ids(module.read(module.binary_ids), ids, file));
    const correlation_data& candidate = storage.correlations.front();
    if (candidate.names != module.names && belong_together(candidate, module, ids)) return &candidate;
  }
  return nullptr;
}

/// Completes the modules that need it, and may add some. They then borrow from `binaries`.
inline result<void> correlate(std::vector<llvm_profile::raw_sections>& modules, std::span<const llvm::mapping> binaries,
                              const std::string& file) {
  for (std::size_t i = 0, count = modules.size(); i < count; ++i) {
    if (modules[i].needs_binary()) {
      COVKIT_ASSIGN(const correlation_data* binary, find_binary(modules[i], binaries, file));
      take_records(modules[i], *binary);
      continue;
    }
    COVKIT_ASSIGN(const correlation_data* missing, find_missing_records(modules[i], binaries, file));
    if (missing == nullptr) continue;
    llvm_profile::raw_sections rest = modules[i];
    rest.values = {};
    take_records(rest, *missing);
    modules.push_back(rest);
  }
  return {};
}

}  // namespace covkit::detail::covmap
