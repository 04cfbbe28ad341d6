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
#include "help.hpp"

namespace cli {
namespace {

constexpr command_entry command_table[] = {
    {"merge", "add up any inputs", run_merge},
    {"extract", "keep the source files that match a pattern", run_extract},
    {"remove", "drop the source files that match a pattern", run_remove},
    {"diff", "the coverage of a change's lines, and what it gained and lost", run_diff},
    {"report", "a table of the totals, or an HTML report", run_report},
    {"tests", "the tests that ran a line, or that a change can affect", run_tests},
    {"profile", "merge or show counters: LLVM profiles and .gcda files", run_profile, "merge show"},
    {"images", "list or extract the device code in a HIP program", run_images},
    {"calls", "call-graph coverage from a Callgrind profile", run_calls},
    {"generate", "print the man page, or the completions for a shell", run_generate},
};

/// Other tools' command lines. They read no covkit.cfg, and have no part in the man page's options.
constexpr command_entry front_table[] = {
    {"lcov", "lcov's own command line", run_lcov},
    {"geninfo", "geninfo's own command line", run_geninfo},
    {"genhtml", "genhtml's own command line", run_genhtml},
    {"llvm-cov", "llvm-cov's own command line", run_llvm_cov},
};

std::string overview() {
  std::string text =
      "Usage: covkit COMMAND [ARGUMENT...]\n\nMerges, filters, compares and reports coverage data.\n\nCommands:\n";
  for (const command_entry& each : all_commands()) {
    text += covkit::detail::concat("  ", each.name, std::string(15 - each.name.size(), ' '), each.summary, '\n');
  }
  return text +
         "\nExample:\n  covkit diff shard*.info --patch pr.diff --exclude '*/tests/*' --fail-under 90\n\n"
         "'covkit COMMAND --help' lists a command's options, and 'covkit --version' gives the version.\n"
         "Exit status: 0 done, 1 a gate failed, 2 any error.\n";
}

covkit::result<int> dispatch(std::string_view program, arguments given) {
  program.remove_prefix(program.find_last_of("/\\") + 1);
  if (program.ends_with(".exe")) program.remove_suffix(4);
  if (program == "lcov") return run_lcov(given);
  if (program == "geninfo") return run_geninfo(given);
  if (program == "genhtml") return run_genhtml(given);
  if (covkit::detail::consume(program, "llvm-cov")) return run_as_llvm_cov(program, given);
  if (covkit::detail::consume(program, "llvm-profdata")) return run_as_llvm_profdata(program, given);
  if (given.empty()) return covkit::error{covkit::error_code::argument, "no command given; see 'covkit --help'"};
  const std::string& name = given.front();
  if (name == "help" && given.size() > 1) {
    std::vector<std::string> words(given.begin() + 1, given.end());
    words.emplace_back("--help");
    return dispatch(program, words);
  }
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    COVKIT_TRY(print(name == "--version" ? covkit::detail::concat("covkit ", covkit::version, '\n') : overview()));
    return done;
  }
  std::vector<std::string_view> names{"help", "--help", "--version"};
  for (const command_entry& each : all_commands()) {
    if (each.name == name) return each.run(given.subspan(1));
    names.push_back(each.name);
  }
  return covkit::error{covkit::error_code::argument, "unknown command " + covkit::detail::excerpt(name) +
                                                         suggestion(name, names) + "; see 'covkit --help'"};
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

std::vector<command_entry> all_commands() {
  std::vector<command_entry> all(std::begin(command_table), std::end(command_table));
  all.insert(all.end(), std::begin(front_table), std::end(front_table));
  return all;
}

std::span<const command_entry> front_commands() { return front_table; }

std::vector<syntax> all_tables() {
  std::vector<syntax> tables;
  for (const command_entry& each : command_table) {
    std::string_view parts = each.parts;
    do {
      const std::vector<std::string> words{std::string(covkit::detail::take_until(parts, ' '))};
      tables.push_back(table_of([&] { return each.run(words); }));
    } while (!parts.empty());
  }
  return tables;
}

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
