// Reads and merges LLVM profiles of any kind and version, in parallel.
//
// The result, the warnings and the error are the same for any number of threads. Each thread holds
// one file at a time, so memory follows the result and not the number of inputs.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/format/llvm/detail/correlation.hpp>
#include <covkit/io/text_file.hpp>
#include <covkit/load/detail/inputs.hpp>
#include <covkit/load/detail/profile_inputs.hpp>
#include <covkit/load/profile_options.hpp>

namespace covkit {
namespace detail {

inline result<std::vector<profile_input>> list_profiles(const std::vector<profile_input>& inputs,
                                                        const warning_handler& on_warning) {
  std::vector<profile_input> files;
  for (const profile_input& given : inputs) {
    COVKIT_ASSIGN(expanded_inputs found,
                  expand_inputs({given.path}, [](std::string_view name) { return name.ends_with(".profraw"); }));
    for (const std::string& folder : found.empty_folders) {
      warn(on_warning, warning_kind::empty_folder, "the folder holds no .profraw file", {folder});
    }
    for (input_entry& file : found.files) files.emplace_back(std::move(file.path), given.weight);
  }
  return files;
}

/// Returns the errors by input. Unless bad inputs are skipped, only the first one is sure to be there.
inline std::map<std::size_t, error> add_profiles(profile_merger& merger, const std::vector<profile_input>& files,
                                                 const profile_load_options& options, const module_hook& hook,
                                                 warning_log& warnings) {
  const auto add = [&](std::size_t index) -> result<void> {
    const auto& [path, weight] = files[index];
    COVKIT_ASSIGN(const input_file file, open_text(path, options.mode));
    const read_options reading{input_entry{path}.name(), warnings.handler(index), options.limits};
    return add_profile(merger, file.bytes(), reading, weight, index, hook);
  };
  std::map<std::size_t, error> failures;
  std::atomic<std::size_t> stop{files.size()};
  std::mutex mutex;
  std::uint64_t done = 0;
  parallel_for(files.size(), options.threads, [&](std::size_t index, std::size_t) {
    if (index > stop) return;
    const result<void> outcome = add(index);
    const std::lock_guard lock(mutex);
    if (!outcome) failures.emplace(index, outcome.error());
    if (!outcome && !options.keep_going) stop = failures.begin()->first;
    if (options.on_progress) options.on_progress({"merging profiles", ++done, files.size()});
  });
  return failures;
}

inline result<profile> load_profiles(const std::vector<profile_input>& inputs, const profile_load_options& options,
                                     const module_hook& hook) {
  warning_log warnings;
  COVKIT_ASSIGN(const std::vector<profile_input> files, list_profiles(inputs, warnings.handler()));
  if (files.empty()) {
    return error{error_code::no_data,
                 "found no profile; a folder is searched for .profraw files only",
                 {inputs.size() == 1 ? inputs[0].path : ""}};
  }
  profile_merger merger({.sparse = options.sparse, .on_warning = warnings.handler(files.size())});
  const std::map<std::size_t, error> failures = add_profiles(merger, files, options, hook, warnings);
  if (!failures.empty() && (!options.keep_going || failures.size() == files.size())) return failures.begin()->second;
  for (const auto& [index, failure] : failures) {
    warn(options.on_warning, warning_kind::skipped, "skipped: " + failure.message, failure.where);
  }
  COVKIT_TRY(merger.finish());
  warnings.flush(options.on_warning);
  return merger.take();
}

}  // namespace detail

/// Where two inputs disagree on a function's number of counters, the earlier one stays.
inline result<profile> load_profile(const std::vector<profile_input>& inputs,
                                    const profile_load_options& options = {}) {
  if (options.binaries.empty()) return detail::load_profiles(inputs, options, {});
  std::vector<llvm::mapping> binaries;
  for (const std::string& path : options.binaries) {
    COVKIT_ASSIGN(const input_file file, input_file::open(path, options.mode));
    COVKIT_ASSIGN(binaries.emplace_back(),
                  llvm::read_mapping(file.bytes(), {path, options.on_warning, options.limits}));
  }
  return detail::load_profiles(inputs, options, [&](auto& modules, const std::string& file) {
    return detail::covmap::correlate(modules, binaries, file);
  });
}

}  // namespace covkit
