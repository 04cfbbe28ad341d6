// The sources as they were before a change, made from those on disk and the diff's own text.
//
// The markers and noise filters of a base need them: the new text would put their work on the wrong lines.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/algorithm/detail/source_version.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail {

/// Nothing if the text on disk is neither side of the diff.
inline std::optional<std::string> text_before(const file_patch& change, const std::optional<std::string>& on_disk) {
  if (change.binary || (change.hunks.empty() && !change.edits.empty())) return std::nullopt;
  if (change.new_path.empty()) return disk_text("").patched(change, &hunk::after, &hunk::before);
  if (!on_disk) return std::nullopt;
  const disk_text disk(*on_disk);
  if (disk.shows(change, &hunk::after)) return disk.patched(change, &hunk::after, &hunk::before);
  return disk.shows(change, &hunk::before) ? on_disk : std::nullopt;
}

/// The patch must outlive the result. An edited file whose old text cannot be made gets `otherwise`.
inline source_provider sources_before(const patch& change, const std::string& root, source_provider now,
                                      std::optional<std::string> otherwise) {
  std::map<std::string, const file_patch*> edited;
  for (const file_patch& file : change.files) {
    if (!file.old_path.empty()) edited.emplace(comparable_path(root, file.old_path), &file);
  }
  return [edited = std::move(edited), root, now = std::move(now),
          otherwise = std::move(otherwise)](std::string_view path) {
    const auto found = edited.find(comparable_path(root, path));
    if (found == edited.end()) return now(path);
    const file_patch& file = *found->second;
    const bool moved = !file.new_path.empty() && file.new_path != file.old_path;
    const std::optional<std::string> text =
        text_before(file, moved ? now(comparable_path(root, file.new_path)) : now(path));
    return text ? text : otherwise;
  };
}

}  // namespace covkit::detail
