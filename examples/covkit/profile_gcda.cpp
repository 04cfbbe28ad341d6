#include "profile_gcda.hpp"

#include <algorithm>

#include <covkit/load/gcov_data.hpp>

namespace cli {

bool is_gcda_input(const std::string& path) {
  if (!covkit::detail::is_folder(path)) return path.ends_with(".gcda");
  const auto found = covkit::detail::find_files(
      path, [](std::string_view name) { return name.ends_with(".gcda") || name.ends_with(".profraw"); });
  return found && !found->empty() &&
         std::all_of(found->begin(), found->end(), [](const std::string& name) { return name.ends_with(".gcda"); });
}

covkit::result<void> merge_gcda(const std::vector<covkit::profile_input>& inputs, const std::string& output,
                                const covkit::profile_load_options& options) {
  for (const char* suffix : {".profdata", ".proftext", ".profraw"}) {
    if (!output.ends_with(suffix)) continue;
    return covkit::error{covkit::error_code::argument,
                         "GCC's counters cannot become an LLVM profile; give -o a folder for the merged .gcda files",
                         {output}};
  }
  return covkit::gcov::merge_data(inputs, output, options);
}

}  // namespace cli
