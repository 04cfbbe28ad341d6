// covkit lcov: carries out the operation that the command line names.
#include <cstdio>

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/sets.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>

#include "../commands.hpp"
#include "../console.hpp"
#include "reading.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using covkit::detail::printable;

covkit::error wrong_operands(const std::string& message) { return {covkit::error_code::argument, message}; }

class invocation {
 public:
  explicit invocation(const request& call) : call_(call) {}

  covkit::result<int> run() const {
    switch (call_.what) {
      case operation::none:
      case operation::help: return done;
      case operation::version: return print_version();
      case operation::zero_counters: return zero_counters();
      case operation::capture: return capture();
      case operation::list: return list();
      case operation::summary: return summary();
      case operation::add:
      case operation::extract:
      case operation::remove: return write_and_sum_up(call_.what == operation::add ? added() : read(last_file()));
      default: return write_and_sum_up(combined());
    }
  }

 private:
  /// Progress and totals go to standard output, unless the tracefile does.
  covkit::result<void> inform(const std::string& text) const {
    if (call_.quiet) return {};
    const bool writes =
        call_.what != operation::zero_counters && call_.what != operation::list && call_.what != operation::summary;
    if (!writes || call_.output != "-") return print(text);
    std::fwrite(text.data(), 1, text.size(), stderr);
    return {};
  }

  /// Scripts cut the version out of this line to choose their options, so covkit's own goes elsewhere.
  static covkit::result<int> print_version() {
    COVKIT_TRY(print("lcov: LCOV version 1.16\n"));
    say(concat("this is covkit ", covkit::version, ", which takes that command line"));
    return done;
  }

  covkit::result<void> check_no_operands() const {
    if (call_.operands.empty()) return {};
    return wrong_operands("this operation takes no further argument, found " +
                          covkit::detail::excerpt(call_.operands[0]));
  }

  covkit::result<void> check_folders() const {
    if (!call_.capture.folders.empty()) return check_no_operands();
    return wrong_operands("--directory is missing; without it lcov reads the running kernel, which covkit does not");
  }

  covkit::result<int> zero_counters() const {
    COVKIT_TRY(check_folders());
    for (const std::string& folder : call_.capture.folders) {
      COVKIT_TRY(inform(concat("Deleting the .gcda files in ", printable(folder), '\n')));
      covkit::search_options search = searching_for(call_);
      search.keep_going = call_.keep_going;  // Counters that stay would be added to the next run's.
      COVKIT_TRY(covkit::gcov::reset_counters(folder, search));
    }
    return done;
  }

  covkit::result<int> capture() const {
    COVKIT_TRY(check_folders());
    for (const std::string& folder : call_.capture.folders) {
      COVKIT_TRY(inform(concat("Capturing coverage data from ", printable(folder), '\n')));
    }
    COVKIT_ASSIGN(const covkit::coverage data, read_capture(call_));
    COVKIT_TRY(write(data));
    return call_.least_branch_rate || call_.least_line_rate ? gate(covkit::summarize(data)) : done;
  }

  covkit::result<covkit::coverage> read(const std::vector<std::string>& names) const {
    COVKIT_ASSIGN(const std::vector<std::string> files, find_tracefiles(names));
    std::string progress;
    for (const std::string& file : files) progress += concat("Reading tracefile ", printable(file), '\n');
    COVKIT_TRY(inform(progress));
    return read_tracefiles(call_, files);
  }

  /// `lcov -r a.info X -r a.info Y` is common. lcov reads the last file, and takes all the patterns.
  std::vector<std::string> last_file() const {
    for (const std::string& file : call_.files) {
      if (file != call_.files.back())
        say(concat("warning: ", file, " is not read: this operation takes one tracefile"));
    }
    return {call_.files.back()};
  }

  covkit::result<covkit::coverage> added() const {
    std::vector<std::string> names = call_.files;
    names.insert(names.end(), call_.operands.begin(), call_.operands.end());
    COVKIT_TRY(inform("Combining tracefiles.\n"));
    return read(names);
  }

  covkit::result<covkit::coverage> combined() const {
    if (call_.operands.empty()) return wrong_operands("the left side is missing, as in: a.info --subtract b.info");
    COVKIT_ASSIGN(const covkit::coverage left, read(call_.operands));
    COVKIT_ASSIGN(const covkit::coverage right, read(call_.files));
    if (call_.what == operation::intersect) return covkit::intersect(left, right, say_warning);
    if (call_.what == operation::subtract) return covkit::subtract(left, right, say_warning);
    return covkit::subtract_covered(left, right);
  }

  covkit::result<int> list() const {
    COVKIT_TRY(check_no_operands());
    COVKIT_ASSIGN(const covkit::coverage data, read(last_file()));
    COVKIT_ASSIGN(const std::string table, list_text(covkit::forget_test_names(data), call_.list));
    COVKIT_TRY(print(table));
    return gate(covkit::summarize(data));
  }

  covkit::result<int> summary() const {
    for (const std::string& file : call_.operands) {
      say(concat("warning: ", file, " is not read, as in lcov 1.16; give each file a --summary of its own"));
    }
    COVKIT_ASSIGN(const covkit::coverage data, read(call_.files));
    return sum_up(data);
  }

  covkit::result<void> write(const covkit::coverage& data) const {
    if (call_.output != "-") COVKIT_TRY(inform(concat("Writing data to ", printable(call_.output), '\n')));
    const auto tracefile = [&](covkit::output_ref out) -> covkit::result<void> {
      for (const std::string& comment : call_.comments) {
        COVKIT_TRY(out.write(concat('#', printable(comment), '\n')));
      }
      return covkit::lcov::write(data, out, {.on_warning = say_warning});
    };
    return covkit::write_file(call_.output, covkit::terminal_safe(call_.output, tracefile));
  }

  covkit::result<int> write_and_sum_up(const covkit::result<covkit::coverage>& data) const {
    COVKIT_TRY(data);
    COVKIT_TRY(write(*data));
    return sum_up(*data);
  }

  covkit::result<int> sum_up(const covkit::coverage& data) const {
    const covkit::totals sum = covkit::summarize(data);
    COVKIT_TRY(inform(summary_text(sum, call_.conditions)));
    return gate(sum);
  }

  /// No points at all count as a rate of 0, so that a broken job does not pass.
  static bool misses(const std::optional<covkit::threshold>& least, covkit::tally points) {
    return least && !least->is_met_by(points.found == 0 ? covkit::tally{1, 0} : points);
  }

  int gate(const covkit::totals& sum) const {
    int status = done;
    const auto fail = [&](covkit::tally points, std::string_view what) {
      say(concat(points.hit, " of ", points.found, ' ', what, " ran, which is below --fail-under-", what));
      status = below_threshold;
    };
    if (misses(call_.least_line_rate, sum.lines) && call_.what == operation::summary) {
      fail(sum.lines, "lines");
    } else if (misses(call_.least_line_rate, sum.lines)) {
      say("warning: the line rate is below --fail-under-lines, which as in lcov 1.16 fails only --summary");
    }
    if (misses(call_.least_branch_rate, sum.branches)) fail(sum.branches, "branches");
    return status;
  }

  const request& call_;
};

}  // namespace
}  // namespace cli::lcov

covkit::result<int> cli::run_lcov(arguments given) {
  COVKIT_ASSIGN(lcov::request call, lcov::read_request(given));
  if (call.output.empty()) call.output = "-";
  return lcov::invocation(call).run();
}
