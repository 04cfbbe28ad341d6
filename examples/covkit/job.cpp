#include "job.hpp"

#include "commands.hpp"
#include "console.hpp"
#include "inputs.hpp"

namespace cli {
namespace {

covkit::error unexpected(std::string_view expected, std::string_view found) {
  return {covkit::error_code::argument,
          covkit::detail::concat("expected ", expected, ", found ", covkit::detail::excerpt(found))};
}

std::vector<option> selecting_options(covkit::load_options& load) {
  return {
      {"--include", "PATTERN", "keep only matching source files; * also crosses /", append_to(load.include)},
      {"--exclude", "PATTERN", "drop matching source files", append_to(load.exclude)},
      {"--map", "FROM=TO", "move source paths from one folder to another, before the patterns",
       [&load](const std::string& rule) -> covkit::result<void> {
         const std::size_t equals = rule.find('=');
         if (equals == std::string::npos) return unexpected("FROM=TO", rule);
         load.map.push_back({rule.substr(0, equals), rule.substr(equals + 1)});
         return {};
       }},
      {"--base-folder", "DIR", "where relative source names in gcov notes start", set_text(load.base_folder)},
      {"--no-markers", "", "ignore LCOV_EXCL_* and GCOVR_EXCL_* in the sources", set_flag(load.markers, false)},
      {"--no-exception-branches", "", "drop the branches that only an exception takes",
       set_flag(load.exception_branches, false)},
      {"--side", "host|device", "HIP: keep one side of the program",
       [&load](const std::string& side) -> covkit::result<void> {
         if (side != "host" && side != "device") return unexpected("host or device", side);
         load.side = side == "host" ? covkit::side::host : covkit::side::device;
         return {};
       }},
      {"--arch", "NAME", "HIP: keep this GPU architecture", append_to(load.architectures)},
      {"--drop-uncollected", "", "HIP: leave out device functions that were not collected",
       set_flag(load.drop_uncollected)},
      {"--count-drains-once", "", "HIP: count a record that was drained twice once", set_flag(load.count_drains_once)},
  };
}

std::vector<option> running_options(job& into) {
  return {
      {"--fail-under", "PERCENT", "exit with 1 if the line rate is below this",
       [&into](const std::string& percent) -> covkit::result<void> {
         COVKIT_ASSIGN(into.least_rate, covkit::threshold::parse(percent));
         into.least_rate_text = percent.substr(0, percent.find('%'));
         return {};
       }},
      {"--keep-going", "", "skip and list bad inputs", set_flag(into.load.keep_going)},
      {"--no-mmap", "", "read inputs instead of mapping them, for files that may change",
       [&into](const std::string&) -> covkit::result<void> {
         into.load.mode = covkit::read_mode::copy;
         return {};
       }},
      limit_option(into.load.limits),
      {"-j, --jobs", "N", "threads; by default one per processor", set_number(into.load.threads)},
  };
}

}  // namespace

std::vector<option> with_shared_options(job& into, std::vector<option> own) {
  into.load.on_warning = say_warning;
  into.load.on_progress = progress_bar();
  for (const auto& group : {output_options(into.output), layout_options(into.output), selecting_options(into.load),
                            running_options(into)}) {
    own.insert(own.end(), group.begin(), group.end());
  }
  return own;
}

covkit::result<int> apply_threshold(const job& settings, const covkit::coverage& data, std::string_view what) {
  if (!settings.least_rate) return done;
  const covkit::tally lines = covkit::summarize(data).lines;
  if (lines.found == 0) {
    const bool profiled = !data.empty() && data.files().front().executed_only;
    return covkit::error{covkit::error_code::no_data,
                         profiled ? "a Callgrind profile does not know the lines that never ran, so it has no rate "
                                    "for --fail-under; merge it with a zero baseline"
                                  : "no measured line is left, so there is no rate for --fail-under"};
  }
  if (settings.least_rate->is_met_by(lines)) return done;
  // Cut and not rounded, so that the figure shown is below the threshold too.
  const std::string digits = covkit::detail::percent_digits(lines, 2);
  say(covkit::detail::concat(lines.hit, " of ", lines.found, ' ', what, " ran: ", std::stoi(digits.substr(0, 3)), '.',
                             digits.substr(3), "% is below the required ", settings.least_rate_text, '%'));
  return below_threshold;
}

covkit::result<int> run_job(const job& settings, const std::vector<std::string>& inputs, default_output usual) {
  COVKIT_TRY(check_outputs(settings.output));
  COVKIT_ASSIGN(const covkit::coverage data, load_inputs(inputs, settings.load));
  if (data.empty() && (usual == default_output::table || settings.least_rate)) {
    return covkit::error{covkit::error_code::no_data, "no source file is left after the filters"};
  }
  COVKIT_TRY(write_outputs(settings.output, {data}, usual, settings.load.threads));
  return apply_threshold(settings, data, "lines");
}

}  // namespace cli
