// What a coverage knows of each file of a change. compare() fills these in; they own their text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/diff.hpp>

namespace covkit {

enum class change_status : std::uint8_t {
  measured,
  excluded,    ///< By a pattern or a noise filter, or all its changed code by markers.
  not_source,  ///< Of no language that the coverage has.
  no_code,     ///< It has no data and needs none: the change only deletes, or adds comments or declarations.
  unmeasured,  ///< The change adds code to it, and there is no data that describes that code.
};

/// What a change does to a file. A renamed one may be edited too, and a copy counts as added.
enum class file_action : std::uint8_t { edited, added, deleted, renamed };

struct changed_file {
  /// As in the patch.
  std::string name = {};
  change_status status = change_status::measured;
  /// The changed code without data. In a measured file, that of functions which were never compiled, such as a
  /// template that nothing uses.
  std::vector<line_range> without_data = {};
  /// Set if an unmeasured file seems to have data that cannot be used, which keeps any gate from judging:
  /// warning_kind::unpaired_file, binary_change or stale_coverage.
  std::string_view doubt = {};
  /// A sentence on why it is unmeasured.
  std::string reason = {};
  file_action action = file_action::edited;
  /// Empty unless it is renamed.
  std::string old_name = {};
};

}  // namespace covkit
