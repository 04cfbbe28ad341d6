// The definition for load/gcov_data.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/gcov/data_writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/detail/input_search.hpp>
#include <covkit/load/gcov_data.hpp>

namespace covkit {

namespace detail::gcov {

class folder_merger {
 public:
  folder_merger(std::string output, const profile_load_options& options)
      : output_(std::move(output)), batch_(batch_options(options)) {}

  result<void> run(const std::vector<profile_input>& inputs) {
    // Nothing that can fail comes after the commit, so the retry of a failed merge never counts twice.
    COVKIT_TRY(batch_.finish(merge(inputs)));
    return merged_.commit();
  }

 private:
  struct object {
    std::string name;  // Below the output folder. Empty if the output is one file.
    std::vector<input_entry> files = {};
    covkit::gcov::profile sum = {};
  };

  result<void> merge(const std::vector<profile_input>& inputs) {
    COVKIT_ASSIGN(std::vector<input_entry> files, find_inputs(batch_, {{".gcda"}}, weighted_entries(inputs)));
    COVKIT_TRY(sort_into_objects(std::move(files)));
    COVKIT_TRY(batch_.run("merging", objects_.size(),
                          [this](std::size_t index, batch_task& task) { return read(objects_[index], task); }));
    std::erase_if(objects_, [](const object& each) { return each.sum.empty(); });
    if (objects_.empty()) return batch_.first_skipped_or({error_code::no_data, "found no .gcda file to merge"});
    for (const object& each : objects_) {
      COVKIT_TRY(batch_.check_stop());
      COVKIT_TRY(write(each));
    }
    return {};
  }

  result<void> sort_into_objects(std::vector<input_entry> files) {
    const bool one_file = output_.ends_with(".gcda") || output_ == "-";
    std::map<std::string, std::size_t> by_target;
    std::map<std::string, std::string> found_in;
    for (input_entry& file : files) {
      if (one_file && !file.folder.empty() && found_in.emplace(file.folder, file.path).first->second != file.path) {
        return error{error_code::argument,
                     concat(file.folder, " holds the data of several objects, so the output must be a folder"),
                     {output_}};
      }
      std::string_view name =
          file.folder.empty() ? base_name(file.path) : path_below(file.path, file.folder).value_or(file.path);
      if (name.ends_with(".gcda.gz")) name = name.substr(0, name.rfind('.'));
      std::string target = one_file ? std::string() : std::string(name);
      const auto [at, fresh] = by_target.emplace(target, objects_.size());
      if (fresh) objects_.push_back({std::move(target)});
      objects_[at->second].files.push_back(std::move(file));
    }
    return {};
  }

  // In the order given, since lists of values depend on it.
  static result<void> read(object& into, batch_task& task) {
    for (const input_entry& file : into.files) {
      if (const result<void> added = add(into.sum, file, task.reading(file.name())); !added) {
        COVKIT_TRY(task.skip(added.error()));
      }
    }
    return {};
  }

  static result<void> add(covkit::gcov::profile& sum, const input_entry& from, const read_options& reading) {
    COVKIT_ASSIGN(const input_file file, from.open(read_mode::locked));
    COVKIT_ASSIGN(const auto more, covkit::gcov::profile::read(file.bytes(), reading));
    return sum.add(more, from.weight, reading.on_warning);
  }

  result<void> write(const object& each) {
    const auto content = [&](output_ref out) { return covkit::gcov::write_data(each.sum, out); };
    if (!each.name.empty()) return merged_.add_below(output_, each.name, content);
    COVKIT_TRY(create_folders(parent_path(output_)));
    return merged_.add(output_, terminal_safe(output_, content));
  }

  std::string output_;
  batch batch_;
  std::vector<object> objects_;
  output_group merged_;
};

}  // namespace detail::gcov

COVKIT_API result<void> gcov::merge_data(const std::vector<profile_input>& inputs, const std::string& output,
                                         const profile_load_options& options) {
  return detail::gcov::folder_merger(output, options).run(inputs);
}

}  // namespace covkit
