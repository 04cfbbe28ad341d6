#include <string>

#include "support/shell.hpp"

namespace command_hip_test {

using testing::check_contains;
using testing::shell;

TEST_CASE("hip command: from a program and its raw profiles to one profile and one report") {
  const std::pair<std::string, std::string> cases[] = {{"nonrdc", "DA:21,80\n"}, {"rdc", "DA:18,48\n"}};
  for (const auto& each : cases) {
    const testing::scratch_folder folder;
    const std::string enter =
        "cp \"$DATA\"/hip/" + each.first + "/program \"$DATA\"/hip/" + each.first + "/*.profraw . && ";
    const auto shown = shell(folder, enter +
                                         "covkit profile merge *.profraw -o all.profdata && "
                                         "covkit profile show --all-functions --counts all.profdata");
    for (const char* part : {"  main:\n", "  _Z4addkPii:\n", "Block uniformity: [D]"}) check_contains(shown.out, part);

    const auto report = shell(folder, "covkit report ./program *.profraw -o - -o all.info");
    CHECK(report.status == 0);
    check_contains(report.out, "TOTAL");
    check_contains(report.out, ".hip");
    check_contains(report.err, "did not collect");
    check_contains(testing::read_file(folder / "all.info"), each.second);
    check_contains(shell(folder, "covkit merge ./program all.profdata --side device --arch gfx90a").out, each.second);
  }
}

TEST_CASE("hip command: images lists the device code, and extracts it inside the folder") {
  const testing::scratch_folder folder;
  const auto listed = shell(folder, "covkit images \"$DATA/hip/containers/rdc-offloading-v1.o\" && ls");
  check_contains(listed.out, "bitcode      gfx1100 ");
  CHECK(listed.out.ends_with("  rdc-offloading-v1.o.1.hip-amdgcn-amd-amdhsa--gfx90a\n"));

  const auto extracted = shell(folder, R"(echo mine >outside && mkdir out && cd out &&
      ln -s ../outside program.0.hip-amdgcn-amd-amdhsa--gfx90a &&
      covkit images "$DATA/hip/compressed-zstd/program" -o . && md5sum -c "$DATA/hip/compressed-zstd/images.md5")");
  CHECK(extracted.status == 0);
  CHECK(testing::read_file(folder / "outside") == "mine\n");

  const auto none = shell(folder, "covkit images \"$DATA/hip/module/program\" -o none || ls none");
  check_contains(none.err, "embeds no device code");
  CHECK(none.status != 0);
  check_contains(shell(folder, "covkit images").err, "expected one binary");
}

}  // namespace command_hip_test
