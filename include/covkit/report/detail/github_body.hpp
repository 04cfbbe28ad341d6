// The definitions for github.hpp.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/report/detail/wording.hpp>
#include <covkit/report/github.hpp>

namespace covkit::detail::reports {

/// The runner decodes exactly these five.
inline std::string workflow_property(std::string_view text) {
  std::string out;
  for (const char c : text) {
    switch (c) {
      case '%': out += "%25"; break;
      case '\r': out += "%0D"; break;
      case '\n': out += "%0A"; break;
      case ':': out += "%3A"; break;
      case ',': out += "%2C"; break;
      default: out += c;
    }
  }
  return visible(out);
}

struct annotation {
  /// The kind of gate that this can fail.
  gate_kind concerns = gate_kind::rate;
  std::string_view file = {};
  line_range lines = {};
  std::string_view title = {};
  /// Covkit's own words, which need no escaping.
  std::string message = {};
};

inline std::string lines_text(line_range range) {
  return concat(range.first == range.last ? "line " : "lines ", range_text(range));
}

/// A lost line speaks for all that is on it. Otherwise a line gets one annotation, for its first kind with a loss.
inline void add_losses(const compared_file& file, std::vector<annotation>& all) {
  constexpr std::string_view title = "Lost coverage";
  for (const line_range range : ranges_of(file, category::lost)) {
    all.push_back({gate_kind::no_loss, file.name, range, title,
                   concat("No test ran ", lines_text(range), ", which ran in the base.")});
  }
  std::map<std::uint32_t, std::string_view> first_kinds;
  for_each_kind([&](auto kind) {
    for (std::size_t i = 0; i < kind.of(file).size(); ++i) {
      if (kind.of(file)[i] == category::lost) first_kinds.emplace(line_of(kind.of(file.now).keys[i]), kind.singular);
    }
  });
  for (const auto& [number, what] : first_kinds) {
    if (what == line_points::singular) continue;
    const std::uint32_t line = std::max(number, 1U);
    all.push_back({gate_kind::no_loss,
                   file.name,
                   {line, line},
                   title,
                   concat("A ", what, " on line ", line, " was covered in the base, and is not any more.")});
  }
}

/// The rarer come first, so that many uncovered lines do not crowd them out.
inline std::vector<annotation> annotations_of(const comparison& data) {
  std::vector<annotation> all;
  for (const compared_file& file : data.files()) add_losses(file, all);
  for (const changed_file& file : data.changed_files()) {
    if (!is_unmeasured(file)) continue;
    all.push_back({gate_kind::all_measured, file.name,
                   file.without_data.empty() ? line_range{1, 1} : file.without_data.front(), "Unmeasured",
                   concat("The changed code of this file is unmeasured: ", why_unmeasured(file), '.')});
  }
  for (const compared_file& file : data.files()) {
    for (const line_range range : is_change(data) ? ranges_of(file, category::new_uncovered) : missed_lines(file.now)) {
      all.push_back({gate_kind::rate, file.name, range, "Not covered", concat("No test ran ", lines_text(range), '.')});
    }
  }
  return all;
}

inline void put_annotation(output_buffer& out, std::string_view level, const annotation& note) {
  out << "::" << level << " file=" << workflow_property(note.file) << ",line=" << note.lines.first
      << ",endLine=" << note.lines.last << ",title=" << note.title << "::" << note.message << '\n';
}

inline void put_rest(output_buffer& out, std::span<const annotation> rest) {
  constexpr std::size_t longest_message = 3500;  // GitHub cuts a message at 4,096 characters.
  std::string places;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    const bool new_title = i == 0 || rest[i].title != rest[i - 1].title;
    if (new_title) places += concat("%0A", rest[i].title, ':');
    if (places.size() > longest_message) {
      places += " ...";
      break;
    }
    std::string name = visible(rest[i].file);
    for (std::size_t at = 0; (at = name.find('%', at)) != std::string::npos;) name.insert(++at, "25");
    places += concat(' ', name, ':', range_text(rest[i].lines));
  }
  out << "::notice title=Coverage::" << rest.size() << " more did not fit GitHub's limit on annotations." << places
      << '\n';
}

}  // namespace covkit::detail::reports

namespace covkit::github {

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options) {
  namespace reports = detail::reports;
  constexpr std::size_t kept_per_level = 10;
  const auto fails = [&](const reports::annotation& note) {
    return std::any_of(options.failures.begin(), options.failures.end(), [&](const failed_gate& failure) {
      const gate_kind kind = failure.rule.kind;
      const bool on_rate = kind == gate_kind::file_rate || kind == gate_kind::drop;
      return (on_rate ? gate_kind::rate : kind) == note.concerns;
    });
  };
  std::vector<reports::annotation> all = reports::annotations_of(data);
  detail::sort_stably(all.begin(), all.end(), [&](const auto& a, const auto& b) { return fails(a) && !fails(b); });
  const std::size_t errors =
      std::min(static_cast<std::size_t>(std::count_if(all.begin(), all.end(), fails)), kept_per_level);
  const std::size_t shown = std::min(all.size(), errors + kept_per_level);

  detail::output_buffer buffer(out);
  for (std::size_t i = 0; i < shown; ++i) reports::put_annotation(buffer, i < errors ? "error" : "warning", all[i]);
  if (shown != all.size()) reports::put_rest(buffer, std::span(all).subspan(shown));
  return buffer.flush();
}

COVKIT_API result<void> write(const comparison& data, output_ref out) { return write(data, out, {}); }

}  // namespace covkit::github
