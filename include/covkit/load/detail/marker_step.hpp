// Exclusion markers in load(): the sources are read and searched in parallel.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/markers.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline result<coverage> apply_markers_step(load_context& context, const coverage& compiled) {
  const load_options& options = context.options();
  std::vector<std::optional<exclusions>> found(compiled.files().size());
  parallel_for(found.size(), context.threads(), [&](std::size_t index, std::size_t) {
    // The path comes from the input, and opening a pipe or a device could block for ever.
    const std::string path(compiled.files()[index].path);
    if (path == "-" || !is_regular_file(path)) return;
    if (const auto source = open_text(path, options.mode)) {
      found[index] = find_exclusions(source->bytes(), options.marker_names);
    }
  });
  return exclude(compiled, [&](std::size_t index) { return std::move(found[index]); }, context.on_warning());
}

}  // namespace covkit::detail
