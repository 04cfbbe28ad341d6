// The definitions for diff.hpp.
#pragma once

#include <algorithm>
#include <string_view>

#include <covkit/algorithm/detail/changed_coverage.hpp>
#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/model/detail/point_filter.hpp>

namespace covkit {

COVKIT_API result<coverage> diff(const coverage& data, const patch& change, const diff_options& options) {
  detail::patch_scope scope(change, options.root);
  return detail::changed_coverage(data, scope, options.on_warning);
}

struct detail::diff_step::state {
  state(const patch& change, const std::string& root) : scope(change, root) {}

  patch_scope scope;
  changed_points points{scope};
};

COVKIT_API detail::diff_step::state& detail::diff_step::started() {
  if (!state_) state_ = std::make_shared<state>(*change_, options_.root);
  return *state_;
}

COVKIT_API std::optional<std::string> detail::diff_step::operator()(std::string_view path) {
  return std::optional<std::string>(started().points.visit(path));
}

COVKIT_API file_view detail::diff_step::narrow(const file_view& file) { return started().points.narrow(file); }

COVKIT_API result<void> detail::diff_step::finish() {
  return started().points.finish(std::exchange(options_.on_warning, {}));
}

COVKIT_API detail::adaptor<detail::diff_step> diff(patch change, diff_options options) {
  return {{std::move(change), std::move(options)}};
}

COVKIT_API std::vector<line_range> missed_lines(const file_view& file) {
  std::vector<line_range> ranges;
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    if (file.lines.counts[i] != 0) continue;
    const std::uint32_t line = file.lines.keys[i];
    if (!ranges.empty() && ranges.back().last + 1 == line) {
      ranges.back().last = line;
    } else {
      ranges.push_back({line, line});
    }
  }
  return ranges;
}

}  // namespace covkit
