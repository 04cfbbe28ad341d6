// Whole programs of made mappings, and the raw profiles that they would write. Their build id pairs them.
#pragma once

#include <string>
#include <vector>

#include <covkit/format/llvm/raw_writer.hpp>

#include "support/made_mapping.hpp"

namespace testing {

/// `unmapped` is a function that has counters but no mapping.
inline std::string program(const std::string& id, const std::vector<made_function>& functions,
                           const std::string& unmapped = "") {
  auto sections = mapping_sections(functions);
  if (!unmapped.empty()) sections.back().bytes += ulebs({unmapped.size(), 0}) + unmapped;
  word_writer note;
  sections.push_back(
      {".note.gnu.build-id", note.u32(4).u32(id.size()).u32(3).text(std::string("GNU") + '\0').text(id).bytes});
  sections.push_back({"__llvm_prf_cnts", std::string(8 * functions.size(), '\0')});
  return make_elf(sections);
}

inline std::string raw(const std::string& id, const std::vector<made_counts>& functions) {
  covkit::profile_merger merger;
  must(merger.add(make_profile(functions)));
  if (!id.empty()) must(merger.put(covkit::profile_info{.binary_ids = {id}}));
  must(merger.finish());
  std::string bytes;
  must(covkit::llvm::write_raw(merger.take(), bytes, {.for_llvm = 22}));
  return bytes;
}

}  // namespace testing
