// covkit profile merge
#include <algorithm>
#include <limits>

#include <covkit/algorithm/filter.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/io/search.hpp>
#include <covkit/load/gcov_data.hpp>
#include <covkit/profile/merger.hpp>
#include <covkit/save/profile.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "lcov/perl_patterns.hpp"
#include "profile.hpp"

namespace cli {
namespace {

setter choose(std::string& format, const char* name) {
  return [&format, name](const std::string&) { return set_text(format)(name); };
}

std::optional<covkit::profile_format> profile_format_named(std::string_view name) {
  if (name == "indexed") return covkit::profile_format::indexed;
  if (name == "text") return covkit::profile_format::text;
  if (name == "raw") return covkit::profile_format::raw;
  return std::nullopt;
}

/// An empty expression is none, as in llvm-profdata.
setter set_name_search(lcov::matcher& search) {
  return [&search](const std::string& expression) -> covkit::result<void> {
    COVKIT_ASSIGN(search, expression.empty() ? lcov::matcher() : lcov::compile_search(expression));
    return {};
  };
}

covkit::result<covkit::profile> select_functions(const covkit::profile& all, const lcov::matcher& wanted,
                                                 const lcov::matcher& unwanted) {
  if (!wanted && !unwanted) return all;
  const auto stays = [&](std::string_view name) { return (!wanted || wanted(name)) && !(unwanted && unwanted(name)); };
  covkit::profile_merger kept;
  COVKIT_TRY(kept.add(all.read() | covkit::keep_if(stays)));
  COVKIT_TRY(kept.finish());
  return kept.take();
}

}  // namespace

covkit::result<int> run_profile_merge(arguments given) {
  profile_job job;
  std::string format;
  std::size_t release = 0;
  bool ignored = false;
  lcov::matcher wanted_names;
  lcov::matcher unwanted_names;
  syntax command{
      "profile merge INPUT... -o OUTPUT [OPTION...]",
      "Adds up LLVM profiles of any version: raw, indexed or text files, folders of .profraw files, or @LIST.\n"
      "If the inputs are .gcda files or folders of them, OUTPUT is a folder of merged .gcda files.",
      "covkit profile merge runs/ --for-llvm 19 -o app.profdata",
      {{"--for-llvm", "N", "write what LLVM N reads; by default the oldest version that keeps the meaning",
        set_number(release)},
       {"--sparse", "", "leave out functions that never ran", set_flag(job.load.sparse)},
       {"--function", "REGEX", "keep only the functions whose mangled names match", set_name_search(wanted_names)},
       {"--no-function", "REGEX", "leave out those that match", set_name_search(unwanted_names)},
       {"--format", "NAME", "indexed, text or raw; by default .proftext is text, .profraw raw, all else indexed",
        set_text(format)},
       {"--text", "", "--format text; without -o, to standard output", choose(format, "text")},
       {"--binary, --extbinary", "", "--format indexed", choose(format, "indexed")},
       {"--keep-vtable-symbols", "", "accepted for llvm-profdata's sake: they are always kept", set_flag(ignored)}}};
  COVKIT_ASSIGN(const bool wanted, parse_profile_job(command, given, job));
  if (!wanted) return done;
  if (job.output.empty() && format != "text") return misuse(command, "no output given");
  if (covkit::gcov::holds_data(job.inputs.front().path)) {
    if (!format.empty() || release != 0 || job.load.sparse || wanted_names || unwanted_names) {
      return misuse(command,
                    "--format, --for-llvm, --sparse, --function and --no-function do not apply to .gcda files");
    }
    if (covkit::profile_format_of(job.output)) {
      return covkit::error{covkit::error_code::argument,
                           "GCC's counters cannot become an LLVM profile; give -o a folder for the merged .gcda files",
                           {job.output}};
    }
    COVKIT_TRY(covkit::gcov::merge_data(job.inputs, job.output, job.load));
    return done;
  }
  if (!format.empty() && !profile_format_named(format)) {
    return misuse(command, "--format: expected indexed, text or raw, found " + covkit::detail::excerpt(format));
  }
  COVKIT_ASSIGN(const covkit::profile all, covkit::load_profile(job.inputs, job.load));
  COVKIT_ASSIGN(const covkit::profile data, select_functions(all, wanted_names, unwanted_names));
  clear_progress_bar();
  const covkit::llvm::write_options options{
      static_cast<unsigned>(std::min<std::size_t>(release, std::numeric_limits<unsigned>::max())), say_warning};
  COVKIT_TRY(covkit::save_profile(data, job.output.empty() ? "-" : job.output, profile_format_named(format), options));
  return done;
}

}  // namespace cli
