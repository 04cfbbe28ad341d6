// From the sums of load() to one coverage: exclusion markers are applied, and the spellings of one file become one row.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

/// The identities of the files that have several spellings. A file's new path is its identity, which depends on the
/// file alone, so that partial results merge to the same bytes in any grouping.
inline numbering<std::string_view> spelled_twice(source_tree& tree, std::span<const coverage> parts) {
  numbering<std::string_view> twice;
  if (tree.root().empty()) return twice;
  numbering<std::string_view> seen;
  std::vector<std::string_view> first_spellings;
  for (const coverage& part : parts) {
    for (const file_view& file : part.files()) {
      const std::string_view identity = tree.find(std::string(file.path)).identity;
      const std::size_t number = seen.find_or_add(identity);
      if (number == first_spellings.size()) first_spellings.push_back(file.path);
      if (first_spellings[number] != file.path) twice.find_or_add(identity);
    }
  }
  return twice;
}

/// All that has been read since the last call, added to `earlier`.
inline result<coverage> join_sums(load_context& context, const coverage& earlier) {
  coverage compiled = context.sum(origin::compiler).take(context.workers());
  if (context.options().markers && !compiled.empty()) compiled = context.extras()->apply_markers(compiled);
  shared_sum& sum = context.sum(origin::report);
  const coverage parts[] = {earlier, sum.take(context.workers()), compiled};
  const numbering<std::string_view> renamed = spelled_twice(context.tree(), parts);
  std::size_t records = 0;
  for (const coverage& part : parts) records += part.files().size();
  for (const coverage& part : parts) {
    if (part.files().size() == records && renamed.size() == 0) return part;
  }
  for (const coverage& part : parts) {
    for (file_view file : part.files()) {
      if (renamed.size() != 0) {
        const std::string& identity = context.tree().find(std::string(file.path)).identity;
        if (renamed.find(identity)) file.path = identity;
      }
      COVKIT_TRY(sum.put(file));
    }
  }
  return sum.take(context.workers());
}

}  // namespace covkit::detail
