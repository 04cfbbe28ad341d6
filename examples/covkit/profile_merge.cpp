// covkit profile merge
#include <algorithm>
#include <limits>

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/io/output_file.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "profile.hpp"
#include "profile_gcda.hpp"

namespace cli {
namespace {

setter choose(std::string& format, const char* name) {
  return [&format, name](const std::string&) { return set_text(format)(name); };
}

std::string format_for(const std::string& path) {
  return path.ends_with(".proftext") ? "text" : path.ends_with(".profraw") ? "raw" : "indexed";
}

covkit::result<void> write_profile(const covkit::profile& data, const std::string& path, const std::string& format,
                                   std::size_t release) {
  const covkit::llvm::write_options options{
      static_cast<unsigned>(std::min<std::size_t>(release, std::numeric_limits<unsigned>::max())), say_warning};
  clear_progress_bar();
  return covkit::write_file(path, [&](covkit::output_ref out) {
    if (format == "text") return covkit::llvm::write_text(data, out);
    return format == "raw" ? covkit::llvm::write_raw(data, out, options)
                           : covkit::llvm::write_indexed(data, out, options);
  });
}

}  // namespace

covkit::result<int> run_profile_merge(arguments given) {
  profile_job job;
  std::string format;
  std::size_t release = 0;
  bool ignored = false;
  syntax command{
      "profile merge INPUT... -o OUTPUT [OPTION...]",
      "Adds up LLVM profiles of any version: raw, indexed or text files, folders of .profraw files, or @LIST.\n"
      "If the inputs are .gcda files or folders of them, OUTPUT is a folder of merged .gcda files.",
      "covkit profile merge runs/ --for-llvm 19 -o app.profdata",
      {{"--for-llvm", "N", "write what LLVM N reads; by default the oldest version that keeps the meaning",
        set_number(release)},
       {"--sparse", "", "leave out functions that never ran", set_flag(job.load.sparse)},
       {"--format", "NAME", "indexed, text or raw; by default .proftext is text, .profraw raw, all else indexed",
        set_text(format)},
       {"--text", "", "--format text; without -o, to standard output", choose(format, "text")},
       {"--binary, --extbinary", "", "--format indexed", choose(format, "indexed")},
       {"--keep-vtable-symbols", "", "accepted for llvm-profdata's sake: they are always kept", set_flag(ignored)}}};
  COVKIT_ASSIGN(const bool wanted, parse_profile_job(command, given, job));
  if (!wanted) return done;
  if (job.output.empty() && format != "text") return misuse(command, "no output given");
  if (is_gcda_input(job.inputs.front().path)) {
    if (!format.empty() || release != 0 || job.load.sparse) {
      return misuse(command, "--format, --for-llvm and --sparse do not apply to .gcda files");
    }
    COVKIT_TRY(merge_gcda(job.inputs, job.output, job.load));
    return done;
  }
  if (format.empty()) format = format_for(job.output);
  if (format != "indexed" && format != "text" && format != "raw") {
    return misuse(command, "--format: expected indexed, text or raw, found " + covkit::detail::excerpt(format));
  }
  COVKIT_ASSIGN(const covkit::profile data, load_profiles(job));
  COVKIT_TRY(write_profile(data, job.output.empty() ? "-" : job.output, format, release));
  return done;
}

}  // namespace cli
