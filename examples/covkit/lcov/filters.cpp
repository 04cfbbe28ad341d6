#include "filters.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <covkit/algorithm/lcov_filters.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/algorithm/noise.hpp>
#include <covkit/core/detail/text.hpp>

#include "../console.hpp"
#include "perl_patterns.hpp"
#include "request.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;

constexpr std::string_view known_filters =
    "blank, brace, branch, branch_region, directive, exception, function, initializer, line, mcdc, missing, orphan, "
    "range, region, trivial, ";

std::vector<std::string> filter_names(const filter_request& wanted) {
  std::vector<std::string> names;
  for (std::string_view rest : wanted.lists) {
    while (!rest.empty()) {
      std::string& name = names.emplace_back(covkit::detail::trim(covkit::detail::take_until(rest, ',')));
      for (char& c : name) c = covkit::detail::is_letter(c) ? static_cast<char>(c | 0x20) : c;
    }
  }
  return names;
}

/// Empty if there are no expressions.
covkit::result<matcher> any_expression(const std::vector<std::string>& expressions) {
  std::vector<matcher> all;
  for (const std::string& each : expressions) {
    COVKIT_ASSIGN(all.emplace_back(), compile_search(each));
  }
  if (all.empty()) return matcher();
  return matcher([all = std::move(all)](std::string_view text) {
    return std::any_of(all.begin(), all.end(), [&](const matcher& matches) { return matches(text); });
  });
}

/// The library takes plain words for markers, so each line that an expression matches is given one.
class marker_step {
 public:
  static covkit::result<marker_step> of(const request& call) {
    const capture_request& capture = call.capture;
    const bool in_capture = call.what == operation::capture && capture.markers;
    marker_step step;
    step.for_lines_ = in_capture ? has_own_markers(capture) : call.filters.has("region");
    step.for_branches_ = in_capture ? has_own_markers(capture) : call.filters.has("branch_region");
    if (step.for_lines_) COVKIT_TRY(step.add_rule(capture.line_marker, step.words_.line));
    if (step.for_branches_) {
      COVKIT_TRY(step.add_rule(capture.branch_marker, step.words_.branch_line));
      COVKIT_TRY(step.add_rule(capture.exception_branch_marker, step.words_.exception_branch_line));
    }
    for (const auto& [usual, expression] : capture.renamed_markers) {
      COVKIT_ASSIGN(matcher matches, compile_search(concat("\\b", expression, "\\b")));
      step.rules_.emplace_back(std::move(matches), concat(' ', usual));
      step.renamed_.push_back(usual);
    }
    return step;
  }

  covkit::coverage apply(const covkit::coverage& data, const covkit::source_provider& source) const {
    if (!for_lines_ && !for_branches_) return data;
    const auto marked_source = [&](std::string_view path) {
      std::optional<std::string> text = source(path);
      if (text) text = marked(*text);
      return text;
    };
    return covkit::apply_markers(data, marked_source, words_, say_warning);
  }

 private:
  covkit::result<void> add_rule(const std::string& expression, std::vector<std::string>& words) {
    if (expression.empty()) return {};
    COVKIT_ASSIGN(matcher matches, compile_search(expression));
    rules_.emplace_back(std::move(matches), words.emplace_back(concat("\1marker", rules_.size())));
    return {};
  }

  std::string marked(std::string_view source) const {
    std::string text;
    for (std::string_view rest = covkit::detail::without_bom(source); !rest.empty(); text += '\n') {
      std::string_view line = covkit::detail::take_until(rest, '\n');
      if (line.ends_with('\r')) line.remove_suffix(1);
      const std::size_t start = text.size();
      text += line;
      for (const std::string_view usual : renamed_) {
        for (std::size_t at = start; (at = text.find(usual, at)) != std::string::npos;) text[at] = ' ';
      }
      for (const auto& rule : rules_) text += rule.first(line) ? rule.second : "";
    }
    // The markers of the kind that was not asked for are spoilt.
    for (std::size_t at = 0; (at = text.find("LCOV_", at)) != std::string::npos; ++at) {
      const std::string_view marker = std::string_view(text).substr(at);
      const bool is_for_branches = marker.starts_with("LCOV_EXCL_BR_") || marker.starts_with("LCOV_EXCL_EXCEPTION_");
      if (!(is_for_branches ? for_branches_ : for_lines_)) text[at] = ' ';
    }
    return text;
  }

  covkit::marker_options words_{.lcov_only = true};
  std::vector<std::pair<matcher, std::string>> rules_;
  /// The usual words that are markers no longer.
  std::vector<std::string_view> renamed_;
  bool for_lines_ = false;
  bool for_branches_ = false;
};

void warn_of_unmarked_branches(const covkit::coverage& data) {
  for (const covkit::file_view& file : data.files()) {
    const bool is_c = file.path.ends_with(".c") || file.path.ends_with(".h");
    if (file.branches.empty() || is_c || file.dialect != covkit::tracefile_dialect::lcov1) continue;
    return say(concat("warning: ", file.path,
                      " is from a 1.x tracefile, which does not mark exception branches; filter in "
                      "the capture itself, or capture with ",
                      lcov2_switch));
  }
}

covkit::lcov_filter_options lcov_filters_for(const filter_request& wanted) {
  const bool blank = wanted.has("blank") || wanted.has("line");
  return {.blank = blank,
          .blank_that_ran = blank && wanted.blanks_that_ran,
          .closing_brace = wanted.has("brace") || wanted.has("line"),
          .directive = wanted.has("directive"),
          .initializer = wanted.has("initializer"),
          .range = wanted.has("range"),
          .orphan = wanted.has("orphan") || wanted.has("branch"),
          .single_condition = wanted.has("mcdc"),
          .trivial_below = wanted.has("trivial") ? wanted.trivial_lines : 0};
}

}  // namespace

bool filter_request::has(std::string_view name) const {
  const std::vector<std::string> names = filter_names(*this);
  return std::find(names.begin(), names.end(), name) != names.end();
}

covkit::result<void> check_filters(const filter_request& wanted) {
  for (const std::string& name : filter_names(wanted)) {
    if (covkit::detail::contains(concat(' ', known_filters), concat(' ', name, ','))) continue;
    return covkit::error{covkit::error_code::argument,
                         concat("--filter: expected one of ", known_filters, "found ", covkit::detail::excerpt(name))};
  }
  return {};
}

bool has_own_markers(const capture_request& capture) {
  return !capture.line_marker.empty() || !capture.branch_marker.empty() || !capture.exception_branch_marker.empty() ||
         !capture.renamed_markers.empty();
}

covkit::result<point_filter> compile_filters(const request& call) {
  const filter_request& wanted = call.filters;
  const bool captures = call.what == operation::capture;
  covkit::noise_options noise;
  noise.branch = call.branches && wanted.has("branch");
  // Only 2.x heeds no_exception_branch outside a capture.
  noise.exception = call.branches && call.as_lcov2 && !captures && !call.capture.exception_branches;
  const bool drops_calls = noise.branch || (call.branches && wanted.has("exception"));
  noise.names_as_recorded = true;
  COVKIT_ASSIGN(noise.exclude_lines, any_expression(wanted.omitted_lines));
  COVKIT_ASSIGN(noise.exclude_functions, any_expression(wanted.erased_functions));
  COVKIT_ASSIGN(const marker_step markers, marker_step::of(call));
  const covkit::lcov_filter_options others = lcov_filters_for(wanted);
  const bool says_idle = !call.ignores_unused;
  return point_filter([=](const covkit::coverage& data, const covkit::source_provider& source) {
    bool said_missing = false;
    const covkit::warning_handler on_warning = [&](const covkit::warning& note) {
      if (note.kind == covkit::warning_kind::missing_source && std::exchange(said_missing, true)) return;
      if (note.kind != covkit::warning_kind::idle_filter || says_idle) say_warning(note);
    };
    if (drops_calls && !captures) warn_of_unmarked_branches(data);
    covkit::coverage kept =
        covkit::apply_lcov_filters(markers.apply(data, source), {}, {.throwing_calls = drops_calls});
    kept = covkit::filter_noise(kept, source, noise, on_warning).data;
    return covkit::apply_lcov_filters(kept, source, others, on_warning);
  });
}

}  // namespace cli::lcov
