// lcov's configuration keys, from a file and from --rc, in the spellings of both 1.16 and 2.x.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/text_file.hpp>

#include "../console.hpp"
#include "request.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::trim;

/// Perl's idea of truth.
bool is_on(const std::string& value) { return !value.empty() && value != "0"; }

setter set_switch(bool& flag, bool when_on = true) {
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

covkit::result<void> note_unexecuted_blocks(const std::string& value) {
  if (is_on(value)) say("warning: geninfo_unexecuted_blocks has no effect, as in lcov 1.16; lines keep gcov's counts");
  return {};
}

std::vector<option> configuration_keys(request& into) {
  capture_request& capture = into.capture;
  const auto key = [](std::string_view names, setter apply) { return option{names, "", "", std::move(apply)}; };
  return {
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
      key("forget_testcase_names", set_switch(into.forget_test_names)),
      key("demangle_cpp", set_switch(into.demangle)),
      key("ignore_errors", set_ignored_errors(into)),
      key("stop_on_error", set_switch(into.keep_going, false)),
      key("parallel", set_number(into.threads)),
      key("geninfo_unexecuted_blocks", note_unexecuted_blocks),
      key("geninfo_adjust_testname, case_insensitive, filter, erase_functions, omit_lines, build_directory, "
          "source_directory, config_file, version_script, resolve_script, criteria_script, unreachable_script",
          refuse_unless("0")),
      key("lcov_excl_start", refuse_unless("LCOV_EXCL_START")),
      key("lcov_excl_stop", refuse_unless("LCOV_EXCL_STOP")),
      key("lcov_excl_br_start", refuse_unless("LCOV_EXCL_BR_START")),
      key("lcov_excl_br_stop", refuse_unless("LCOV_EXCL_BR_STOP")),
      key("lcov_excl_exception_br_start", refuse_unless("LCOV_EXCL_EXCEPTION_BR_START")),
      key("lcov_excl_exception_br_stop", refuse_unless("LCOV_EXCL_EXCEPTION_BR_STOP")),
  };
}

/// Other keys are passed over, since genhtml reads the same file.
covkit::result<void> apply_setting(const std::vector<option>& keys, std::string_view setting,
                                   const covkit::location& where) {
  const std::string_view name = trim(covkit::detail::take_until(setting, '='));
  for (const option& known : keys) {
    const std::vector<std::string_view> names = spellings(known);
    if (std::find(names.begin(), names.end(), name) == names.end()) continue;
    const covkit::result<void> applied = known.apply(std::string(trim(setting)));
    if (!applied) return covkit::error{applied.error().code, std::string(name) + ": " + applied.error().message, where};
  }
  return {};
}

std::string no_setting(std::string_view text) { return "expected KEY=VALUE, found " + covkit::detail::excerpt(text); }

covkit::result<void> apply_file(const std::vector<option>& keys, const std::string& path) {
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
      COVKIT_TRY(apply_setting(keys, line, where));
    } else if (!line.empty()) {
      say_warning({"configuration", no_setting(line), where});
    }
  }
  return {};
}

/// The first that exists, as in 1.16. Empty if none does.
std::string usual_configuration() {
  const char* const home = std::getenv("HOME");
  for (std::string path : {home == nullptr ? "" : std::string(home) + "/.lcovrc", std::string("/etc/lcovrc"),
                           std::string("/usr/local/etc/lcovrc")}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return path;
  }
  return {};
}

}  // namespace

covkit::result<void> configure(request& into, const std::string& path, const std::vector<std::string>& overrides) {
  const std::vector<option> keys = configuration_keys(into);
  if (const std::string file = path.empty() ? usual_configuration() : path; !file.empty()) {
    COVKIT_TRY(apply_file(keys, file));
  }
  for (const std::string& setting : overrides) {
    if (!covkit::detail::contains(setting, "=")) {
      return covkit::error{covkit::error_code::argument, no_setting(setting), {"--rc"}};
    }
    COVKIT_TRY(apply_setting(keys, setting, {"--rc"}));
  }
  return {};
}

}  // namespace cli::lcov
