// From the sums of load() to its result: exclusion markers are applied, and the spellings of one file become one row.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/exclude.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

/// The sources are read and searched in parallel.
inline coverage apply_markers_step(load_context& context, const coverage& compiled) {
  const load_options& options = context.options();
  const source_provider source = options.source ? options.source : disk_sources(context.tree().root());
  std::vector<std::optional<exclusions>> found(compiled.files().size());
  parallel_for(found.size(), context.workers(), [&](std::size_t index, std::size_t) {
    const std::string_view path = compiled.files()[index].path;
    if ((index != 0 && compiled.files()[index - 1].path == path) || options.stop.stop_requested()) return;
    if (const auto text = source(path)) found[index] = find_exclusions(*text, options.marker_names);
  });
  return exclude(compiled, [&](std::size_t index) { return std::move(found[index]); }, context.on_warning());
}

/// The new path of each spelling whose file has another. It depends on the file alone, so that partial results merge
/// to the same bytes in any grouping.
inline std::unordered_map<std::string_view, std::string_view> common_spellings(source_tree& tree,
                                                                               const std::vector<coverage>& parts) {
  std::unordered_map<std::string_view, std::string_view> renamed;
  if (tree.root().empty()) return renamed;
  std::unordered_map<std::string_view, std::string_view> first_spelling;
  for (const coverage& part : parts) {
    for (const file_view& file : part.files()) {
      const std::string_view identity = tree.find(std::string(file.path)).identity;
      const std::string_view first = first_spelling.try_emplace(identity, file.path).first->second;
      if (first != file.path) renamed[first] = renamed[file.path] = identity;
    }
  }
  return renamed;
}

/// All that has been read since the last call, added to `earlier`.
inline result<coverage> take_sums(load_context& context, const coverage& earlier) {
  coverage compiled = context.sum(origin::compiler).take(context.workers());
  if (context.options().markers && !compiled.empty()) compiled = apply_markers_step(context, compiled);
  shared_sum& sum = context.sum(origin::report);
  std::vector<coverage> parts{earlier, sum.take(context.workers()), compiled};
  std::erase_if(parts, [](const coverage& part) { return part.empty(); });
  const auto renamed = common_spellings(context.tree(), parts);
  if (parts.size() == 1 && renamed.empty()) return parts.front();
  for (const coverage& part : parts) {
    for (file_view file : part.files()) {
      if (const auto common = renamed.find(file.path); common != renamed.end()) file.path = common->second;
      COVKIT_TRY(sum.put(file));
    }
  }
  return sum.take(context.workers());
}

}  // namespace covkit::detail
