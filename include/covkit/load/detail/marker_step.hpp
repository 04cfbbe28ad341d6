// Exclusion markers in load(): the sources are read and searched in parallel.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/markers.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline result<coverage> apply_markers_step(load_context& context, const coverage& compiled) {
  const load_options& options = context.options();
  const source_provider source = options.source ? options.source : disk_sources();
  std::vector<std::optional<exclusions>> found(compiled.files().size());
  parallel_for(found.size(), context.threads(), [&](std::size_t index, std::size_t) {
    if (const auto text = source(compiled.files()[index].path))
      found[index] = find_exclusions(*text, options.marker_names);
  });
  return exclude(compiled, [&](std::size_t index) { return std::move(found[index]); }, context.on_warning());
}

}  // namespace covkit::detail
