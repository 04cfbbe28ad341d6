// Sorts the files of a comparison into components, and adds up their figures.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/detail/file_comparison.hpp>
#include <covkit/algorithm/detail/path_patterns.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

class component_tally {
 public:
  explicit component_tally(const compare_options& options) : options_(options) {
    for (const component& each : options.components) {
      entries_.push_back({pattern_list(each.include), pattern_list(each.exclude), {each.name}});
    }
  }

  /// Takes the coverage before it is cut down to a change.
  void add_measured(const coverage& now) {
    for (const file_view& file : now.files()) {
      for_holders(file.path, [&](compared_component& sum) { note_kinds(file, sum.kinds); });
    }
    for (const std::string& path : options_.covered_paths) {
      for_holders(path, [](compared_component& sum) { sum.kinds.insert(point_kind::lines); });
    }
  }

  void add_base(std::string_view path, const totals& figures) {
    for_holders(path, [&](compared_component& sum) { sum.base_totals += figures; });
  }

  std::vector<compared_component> finish(std::span<const compared_file> files, std::span<const changed_file> changed) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      for_holders(files[i].now.path, [&](compared_component& sum) {
        sum.files.push_back(i);
        sum.counts += files[i].counts;
      });
    }
    for (std::size_t i = 0; i < changed.size(); ++i) {
      for_holders(comparable_path(options_.root, changed[i].name),
                  [&](compared_component& sum) { sum.changed_files.push_back(i); });
    }
    std::vector<compared_component> sums;
    for (entry& each : entries_) {
      each.include.warn_unused(options_.on_warning, concat(" no file of the component ", each.sum.name).c_str());
      sums.push_back(std::move(each.sum));
    }
    return sums;
  }

 private:
  struct entry {
    pattern_list include;
    pattern_list exclude;
    compared_component sum;
  };

  template <class Visit>
  void for_holders(std::string_view path, const Visit& visit) {
    if (entries_.empty()) return;
    const std::string shown = shown_name(options_.root, path);
    const auto matches = [&](pattern_list& patterns) {
      const bool by_path = patterns.matches(path);
      return patterns.matches(shown) || by_path;
    };
    for (entry& each : entries_) {
      if ((each.include.empty() || matches(each.include)) && !matches(each.exclude)) visit(each.sum);
    }
  }

  const compare_options& options_;
  std::vector<entry> entries_;
};

}  // namespace covkit::detail
