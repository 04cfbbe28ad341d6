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

/// Completes the modules that need it. They then borrow from `binaries`.
inline result<void> correlate(std::vector<llvm_profile::raw_sections>& modules, std::span<const llvm::mapping> binaries,
                              const std::string& file) {
  for (llvm_profile::raw_sections& module : modules) {
    if (!module.needs_binary()) continue;
    COVKIT_ASSIGN(const correlation_data* binary, find_binary(module, binaries, file));
    module.records = binary->records;
    module.names = binary->names;
    module.absolute_pointers = true;
    module.counters_delta = binary->counters_address;
    module.bitmap_delta = binary->bitmap_address;
  }
  return {};
}

}  // namespace covkit::detail::covmap
