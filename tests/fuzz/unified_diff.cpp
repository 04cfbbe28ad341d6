#include <covkit/format/unified_diff/reader.hpp>

#include "fuzz/target.hpp"

namespace unified_diff_fuzz {

void run(std::string_view bytes) {
  const auto change = covkit::unified_diff::read(bytes);
  if (!change) return;
  for (const covkit::file_patch& file : change->files) {
    std::uint64_t reached = 1;
    for (const covkit::edit& each : file.edits) {
      fuzz::require(each.new_line >= reached && (each.added != 0 || each.removed != 0));
      reached = std::uint64_t{each.new_line} + each.added;
    }
  }
}

const bool registered = fuzz::add({"unified_diff", {"*.diff"}, run});

}  // namespace unified_diff_fuzz
