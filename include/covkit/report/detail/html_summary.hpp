// The top of a page: the figures, the verdict of the gates, and what a reader should know before trusting either.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

inline std::string card(std::string_view title, std::string_view figure, std::string_view below) {
  return concat("<div class=card><span>", title, "</span><b>", figure, "</b>", below, "</div>\n");
}

inline std::string rate_card(std::string_view title, tally rate, tally before = {}) {
  if (rate.found == 0) return {};
  constexpr std::string_view grades[] = {"", "low", "medium", "high"};
  return card(title, rate_text(rate),
              concat("<progress class=", grades[static_cast<std::size_t>(grade_of(rate))], " value=", rate.hit,
                     " max=", rate.found, "></progress><small>", rate.hit, " of ", rate.found,
                     before.found == 0 ? "" : "<br>was " + rate_text(before), "</small>"));
}

/// The first kind with a loss is the figure, so the card never says 0 where something was lost.
inline std::string loss_card(const category_totals& counts) {
  std::string figure;
  for_each_kind([&](auto kind) {
    const std::uint64_t lost = kind.of(counts)[category::lost];
    if (figure.empty() && lost != 0) figure = concat(lost, ' ', lost == 1 ? kind.singular : kind.plural);
  });
  return card("Lost coverage", figure.empty() ? "none" : figure,
              concat("<small>", counted(counts.lines[category::gained], "line"), " gained it</small>"));
}

/// `counts` are those of one file, or data.counts() itself.
inline std::string cards(const comparison& data, const category_totals& counts) {
  const bool of_all = &counts == &data.counts();
  std::string out = "<section class=cards>\n" + rate_card("Changed lines", counts.lines.changed());
  if (data.has_base()) out += loss_card(counts);
  for_each_kind([&](auto kind) {
    const tally before = of_all ? kind.of(data.base_totals()) : kind.of(counts).base();
    out += rate_card(shown_kind{kind.id, kind.plural}.title(), kind.of(counts).now(), before);
  });
  return out + "</section>\n";
}

/// What a gate asks for.
inline std::string demand_of(const comparison& data, const gate& rule) {
  const std::string_view points = point_kinds[static_cast<std::size_t>(rule.points)].key;
  const std::string limit = rule.limit ? rule.limit->text() : "0";
  const std::string rate = concat("at least ", limit, "% of the ", data.has_patch() ? "changed " : "", points, " ran");
  std::string text;
  switch (rule.kind) {
    case gate_kind::rate: text = rate; break;
    case gate_kind::file_rate: text = rate + " in each file"; break;
    case gate_kind::drop: text = concat("the rate of ", points, " fell by at most ", limit, " points"); break;
    case gate_kind::no_loss: text = "nothing lost its coverage"; break;
    case gate_kind::all_measured: text = "no changed file is unmeasured"; break;
  }
  return rule.component.empty() ? text : concat("in ", rule.component, ", ", text);
}

inline std::string notice_with_list(std::string_view heading, const std::vector<std::string>& items,
                                    std::string_view tone) {
  if (items.empty()) return {};
  std::string out = concat("<b>", heading, "</b><ul>");
  for (const std::string& item : items) append_all(out, "<li>", html_name(item));
  return notice(out + "</ul>", tone);
}

inline std::string gate_notices(const site& report) {
  const std::vector<failed_gate>& failures = report.options.failures;
  std::vector<std::string> failed;
  std::vector<std::string> passed;
  failed.reserve(failures.size());
  for (const failed_gate& each : failures) failed.push_back(each.message);
  for (const gate& rule : report.options.gates) {
    const auto is_this = [&](const failed_gate& each) {
      return each.rule.kind == rule.kind && each.rule.points == rule.points && each.rule.component == rule.component;
    };
    if (std::none_of(failures.begin(), failures.end(), is_this)) passed.push_back(demand_of(report.data, rule));
  }
  return notice_with_list(counted(failed.size(), "gate") + " failed", failed, "failed") +
         notice_with_list(counted(passed.size(), "gate") + " passed", passed, "passed");
}

/// What the rate of a change leaves out, and the case that it says nothing at all.
inline std::vector<std::string> change_caveats(const comparison& data) {
  constexpr std::size_t most_named = 5;
  const std::span<const changed_file> files = data.changed_files();
  std::vector<std::string> caveats;
  std::size_t gaps = 0;
  for (const changed_file& file : files) {
    if (!lacks_data(file) || gaps++ >= most_named) continue;
    caveats.push_back(is_unmeasured(file) ? concat(file.name, " is unmeasured (", why_unmeasured(file), ')')
                                          : concat(file.name, " has changed functions without data, from line ",
                                                   file.without_data.front().first));
  }
  if (gaps > most_named)
    caveats.push_back(concat("data is also lacking for ", counted(gaps - most_named, "more file")));
  const auto is_accounted_for = [](const changed_file& file) {
    return file.status == change_status::measured || file.action == file_action::deleted;
  };
  if (data.has_patch() && std::none_of(files.begin(), files.end(), is_accounted_for)) {
    caveats.emplace_back(files.empty() ? "the patch changes no file"
                                       : "no file of the patch is in the coverage, so these figures say nothing of it");
  }
  return caveats;
}

/// For the pages about all files. `warnings` are those of the options, and any from writing the report.
inline std::string report_summary(const site& report, std::span<const warning> warnings) {
  std::vector<std::string> lines = change_caveats(report.data);
  for (const warning& note : warnings) lines.push_back(to_string(note));
  return concat(cards(report.data, report.data.counts()), gate_notices(report),
                notice_with_list(counted(lines.size(), "warning"), lines, "warning"));
}

}  // namespace covkit::detail::reports
