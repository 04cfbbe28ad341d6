// The definitions for github.hpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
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

COVKIT_API result<void> write(const comparison& data, output_ref out) {
  namespace reports = detail::reports;
  detail::output_buffer buffer(out);
  for (const compared_file& file : data.files()) {
    const auto missed =
        reports::is_change(data) ? reports::ranges_of(file, category::new_uncovered) : missed_lines(file.now);
    reports::annotate(buffer, file, missed, "Not covered", "");
  }
  for (const compared_file& file : data.files()) {
    reports::annotate(buffer, file, reports::ranges_of(file, category::lost), "Lost coverage",
                      ", which ran in the base");
  }
  return buffer.flush();
}

}  // namespace covkit::github
