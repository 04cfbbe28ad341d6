// The definition for load/profile.hpp.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include <covkit/format/llvm/detail/correlation.hpp>
#include <covkit/load/detail/input_search.hpp>
#include <covkit/load/profile.hpp>
#include <covkit/resolve/detail/profile_inputs.hpp>

namespace covkit {

namespace detail {

inline result<std::vector<llvm::mapping>> read_correlating_binaries(batch& work, const profile_load_options& options) {
  std::vector<llvm::mapping> binaries;
  for (const std::string& path : options.binaries) {
    COVKIT_ASSIGN(const input_file file, input_entry{.path = path, .limits = options.limits}.open(options.mode));
    COVKIT_ASSIGN(binaries.emplace_back(), llvm::read_mapping(file.bytes(), {path, work.on_warning(), options.limits}));
  }
  return binaries;
}

inline result<profile> merge_profile_files(batch& work, const std::vector<profile_input>& inputs,
                                           const profile_load_options& options) {
  COVKIT_ASSIGN(const std::vector<llvm::mapping> binaries, read_correlating_binaries(work, options));
  const module_hook correlate = [&](auto& modules, const std::string& file) {
    return binaries.empty() ? result<void>() : covmap::correlate(modules, binaries, file);
  };
  COVKIT_ASSIGN(const std::vector<input_entry> files,
                find_inputs(work, {{".profraw", ".proflite"}}, weighted_entries(inputs)));
  profile_merger merger({.sparse = options.sparse, .on_warning = work.on_shared_warning()});
  std::atomic<bool> any_good{false};
  const auto add = [&](std::size_t index, batch_task& task) -> result<void> {
    const input_entry& from = files[index];
    COVKIT_ASSIGN(const input_file file, from.open(options.mode));
    COVKIT_TRY(add_profile(merger, file.bytes(), task.reading(from.name()), from.weight, index, correlate));
    any_good = true;
    return {};
  };
  COVKIT_TRY(work.run("merging profiles", files.size(), add));
  if (!any_good) return work.first_skipped_or({error_code::no_data, "found no profile"});
  COVKIT_TRY(merger.finish());
  return merger.take();
}

}  // namespace detail

COVKIT_API result<profile> load_profile(const std::vector<profile_input>& inputs, const profile_load_options& options) {
  detail::batch work{detail::batch_options(options)};
  return work.finish(detail::merge_profile_files(work, inputs, options));
}

}  // namespace covkit
