// The covkit command: picks a command by the first argument, or by the name that it was run under.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <covkit/core/detail/text.hpp>
#include <covkit/core/version.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "heap.hpp"

namespace cli {
namespace {

struct command {
  std::string_view name;
  std::string_view summary;
  covkit::result<int> (*run)(arguments);
};

constexpr command command_table[] = {
    {"merge", "add up any inputs", run_merge},
    {"extract", "keep the source files that match a pattern", run_extract},
    {"remove", "drop the source files that match a pattern", run_remove},
    {"diff", "the coverage of a change's lines, and what it gained and lost", run_diff},
    {"report", "a table of the totals, or an HTML report", run_report},
    {"profile", "merge or show counters: LLVM profiles and .gcda files", run_profile},
    {"images", "list or extract the device code in a HIP program", run_images},
    {"calls", "call-graph coverage from a Callgrind profile", run_calls},
    {"lcov", "lcov's own command line", run_lcov},
};

std::string overview() {
  std::string text =
      "Usage: covkit COMMAND [ARGUMENT...]\n\nMerges, filters, compares and reports coverage data.\n\nCommands:\n";
  for (const command& each : command_table) {
    text += covkit::detail::concat("  ", each.name, std::string(9 - each.name.size(), ' '), each.summary, '\n');
  }
  return text +
         "\nExample:\n  covkit diff shard*.info --patch pr.diff --exclude '*/tests/*' --fail-under 90\n\n"
         "'covkit COMMAND --help' lists a command's options, and 'covkit --version' gives the version.\n"
         "Exit status: 0 done, 1 below the threshold, 2 any error.\n";
}

covkit::result<int> dispatch(std::string_view program, arguments given) {
  program.remove_prefix(program.find_last_of("/\\") + 1);
  if (program == "lcov" || program == "lcov.exe") return run_lcov(given);
  if (covkit::detail::consume(program, "llvm-profdata")) return run_as_llvm_profdata(program, given);
  if (given.empty()) return covkit::error{covkit::error_code::argument, "no command given; see 'covkit --help'"};
  const std::string& name = given.front();
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    COVKIT_TRY(print(name == "--version" ? covkit::detail::concat("covkit ", covkit::version, '\n') : overview()));
    return done;
  }
  for (const command& each : command_table) {
    if (each.name == name) return each.run(given.subspan(1));
  }
  return covkit::error{covkit::error_code::argument,
                       "unknown command " + covkit::detail::excerpt(name) + "; see 'covkit --help'"};
}

[[noreturn]] void out_of_memory() {
  std::fputs("covkit: error: out of memory\n", stderr);
  std::_Exit(failed);
}

#ifndef _WIN32
extern "C" void on_lost_mapping(int /*signal*/) {
  constexpr char message[] = "covkit: error: an input shrank while it was being read; use --no-mmap for such files\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message, sizeof message - 1);
  _exit(failed);
}
#endif

int run(const std::vector<std::string>& words) {
  tune_heap();
  std::set_new_handler(out_of_memory);
#ifndef _WIN32
  std::signal(SIGXFSZ, SIG_IGN);  // Past a file size limit, let the write fail and say so.
  std::signal(SIGBUS, on_lost_mapping);
#endif
  const covkit::result<int> status = words.empty() ? dispatch({}, {}) : dispatch(words[0], arguments(words).subspan(1));
  clear_progress_bar();
  if (!status) say_error(status.error());
  return status ? *status : failed;
}

}  // namespace
}  // namespace cli

#ifdef _WIN32
int wmain(int count, wchar_t** wide) {
  std::vector<std::string> words;
  for (int i = 0; i < count; ++i) {
    const int size = lstrlenW(wide[i]);
    std::string& word = words.emplace_back(3 * static_cast<std::size_t>(size), '\0');
    word.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, wide[i], size, word.data(), 3 * size, nullptr, nullptr)));
  }
  return cli::run(words);
}
#else
int main(int count, char** words) { return cli::run({words, words + count}); }
#endif
