// The definitions for sonarqube.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/xml_text.hpp>
#include <covkit/report/sonarqube.hpp>

namespace covkit::detail::reports {

inline void put_sonar_lines(output_buffer& out, const file_view& file) {
  struct facts {
    std::optional<bool> ran;
    tally branches;
  };
  std::map<std::uint32_t, facts> lines;
  for (std::size_t i = 0; i < file.lines.size(); ++i) lines[file.lines.keys[i]].ran = file.lines.counts[i] != 0;
  for (std::size_t i = 0; i < file.branches.size(); ++i) {
    const branch& key = file.branches.keys[i];
    if (is_counted(key)) lines[key.line].branches += {1, file.branches.counts[i] != 0 ? 1U : 0U};
  }
  lines.erase(0);  // The schema wants a positive number.
  for (const auto& [line, known] : lines) {
    out << "    <lineToCover lineNumber=\"" << line << "\" covered=\""
        << (known.ran.value_or(known.branches.hit != 0) ? "true" : "false");
    if (known.branches.found != 0) {
      out << "\" branchesToCover=\"" << known.branches.found << "\" coveredBranches=\"" << known.branches.hit;
    }
    out << "\"/>\n";
  }
}

}  // namespace covkit::detail::reports

namespace covkit::sonarqube {

COVKIT_API result<void> write(const comparison& data, output_ref out) {
  detail::output_buffer buffer(out);
  buffer << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n";
  for (const compared_file& file : data.files()) {
    if (file.now.executed_only) continue;
    buffer << "  <file path=\"" << detail::xml_attribute(file.name) << "\">\n";
    detail::reports::put_sonar_lines(buffer, file.now);
    buffer << "  </file>\n";
  }
  buffer << "</coverage>\n";
  return buffer.flush();
}

}  // namespace covkit::sonarqube
