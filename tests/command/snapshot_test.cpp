#include <string>

#include "support/shell.hpp"

namespace command_snapshot_test {

TEST_CASE("snapshot: the command keeps test names and marks through pipes and gzip") {
  const testing::scratch_folder folder;
  folder.write("a.info",
               "TN:one\nSF:/a.c\nBRDA:1,e0,0,-\nDA:1,1\nend_of_record\nTN:two\nSF:/a.c\nDA:1,2\nend_of_record\n");
  const auto run = testing::shell(folder, "covkit merge a.info --format snapshot | gzip | covkit merge -");
  testing::check_contains(run.out, "TN:two");
  CHECK(run.out == testing::shell(folder, "covkit merge a.info").out);
}

}  // namespace command_snapshot_test
