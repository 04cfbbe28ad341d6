// covkit lcov and covkit geninfo: carry out the operation that the command line names.
#include <cstdio>
#include <set>

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/sets.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/io/spread_threads.hpp>
#include <covkit/save/gzip.hpp>

#include "../commands.hpp"
#include "../console.hpp"
#include "input_lists.hpp"
#include "reading.hpp"
#include "thresholds.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using covkit::detail::printable;

covkit::error wrong_operands(const std::string& message) { return {covkit::error_code::argument, message}; }

class invocation {
 public:
  explicit invocation(const request& call) : call_(call), output_(call.output.empty() ? "-" : call.output) {}

  covkit::result<int> run() const {
    if (call_.adds != addition::sum && call_.what != operation::add) {
      return bad_call("lcov", "--prune-tests and --map-functions need --add-tracefile");
    }
    switch (call_.what) {
      case operation::none: return bad_call("lcov", "no operation given, such as --capture or --add-tracefile");
      case operation::help:
      case operation::version: return done;
      case operation::zero_counters: return zero_counters();
      case operation::capture: return capture();
      case operation::list: return list();
      case operation::summary: return summary();
      case operation::add: return add();
      case operation::extract:
      case operation::remove: return write_and_sum_up(selected());
      default: return write_and_sum_up(combined());
    }
  }

  /// Without an output, geninfo writes a tracefile beside each object.
  covkit::result<int> capture_each_object() const {
    COVKIT_ASSIGN(const std::vector<std::string> objects, find_objects(call_));
    const std::set<std::string> listed(objects.begin(), objects.end());
    covkit::merger all;
    for (const std::string& object : listed) {
      // With --all both files of an object are listed, and either brings the other.
      if (object.ends_with(".gcno") && listed.contains(object.substr(0, object.size() - 2) + "da")) continue;
      COVKIT_ASSIGN(const covkit::coverage data, read_capture(call_, {object}));
      COVKIT_TRY(write(data, object + ".info"));
      COVKIT_TRY(all.add(data));
    }
    return check_thresholds(call_, covkit::summarize(all.take()));
  }

 private:
  /// Progress and totals go to standard output, unless the tracefile does.
  covkit::result<void> inform(const std::string& text) const {
    if (call_.quiet) return {};
    const bool writes =
        call_.what != operation::zero_counters && call_.what != operation::list && call_.what != operation::summary;
    if (!writes || output_ != "-") return print(text);
    std::fwrite(text.data(), 1, text.size(), stderr);
    return {};
  }

  covkit::result<void> check_folders() const {
    if (!call_.capture.folders.empty()) return {};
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
    COVKIT_ASSIGN(const std::vector<std::string> objects, find_objects(call_));
    COVKIT_ASSIGN(const covkit::coverage data, read_capture(call_, objects));
    COVKIT_TRY(write(data, output_));
    if (call_.as_lcov2) return sum_up(data);
    return call_.least_branch_rate || call_.least_line_rate ? check_thresholds(call_, covkit::summarize(data)) : done;
  }

  covkit::result<covkit::coverage> read(const std::vector<std::string>& names) const {
    if (names.empty()) return wrong_operands("this operation needs a value, FILE");
    COVKIT_ASSIGN(const std::vector<std::string> files, find_tracefiles(call_, names));
    std::string progress;
    for (const std::string& file : files) progress += concat("Reading tracefile ", printable(file), '\n');
    COVKIT_TRY(inform(progress));
    return read_tracefiles(call_, files);
  }

  std::vector<std::string> all_files() const {
    std::vector<std::string> names = call_.files;
    names.insert(names.end(), call_.operands.begin(), call_.operands.end());
    return names;
  }

  /// `lcov -r a.info X -r a.info Y` is common. lcov reads the last file, and takes all the patterns.
  covkit::result<covkit::coverage> selected() const {
    for (const std::string& file : call_.files) {
      if (file != call_.files.back())
        say(concat("warning: ", file, " is not read: this operation takes one tracefile"));
    }
    return read(call_.files.empty() ? call_.files : std::vector<std::string>{call_.files.back()});
  }

  covkit::result<int> add() const {
    COVKIT_TRY(inform("Combining tracefiles.\n"));
    if (call_.adds == addition::sum || all_files().empty()) return write_and_sum_up(read(all_files()));
    COVKIT_ASSIGN(const std::vector<std::string> files, find_tracefiles(call_, all_files()));
    std::string text;
    if (call_.adds == addition::inputs_by_function) {
      COVKIT_ASSIGN(text, inputs_by_function(call_, files));
    } else {
      COVKIT_ASSIGN(const std::vector<std::string> useful, useful_inputs(call_, files));
      COVKIT_TRY(inform(concat("Pruned result: retained ", useful.size(), " of ", files.size(), " files\n")));
      for (const std::string& file : useful) text += printable(file) + '\n';
    }
    COVKIT_TRY(write_to(output_, [&text](covkit::output_ref out) { return out.write(text); }));
    return done;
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
    COVKIT_ASSIGN(const covkit::coverage data, read(all_files()));
    list_layout layout = call_.list;
    layout.merges_instances = call_.filters.has("function");
    COVKIT_ASSIGN(const std::string table, list_text(covkit::forget_test_names(data), layout));
    COVKIT_TRY(print(table));
    return check_thresholds(call_, covkit::summarize(data));
  }

  covkit::result<int> summary() const {
    COVKIT_ASSIGN(const covkit::coverage data, read(all_files()));
    return sum_up(data);
  }

  static covkit::result<void> write_to(const std::string& path, const covkit::content_writer& content) {
    return covkit::write_file(path,
                              path.ends_with(".gz") ? covkit::gzipped(content) : covkit::terminal_safe(path, content));
  }

  covkit::result<void> write(const covkit::coverage& data, const std::string& path) const {
    if (path != "-") COVKIT_TRY(inform(concat("Writing data to ", printable(path), '\n')));
    covkit::lcov::write_options options{
        .on_warning = say_warning, .threads = call_.threads, .executor = covkit::spread_threads()};
    if (call_.as_lcov2) options.dialect = covkit::tracefile_dialect::lcov2_2;
    return write_to(path, [&](covkit::output_ref out) -> covkit::result<void> {
      for (const std::string& comment : call_.comments) {
        COVKIT_TRY(out.write(concat('#', printable(comment), '\n')));
      }
      return covkit::lcov::write(data, out, options);
    });
  }

  covkit::result<int> write_and_sum_up(const covkit::result<covkit::coverage>& data) const {
    COVKIT_TRY(data);
    COVKIT_TRY(write(*data, output_));
    return sum_up(*data);
  }

  covkit::result<int> sum_up(const covkit::coverage& data) const {
    const covkit::coverage summed = covkit::forget_test_names(data);
    const covkit::totals sum = as_counted(covkit::summarize(summed), call_.filters.has("function"));
    // 1.16 also has a row for a kind that is off.
    const summary_layout layout{call_.as_lcov2, call_.functions || !call_.as_lcov2, call_.branches || !call_.as_lcov2,
                                call_.conditions};
    COVKIT_TRY(inform("Summary coverage rate:\n" + summary_text(sum, summed.files().size(), layout)));
    return check_thresholds(call_, sum);
  }

  const request& call_;
  std::string output_;
};

}  // namespace
}  // namespace cli::lcov

covkit::result<int> cli::run_lcov(arguments given) {
  lcov::request call;
  COVKIT_TRY(lcov::read_request(lcov::lcov_tool(call), given, call));
  std::vector<std::string>& folders = call.capture.folders;
  if ((call.what == lcov::operation::capture || call.what == lcov::operation::zero_counters) && !folders.empty()) {
    folders.insert(folders.end(), call.operands.begin(), call.operands.end());
  }
  return lcov::invocation(call).run();
}

covkit::result<int> cli::run_geninfo(arguments given) {
  lcov::request call;
  call.what = lcov::operation::capture;
  COVKIT_TRY(lcov::read_request(lcov::geninfo_tool(call), given, call));
  if (call.what != lcov::operation::capture) return done;
  if (call.operands.empty()) return lcov::bad_call("geninfo", "no folder given");
  call.capture.folders = call.operands;
  const lcov::invocation job(call);
  return call.output.empty() ? job.capture_each_object() : job.run();
}
