// The definitions for load/extras.hpp: exclusion markers, noise filters and the tests of the per-test index.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/exclude.hpp>
#include <covkit/algorithm/detail/noise_pass.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/test_inputs.hpp>
#include <covkit/load/extras.hpp>
#include <covkit/model/detail/merged_tests.hpp>
#include <covkit/model/detail/shared_tests.hpp>

namespace covkit {
namespace detail {

class extra_steps final : public load_extras {
 public:
  explicit extra_steps(load_context& context)
      : context_(context),
        options_(context.options()),
        source_(options_.source ? options_.source : disk_sources(context.tree().root())),
        shelf_(source_) {}

  result<std::vector<input_entry>> find_tests(std::vector<input_entry> files,
                                              std::vector<std::string> endings) override {
    return test_inputs(context_, std::move(endings)).expand(std::move(files));
  }

  void add_tests(const shared_roster& tests) override {
    const std::lock_guard lock(mutex_);
    tests_.add(tests);
  }
  void add_incomplete(std::string_view test) override { add_tests(make_roster({test}, {test})); }
  tested_points all_of(std::string_view test) const override { return all_of_one_test(test); }
  shared_roster all_tests() const override { return tests_.united(); }

  /// The sources are read and searched in parallel. They are only kept if a noise filter will ask for them.
  coverage apply_markers(const coverage& compiled) override {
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

  result<coverage> finish(const coverage& all) override {
    const coverage data = drop_noise(share_tests(all, all_tests()));
    return options_.refine ? options_.refine(data, source_) : result<coverage>(data);
  }

 private:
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

  load_context& context_;
  const load_options& options_;
  source_provider source_;
  source_shelf shelf_;
  /// For drop_noise() to warn of.
  std::set<std::string> missing_;
  std::mutex mutex_;
  roster_union tests_;
};

COVKIT_API std::unique_ptr<load_extras> start_extras(load_context& context) {
  return std::make_unique<extra_steps>(context);
}

}  // namespace detail

COVKIT_API input_format formats::extras() {
  static constexpr detail::format_steps steps{.extras = detail::start_extras};
  return {.steps = &steps};
}

}  // namespace covkit
