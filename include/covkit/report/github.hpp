// Workflow commands that make GitHub Actions annotate lines of a pull request. Print them in a step.
//
// GitHub wants paths relative to the repository, so give the comparison its root. Only a failed write fails.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/report/detail/wording.hpp>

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

inline void annotate(output_buffer& out, const compared_file& file, const std::vector<line_range>& ranges,
                     std::string_view title, std::string_view remark) {
  for (const line_range range : ranges) {
    out << "::warning file=" << workflow_property(file.name) << ",line=" << range.first << ",endLine=" << range.last
        << ",title=" << title << "::No test ran " << (range.first == range.last ? "line " : "lines ")
        << range_text(range) << remark << ".\n";
  }
}

}  // namespace covkit::detail::reports

namespace covkit::github {

/// One warning per run of uncovered changed lines, then of lost lines. For a plain coverage, of missed lines.
inline result<void> write(const comparison& data, output_ref destination) {
  namespace reports = detail::reports;
  detail::output_buffer out(destination);
  for (const compared_file& file : data.files()) {
    const auto missed =
        reports::is_change(data) ? reports::ranges_of(file, category::new_uncovered) : missed_lines(file.now);
    reports::annotate(out, file, missed, "Not covered", "");
  }
  for (const compared_file& file : data.files()) {
    reports::annotate(out, file, reports::ranges_of(file, category::lost), "Lost coverage", ", which ran in the base");
  }
  return out.flush();
}

}  // namespace covkit::github
