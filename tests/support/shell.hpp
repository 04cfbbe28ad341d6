// Runs the covkit command, and the real tools that live tests compare it with.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "support/checks.hpp"

namespace testing {

struct finished {
  int status = 0;
  std::string out;
  std::string err;
};

inline std::string shell_quote(std::string_view word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return text + "'";
}

/// Runs `script` with sh in `folder`. There, `covkit` and $COVKIT are the command under test,
/// $DATA is tests/data and $SOURCE the checkout.
inline finished shell(const scratch_folder& folder, const std::string& script) {
  const scratch_folder streams;
  const std::string file =
      streams.write("script", covkit::detail::concat("SOURCE=", shell_quote(COVKIT_SOURCE_DIR),
                                                     "\nDATA=$SOURCE/tests/data\nCOVKIT=", shell_quote(COVKIT_COMMAND),
                                                     "\ncovkit() { \"$COVKIT\" \"$@\"; }\ncd ",
                                                     shell_quote(folder.path()), "\n", script, "\n"));
  const std::string command =
      "cd " + shell_quote(streams.path()) + " && sh " + shell_quote(file) + " </dev/null >out 2>err; echo $? >status";
  CHECK(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor): a shell is the point
  return {std::stoi(read_file(streams / "status")), read_file(streams / "out"), read_file(streams / "err")};
}

/// Whether a live test can run. If not, it says so in the test's output.
inline bool has_program(const std::string& name) {
  const bool found = shell(scratch_folder(), "command -v " + shell_quote(name)).status == 0;
  if (!found) MESSAGE("skipped: ", name, " is not installed");
  return found;
}

}  // namespace testing
