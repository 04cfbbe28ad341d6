// Tables of short scripts, each with the exit status and the text that it must give.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "support/shell.hpp"

namespace testing {

struct outcome {
  const char* script;
  int status;
  /// In the output or the messages. After a "!", what must not be.
  std::string_view text;
};

/// Each script runs in a folder of its own, after `setup`.
inline void check_outcomes(const std::string& setup, std::initializer_list<outcome> cases) {
  for (const outcome& each : cases) {
    const finished done = shell(scratch_folder(), setup + '\n' + each.script);
    const std::string said = done.out + done.err;
    const bool absent = each.text.starts_with('!');
    INFO(std::string(each.script), "\n", said);
    CHECK(done.status == each.status);
    CHECK(covkit::detail::contains(said, each.text.substr(absent ? 1 : 0)) != absent);
  }
}

}  // namespace testing
