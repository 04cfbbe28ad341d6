// lcov's configuration keys, from a file and from --rc, in the spellings of both 1.16 and 2.x.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/text_file.hpp>

#include "../console.hpp"
#include "request.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;
using covkit::detail::trim;

/// Perl's idea of truth.
bool is_on(const std::string& value) { return !value.empty() && value != "0"; }

covkit::result<void> note_unexecuted_blocks(const std::string& value) {
  if (is_on(value)) say("warning: geninfo_unexecuted_blocks has no effect, as in lcov 1.16; lines keep gcov's counts");
  return {};
}

/// For a key that tunes a rule of lcov's, where covkit has a rule of its own.
setter note_unless(std::string_view name, std::string_view usual) {
  return [name, usual](const std::string& value) -> covkit::result<void> {
    if (value != usual)
      say(concat("warning: ", name, " has no effect; covkit's filters read whole statements of C and C++"));
    return {};
  };
}

setter rename_marker(capture_request& capture, std::string_view usual) {
  return [&capture, usual](const std::string& expression) -> covkit::result<void> {
    capture.renamed_markers.erase(usual);
    if (!expression.empty() && expression != usual) capture.renamed_markers[usual] = expression;
    return {};
  };
}

setter set_lcov_version(request& into) {
  return [&into](const std::string& value) -> covkit::result<void> {
    const std::string_view major = std::string_view(value).substr(0, value.find('.'));
    if (major != "1" && major != "2") {
      return covkit::error{covkit::error_code::argument, "expected 1 or 2, found " + covkit::detail::excerpt(value)};
    }
    into.as_lcov2 = major == "2";
    return {};
  };
}

setter set_tracefile_pattern(request& into) {
  return [&into](const std::string& pattern) -> covkit::result<void> {
    if (!pattern.starts_with('*') || pattern.find_first_of("*?[", 1) != std::string::npos) {
      return covkit::error{covkit::error_code::unsupported,
                           "expected * and an ending, found " + covkit::detail::excerpt(pattern)};
    }
    into.tracefile_ending = pattern.substr(1);
    return {};
  };
}

option_table configuration_keys(request& into) {
  capture_request& capture = into.capture;
  const auto key = [](std::string_view names, setter apply) { return option{names, "", "", std::move(apply)}; };
  return {
      key("covkit_lcov_version", set_lcov_version(into)),
      key("lcov_branch_coverage, branch_coverage", set_switch(into.branches)),
      key("lcov_function_coverage, function_coverage", set_switch(into.functions)),
      key("mcdc_coverage", set_switch(into.conditions)),
      key("lcov_fail_under_lines, fail_under_lines", set_threshold(into.least_line_rate)),
      key("fail_under_branches", set_threshold(into.least_branch_rate)),
      key("lcov_list_full_path", set_switch(into.list.full_paths)),
      key("lcov_list_width", set_number(into.list.width)),
      key("lcov_list_truncate_max", set_number(into.list.most_cut_percent)),
      key("lcov_excl_line", set_text(capture.line_marker)),
      key("lcov_excl_br_line", set_text(capture.branch_marker)),
      key("lcov_excl_exception_br_line", set_text(capture.exception_branch_marker)),
      key("geninfo_no_exception_branch, no_exception_branch", set_switch(capture.exception_branches, false)),
      key("geninfo_external", set_switch(capture.external)),
      key("geninfo_adjust_src_path", set_text(capture.path_adjustment)),
      key("geninfo_capture_all", set_switch(capture.all)),
      key("geninfo_follow_symlinks", set_switch(capture.follow_links)),
      key("geninfo_follow_file_links", set_switch(capture.resolve_sources)),
      key("build_directory", append_to(capture.notes_folders)),
      key("geninfo_checksum", set_switch(capture.checksums)),
      key("geninfo_no_checksum", set_switch(capture.checksums, false)),
      key("checksum",
          [&into](const std::string& value) -> covkit::result<void> {
            into.checksums = into.capture.checksums = is_on(value);
            return {};
          }),
      key("include", append_to(into.include)),
      key("exclude", append_to(into.exclude)),
      key("substitute", append_to(into.substitutions)),
      key("source_directory", append_to(into.source_folders)),
      key("info_file_pattern", set_tracefile_pattern(into)),
      key("filter", append_to(into.filters.lists)),
      key("omit_lines", append_to(into.filters.omitted_lines)),
      key("erase_functions", append_to(into.filters.erased_functions)),
      key("filter_blank_aggressive", set_switch(into.filters.blanks_that_ran)),
      key("trivial_function_threshold", set_number(into.filters.trivial_lines)),
      key("filter_lookahead", note_unless("filter_lookahead", "10")),
      key("filter_bitwise_conditional", note_unless("filter_bitwise_conditional", "0")),
      key("c_file_extensions", note_unless("c_file_extensions", "")),
      key("forget_testcase_names", set_switch(into.forget_test_names)),
      key("demangle_cpp", set_switch(into.demangle)),
      key("ignore_errors", set_ignored_errors(into)),
      key("stop_on_error", set_switch(into.keep_going, false)),
      key("sort_input", set_switch(into.sorts_inputs)),
      key("parallel", set_number(into.threads)),
      key("geninfo_unexecuted_blocks", note_unexecuted_blocks),
      key("geninfo_adjust_testname, case_insensitive, version_script, resolve_script, criteria_script, "
          "unreachable_script, expected_message_count, treat_warning_as_error, ignore_unreachable_flag",
          refuse_unless("0")),
      key("split_char", refuse_unless(",")),
      key("lcov_unreachable_line", rename_marker(capture, "LCOV_UNREACHABLE_LINE")),
      key("lcov_unreachable_start", rename_marker(capture, "LCOV_UNREACHABLE_START")),
      key("lcov_unreachable_stop", rename_marker(capture, "LCOV_UNREACHABLE_STOP")),
      key("lcov_excl_start", rename_marker(capture, "LCOV_EXCL_START")),
      key("lcov_excl_stop", rename_marker(capture, "LCOV_EXCL_STOP")),
      key("lcov_excl_br_start", rename_marker(capture, "LCOV_EXCL_BR_START")),
      key("lcov_excl_br_stop", rename_marker(capture, "LCOV_EXCL_BR_STOP")),
      key("lcov_excl_exception_br_start", rename_marker(capture, "LCOV_EXCL_EXCEPTION_BR_START")),
      key("lcov_excl_exception_br_stop", rename_marker(capture, "LCOV_EXCL_EXCEPTION_BR_STOP")),
  };
}

std::string environment_value(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Puts in the value of each $ENV{NAME}. One that is not set is an error, as a pattern without it may match anything.
covkit::result<std::string> with_environment(std::string_view text, const covkit::location& where) {
  constexpr std::string_view opening = "$ENV{";
  std::string expanded;
  for (;;) {
    const std::size_t start = text.find(opening);
    const std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) return concat(expanded, text);
    const std::string name(text.substr(start + opening.size(), end - start - opening.size()));
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr) {
      return covkit::error{covkit::error_code::argument, concat("the environment variable ", name, " is not set"),
                           where};
    }
    expanded += concat(text.substr(0, start), value);
    text.remove_prefix(end + 1);
  }
}

std::string no_setting(std::string_view text) { return "expected KEY=VALUE, found " + covkit::detail::excerpt(text); }

class configuration_reader {
 public:
  explicit configuration_reader(option_table keys) : keys_(std::move(keys)) {}

  /// Other keys are passed over: they style genhtml's pages, or tune how lcov runs.
  covkit::result<void> apply_setting(std::string_view setting, const covkit::location& where) {
    const std::string_view name = trim(covkit::detail::take_until(setting, '='));
    if (name == "config_file") {
      COVKIT_ASSIGN(const std::string path, with_environment(trim(setting), where));
      return apply_file(path);
    }
    for (const option& known : keys_) {
      const std::vector<std::string_view> names = spellings(known);
      if (std::find(names.begin(), names.end(), name) == names.end()) continue;
      COVKIT_ASSIGN(const std::string value, with_environment(trim(setting), where));
      const covkit::result<void> applied = known.apply(value);
      if (!applied) return covkit::error{applied.error().code, concat(name, ": ", applied.error().message), where};
    }
    return {};
  }

  covkit::result<void> apply_file(const std::string& path) {
    if (++files_ > most_files) {
      return covkit::error{
          covkit::error_code::argument,
          concat("expected at most ", most_files, " configuration files; does config_file form a loop?"),
          {path}};
    }
    COVKIT_ASSIGN(const covkit::input_file file, covkit::open_text(path));
    covkit::location where{path};
    for (std::string_view rest = covkit::detail::without_bom(file.bytes()); !rest.empty();) {
      std::string_view line = trim(covkit::detail::take_until(rest, '\n'));
      ++where.line;
      if (covkit::detail::contains(line, "\r")) {
        return covkit::error{covkit::error_code::malformed,
                             "lines end in a lone carriage return; convert them to LF or CR LF", where};
      }
      // "#" starts a comment, but is also the usual delimiter of a substitution.
      line = trim(line.substr(0, line.starts_with("substitute") ? line.find(" #") : line.find('#')));
      if (covkit::detail::contains(line, "=")) {
        COVKIT_TRY(apply_setting(line, where));
      } else if (!line.empty()) {
        say_warning({"configuration", no_setting(line), where});
      }
    }
    return {};
  }

 private:
  static constexpr std::size_t most_files = 64;

  option_table keys_;
  std::size_t files_ = 0;
};

/// The first that exists. Empty if none does.
std::string usual_configuration() {
  const auto below = [](const char* variable, const char* rest) {
    const std::string folder = environment_value(variable);
    return folder.empty() ? folder : folder + rest;
  };
  for (std::string path : {below("HOME", "/.lcovrc"), below("LCOV_HOME", "/etc/lcovrc"), std::string("/etc/lcovrc"),
                           std::string("/usr/local/etc/lcovrc")}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return path;
  }
  return {};
}

}  // namespace

setter set_switch(bool& flag, bool when_on) {
  return [&flag, when_on](const std::string& value) -> covkit::result<void> {
    flag = is_on(value) == when_on;
    return {};
  };
}

setter refuse_unless(std::string_view usual) {
  return [usual](const std::string& value) {
    return value.empty() || value == usual ? covkit::result<void>() : refuse(value);
  };
}

covkit::result<void> configure(request& into, const option_table& own_keys, const std::vector<std::string>& files,
                               const std::vector<std::string>& overrides) {
  option_table keys = configuration_keys(into);
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());
  configuration_reader reader(std::move(keys));
  if (const std::string version = environment_value("COVKIT_LCOV_VERSION"); !version.empty()) {
    COVKIT_TRY(reader.apply_setting("covkit_lcov_version=" + version, {"COVKIT_LCOV_VERSION"}));
  }
  if (const std::string usual = files.empty() ? usual_configuration() : ""; !usual.empty()) {
    COVKIT_TRY(reader.apply_file(usual));
  }
  for (const std::string& file : files) COVKIT_TRY(reader.apply_file(file));
  for (const std::string& setting : overrides) {
    if (!covkit::detail::contains(setting, "=")) {
      return covkit::error{covkit::error_code::argument, no_setting(setting), {"--rc"}};
    }
    COVKIT_TRY(reader.apply_setting(setting, {"--rc"}));
  }
  return {};
}

}  // namespace cli::lcov
