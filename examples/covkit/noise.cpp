#include "noise.hpp"

#include <cstdint>
#include <string>
#include <utility>

#include <covkit/algorithm/noise.hpp>
#include <covkit/core/detail/text.hpp>

#include "console.hpp"
#include "lcov/perl_patterns.hpp"

namespace cli {
namespace {

using covkit::detail::concat;
using covkit::detail::counted;

covkit::result<void> add_filters(covkit::noise_options& noise, std::string_view list) {
  do {
    const std::string_view name = covkit::detail::trim(covkit::detail::take_until(list, ','));
    if (name != "branch" && name != "brace" && name != "exception" && name != "noise") {
      return covkit::error{covkit::error_code::argument,
                           "expected branch, brace, exception or noise, found " + covkit::detail::excerpt(name)};
    }
    noise.branch |= name == "branch" || name == "noise";
    noise.brace |= name == "brace" || name == "noise";
    noise.exception |= name == "exception" || name == "noise";
  } while (!list.empty());
  return {};
}

setter add_expression(lcov::matcher& any) {
  return [&any](const std::string& expression) -> covkit::result<void> {
    // An unset shell variable would otherwise exclude everything.
    if (expression.empty())
      return covkit::error{covkit::error_code::argument, "expected a regular expression, found none"};
    COVKIT_ASSIGN(lcov::matcher more, lcov::compile_search(expression));
    any = [earlier = std::move(any), more = std::move(more)](std::string_view text) {
      return (earlier && earlier(text)) || more(text);
    };
    return {};
  };
}

std::string_view spelling_of(covkit::noise_filter filter) {
  switch (filter) {
    case covkit::noise_filter::exclude_functions: return "--exclude-functions";
    case covkit::noise_filter::exclude_lines: return "--exclude-lines";
    case covkit::noise_filter::exclude_branches: return "--exclude-branches";
    case covkit::noise_filter::exception: return "the exception filter";
    case covkit::noise_filter::branch: return "the branch filter";
    case covkit::noise_filter::brace: return "the brace filter";
  }
  return {};
}

std::string amounts_of(const covkit::dropped_points& dropped) {
  std::string text;
  const auto add = [&](std::uint64_t count, std::string_view one, std::string_view many) {
    if (count != 0) text += concat(text.empty() ? "" : ", ", count, ' ', count == 1 ? one : many);
  };
  add(dropped.lines, "line", "lines");
  add(dropped.functions, "function", "functions");
  add(dropped.branches, "branch", "branches");
  add(dropped.conditions, "condition", "conditions");
  add(dropped.regions, "region", "regions");
  return text.empty() ? "0 points" : text;
}

/// Empty if all files lie below the root.
std::string remark_on_external_files(const covkit::comparison& shown) {
  std::size_t outside = 0;
  for (const covkit::compared_file& file : shown.files()) {
    if (!covkit::is_below_root(shown.root(), file.name)) ++outside;
  }
  if (outside == 0) return {};
  if (outside == shown.files().size())
    return "No file is below the root, so --no-external would keep none; --root sets it.\n";
  return concat(outside, " of ", shown.files().size(), " files ", outside == 1 ? "is" : "are",
                " outside the root; --no-external leaves ", outside == 1 ? "it" : "them", " out.\n");
}

}  // namespace

std::vector<option> noise_options(covkit::load_options& load) {
  load.on_filtered = [](const covkit::filtered_coverage& outcome) {
    if (outcome.external_files != 0) say("note: --no-external dropped " + counted(outcome.external_files, "file"));
    for (const covkit::dropped_points& each : outcome.dropped) {
      say(concat("note: ", spelling_of(each.by), " dropped ", amounts_of(each)));
    }
  };
  return {
      {"--no-external", "", "keep only the files below the root, and none of CMake's compiler probes",
       set_flag(load.external, false)},
      {"--filter", "LIST", "drop compiler noise: branch, brace, exception, or noise for all three",
       [&load](const std::string& list) { return add_filters(load.noise, list); }},
      {"--exclude-lines", "REGEX", "drop the source lines that match", add_expression(load.noise.exclude_lines)},
      {"--exclude-branches", "REGEX", "drop the branches of the source lines that match",
       add_expression(load.noise.exclude_branches)},
      {"--exclude-functions", "REGEX", "drop the functions whose demangled names match",
       add_expression(load.noise.exclude_functions)},
  };
}

void point_out_external_files(covkit::save_options& saving) {
  for (covkit::output_format& format : saving.formats) {
    if (format.name != "text") continue;
    format.write = [table = format.write](const covkit::output_source& from,
                                          covkit::output_ref out) -> covkit::result<void> {
      COVKIT_TRY(table(from, out));
      return out.write(remark_on_external_files(from.compared()));
    };
  }
}

}  // namespace cli
