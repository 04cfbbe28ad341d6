// The page of one source file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/report/detail/html_rows.hpp>
#include <covkit/report/detail/html_summary.hpp>

namespace covkit::detail::reports {

enum class source_state : std::uint8_t { shown, missing, withheld };

/// What a reader must know of the file's text and counts.
inline std::string source_notices(const annotated_source& source, source_state state) {
  std::string out;
  if (state == source_state::withheld) {
    out += notice(
        "The text of this file is withheld, so only the counts are shown. It does not look like source code, and is "
        "hidden or outside the project.");
  } else if (state == source_state::missing) {
    out += notice(
        concat("The source was not found at ", html_name(source.file.now.path), ", so only the counts are shown."));
  } else if (!source.beyond.empty()) {
    out += notice("Some counts lie past the end of this source. It has probably changed since it was measured.",
                  "warning");
  }
  if (source.file.now.executed_only)
    out += notice("This profile knows only of the code that ran, so the file has no rate.");
  return out;
}

/// The top of the page, down to where its functions go.
inline std::string source_page_start(const site& report, const listed_file& file, std::string_view notices) {
  std::string out = page_start(report, page_kind::source, base_name(file.name()));
  out += cards(report.data, file.measured->counts);
  if (file.change != nullptr && is_unmeasured(*file.change))
    out += notice(concat("Unmeasured: ", html_name(file.change->reason), '.'), "warning");
  return out += notices;
}

/// Appends the toolbar and the rows.
inline void put_source_text(std::string& page, const site& report, const listed_file& file,
                            const annotated_source& source) {
  listing rows(page);
  row_writer(report, source, rows).put({1, ~std::uint32_t{0}});
  const auto choice = [&](stop_kind kind, std::string_view label) {
    return stop_choice{kind, label, rows.stops()[static_cast<std::size_t>(kind)]};
  };
  std::vector<stop_choice> choices{choice(stop_kind::miss, "Never ran"), choice(stop_kind::part, "Ran in part")};
  if (is_change(report.data)) choices.push_back(choice(stop_kind::change, "New or lost, uncovered"));

  const std::string_view name = base_name(file.name());
  const std::string_view folder = file.name().substr(0, file.name().size() - name.size());
  const std::string heading =
      concat("<span class=folder>", html_name(folder), "</span>", html_name(name), html_of(tags_of(file)));
  rows.finish(legend(report.data) + step_bar(heading, choices), name, true);
}

}  // namespace covkit::detail::reports
