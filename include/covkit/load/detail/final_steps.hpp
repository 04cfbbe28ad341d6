// From the sums of load() to its result: exclusion markers are applied, the spellings of one file become one row, and
// the noise filters run.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/exclude.hpp>
#include <covkit/algorithm/detail/noise_pass.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

/// The new path of each spelling whose file has another. It depends on the file alone, so that partial results merge
/// to the same bytes in any grouping.
inline std::unordered_map<std::string_view, std::string_view> common_spellings(source_tree& tree,
                                                                               const std::vector<coverage>& parts) {
  std::unordered_map<std::string_view, std::string_view> renamed;
  if (tree.root().empty()) return renamed;
  std::unordered_map<std::string_view, std::string_view> first_spelling;
  for (const coverage& part : parts) {
    for (const file_view& file : part.files()) {
      const std::string_view identity = tree.find(std::string(file.path)).identity;
      const std::string_view first = first_spelling.try_emplace(identity, file.path).first->second;
      if (first != file.path) renamed[first] = renamed[file.path] = identity;
    }
  }
  return renamed;
}

class final_steps {
 public:
  explicit final_steps(load_context& context)
      : context_(context),
        options_(context.options()),
        source_(options_.source ? options_.source : disk_sources(context.tree().root())),
        shelf_(source_) {}

  /// All that has been read since the last call, added to `earlier`.
  result<coverage> take_sums(const coverage& earlier) {
    coverage compiled = context_.sum(origin::compiler).take(context_.workers());
    if (options_.markers && !compiled.empty()) compiled = apply_markers(compiled);
    shared_sum& sum = context_.sum(origin::report);
    std::vector<coverage> parts{earlier, sum.take(context_.workers()), compiled};
    std::erase_if(parts, [](const coverage& part) { return part.empty(); });
    const auto renamed = common_spellings(context_.tree(), parts);
    if (parts.size() == 1 && renamed.empty()) return parts.front();
    for (const coverage& part : parts) {
      for (file_view file : part.files()) {
        if (const auto common = renamed.find(file.path); common != renamed.end()) file.path = common->second;
        COVKIT_TRY(sum.put(file));
      }
    }
    return sum.take(context_.workers());
  }

  /// Call it once, last.
  coverage drop_noise(const coverage& all) {
    noise_options wanted = options_.noise;
    wanted.exception |= !options_.exception_branches;
    if (filters_in(wanted).empty() && options_.external) return all;
    const auto is_stopped = [this] { return options_.stop.stop_requested(); };
    filtered_coverage filtered = run_noise_filters(
        all, shelf_, wanted,
        {context_.on_warning(), context_.workers(), is_stopped, options_.keep != nullptr, std::move(missing_)});
    filtered.external_files = context_.rules().external_files();
    if (options_.on_filtered && !is_stopped()) options_.on_filtered(filtered);
    return filtered.data;
  }

  result<coverage> refine(const coverage& data) const {
    return options_.refine ? options_.refine(data, source_) : result<coverage>(data);
  }

 private:
  /// The sources are read and searched in parallel. They are only kept if a noise filter will ask for them.
  coverage apply_markers(const coverage& compiled) {
    const bool shares = reads_sources(options_.noise);
    std::vector<std::optional<exclusions>> found(compiled.files().size());
    parallel_for(found.size(), context_.workers(), [&](std::size_t index, std::size_t) {
      const std::string_view path = compiled.files()[index].path;
      if ((index != 0 && compiled.files()[index - 1].path == path) || options_.stop.stop_requested()) return;
      const std::optional<std::string> own = shares ? std::nullopt : source_(path);
      if (const auto& text = shares ? shelf_.text(path) : own)
        found[index] = find_exclusions(*text, options_.marker_names);
    });
    const auto markers_of = [&](std::size_t index) {
      if (found[index] || !shares) return std::move(found[index]);
      missing_.emplace(compiled.files()[index].path);
      return std::optional(find_exclusions({}, {}));
    };
    return exclude(compiled, markers_of, context_.on_warning());
  }

  load_context& context_;
  const load_options& options_;
  source_provider source_;
  source_shelf shelf_;
  /// For drop_noise() to warn of.
  std::set<std::string> missing_;
};

}  // namespace covkit::detail
