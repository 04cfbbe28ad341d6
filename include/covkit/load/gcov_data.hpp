// Merges folders of .gcda files into one, in parallel, as gcov-tool merge does for two.
//
// Files are paired by their path below their folder. Everything is read before anything is written, so an error
// in an input leaves the output as it was, and the output may be one of the inputs. Memory follows the result.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/warning_log.hpp>
#include <covkit/format/gcov/data_writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/profile.hpp>

namespace covkit {
namespace detail::gcov {

inline result<std::vector<std::string>> find_data_files(const std::string& folder) {
  return find_files(folder, [](std::string_view name) { return name.ends_with(".gcda"); });
}

class folder_merger {
 public:
  folder_merger(std::string output, const profile_load_options& options) noexcept
      : output_(std::move(output)), options_(options) {}

  result<void> run(const std::vector<profile_input>& inputs) {
    for (const profile_input& each : inputs) COVKIT_TRY(list(each));
    for_each_object("merging", &folder_merger::read);
    const auto has_data = [](const object& each) { return !each.sum.empty(); };
    const bool any_good = std::any_of(objects_.begin(), objects_.end(), has_data);
    for (const object& each : objects_) {
      if (!each.failures.empty() && !(options_.keep_going && any_good)) return each.failures.front();
    }
    if (!any_good) return error{error_code::no_data, "found no .gcda file to merge"};
    for (object& each : objects_) {
      for (const error& cause : std::exchange(each.failures, {})) {
        warn(options_.on_warning, warning_kind::skipped, cause.message + "; skipped", cause.where);
      }
    }
    warnings_.flush(options_.on_warning);
    for_each_object("writing", &folder_merger::write);
    for (const object& each : objects_) {
      if (!each.failures.empty()) return each.failures.front();
    }
    return {};
  }

 private:
  struct object {
    std::string target;
    std::vector<profile_input> files = {};
    covkit::gcov::profile sum = {};
    std::vector<error> failures = {};
  };

  result<void> list(const profile_input& given) {
    if (!is_folder(given.path)) {
      add(base_name(given.path), given);
      return {};
    }
    COVKIT_ASSIGN(const std::vector<std::string> found, find_data_files(given.path));
    if (found.empty())
      warn(warnings_.handler(), warning_kind::empty_folder, "the folder holds no .gcda file", {given.path});
    for (const std::string& path : found) add(path_below(path, given.path).value_or(path), {path, given.weight});
    if (!is_one_file() || found.size() < 2) return {};
    return error{error_code::argument,
                 concat(given.path, " holds the data of several objects, so the output must be a folder"),
                 {output_}};
  }

  bool is_one_file() const noexcept { return output_.ends_with(".gcda") || output_ == "-"; }

  void add(std::string_view name, profile_input file) {
    std::string target = is_one_file() ? output_ : concat(output_, '/', name);
    const auto [at, fresh] = by_target_.emplace(target, objects_.size());
    if (fresh) objects_.push_back({std::move(target)});
    objects_[at->second].files.push_back(std::move(file));
  }

  void for_each_object(std::string_view stage, void (folder_merger::*step)(std::size_t)) {
    std::mutex mutex;
    std::uint64_t done = 0;
    parallel_for(objects_.size(), options_.threads, [&](std::size_t index, std::size_t) {
      (this->*step)(index);
      const std::lock_guard lock(mutex);
      if (options_.on_progress) options_.on_progress({stage, ++done, objects_.size()});
    });
  }

  // In the order given, since lists of values depend on it.
  void read(std::size_t index) {
    object& into = objects_[index];
    for (const profile_input& file : into.files) {
      const result<void> added = add_file(into.sum, file, warnings_.handler(index));
      if (!added) into.failures.push_back(added.error());
    }
  }

  result<void> add_file(covkit::gcov::profile& sum, const profile_input& from,
                        const warning_handler& on_warning) const {
    COVKIT_ASSIGN(const input_file file, input_file::open(from.path, options_.mode));
    COVKIT_ASSIGN(const auto more, covkit::gcov::profile::read(file.bytes(), {from.path, on_warning, options_.limits}));
    return sum.add(more, from.weight, on_warning);
  }

  void write(std::size_t index) {
    object& each = objects_[index];
    if (each.sum.empty()) return;
    result<void> written = create_folders(parent_path(each.target));
    if (written)
      written = write_file(each.target, [&](output_ref out) { return covkit::gcov::write_data(each.sum, out); });
    if (!written) each.failures.push_back(written.error());
  }

  std::string output_;
  const profile_load_options& options_;
  std::vector<object> objects_;
  std::map<std::string, std::size_t> by_target_;
  warning_log warnings_;
};

}  // namespace detail::gcov

namespace gcov {

/// Each input is a folder to search, or one .gcda file, which goes by its base name. `output` is a folder, or the one
/// file to write if it ends in ".gcda". Other files in that folder stay. `options.sparse` does not apply.
inline result<void> merge_data(const std::vector<profile_input>& inputs, const std::string& output,
                               const profile_load_options& options = {}) {
  return detail::gcov::folder_merger(output, options).run(inputs);
}

}  // namespace gcov
}  // namespace covkit
