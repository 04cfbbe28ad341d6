// Coverage for the tests of reports: a small change, and text that tries to be more than text.
#pragma once

#include <string>
#include <string_view>

#include <covkit/algorithm/compare.hpp>
#include <covkit/model/file_builder.hpp>

#include "support/coverage.hpp"

namespace testing {

/// src/a.c adds lines 1 to 4, of which only 4 ran; line 6 lost its coverage and line 7 gained it.
inline covkit::comparison sample_change(bool with_base = true) {
  const covkit::coverage now = parse_tracefile(
      "SF:/r/src/a.c\nFN:1,_Z1fi\nFN:6,g\nFN:7,h\nFNDA:0,_Z1fi\nFNDA:0,g\nFNDA:1,h\nBRDA:4,0,0,1\nBRDA:4,e0,1,0\n"
      "BRDA:7,0,0,0\nBRDA:7,0,1,1\nMCDC:4,1,t,1,0,x\nMCDC:4,1,f,0,0,x\nDA:1,0\nDA:2,0\nDA:4,18446744073709551615\nDA:6,"
      "0\n"
      "DA:7,1\nend_of_record\nSF:/r/b.c\nDA:1,1\nend_of_record\n");
  covkit::compare_options against{.patch = covkit::patch{{{"src/old.c", "src/a.c", {{1, 1, 1, 4}}}}}, .root = "/r"};
  if (with_base) {
    against.base = parse_tracefile(
        "SF:/r/src/"
        "old.c\nFN:3,g\nFN:4,h\nFNDA:1,g\nFNDA:0,h\nBRDA:4,0,0,1\nBRDA:4,0,1,0\nDA:3,1\nDA:4,0\nend_of_record\n"
        "SF:/r/b.c\nDA:1,1\nend_of_record\n");
  }
  return must(covkit::compare(now, against));
}

/// Files like `about`, one per path. Each has a missed line 1, and there a function, branch and condition named `name`.
inline covkit::coverage files_named(const std::vector<std::string>& paths, std::string_view name = "f",
                                    covkit::file_view about = {}) {
  covkit::merger sum;
  covkit::file_builder file;
  for (const std::string& path : paths) {
    about.path = path;
    file.start(about);
    file.add_line(1, about.executed_only ? 1 : 0);
    file.add(covkit::function{name, 1, 2, covkit::side::device}, 0);
    file.add(covkit::branch{.line = 1, .text = name}, 0);
    file.add(covkit::condition{.line = 1, .group_size = 1, .text = name}, 0);
    must(sum.put(*must(file.finish())));
  }
  return sum.take();
}

inline constexpr std::string_view hostile_text = "::error::</script><img src=x>\"'|`a`,%0A\t\n\r\x1b[2J\xC2\x9B\xFF\\&";

}  // namespace testing
