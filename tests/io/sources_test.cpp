#ifndef _WIN32

#include <covkit/io/sources.hpp>

#include "support/checks.hpp"

namespace io_sources_test {

using namespace covkit;
using namespace testing;

TEST_CASE("report sources: only source code and the project's visible files are shown, judged by their real paths") {
  const scratch_folder folder;
  const auto link = [&](const char* target, const char* name) {
    std::filesystem::create_symlink(target, folder / name);
  };
  const std::vector<std::string> shown{"script",        "gen/table.dat",     ".build/made.c",
                                       "../lib/a.F90",  "../.conan/p/b.hpp", "../usr/include/c++/12/vector",
                                       "../named/rules"};
  std::vector<std::string> withheld{
      ".env",           ".env.js",    ".git/config",   "gen/.secret/key", "../home/credentials",
      "../home/a.json", "../home/a.", "../.app2/file", "../named/.env",   "../usr/include/.git/config"};
  for (const std::string& name : shown) folder.write(".app/" + name, "text");
  for (const std::string& name : withheld) folder.write(".app/" + name, "secret");
  link(".env", ".app/a.c");
  link("../home/credentials", ".app/b.c");
  link(".git", ".app/include");
  withheld.insert(withheld.end(), {"a.c", "b.c", "include/config", "../usr/include/../../home/credentials"});

  const report_sources sources(folder / ".app", {folder / "named"});
  for (const std::string& name : shown) CHECK_MESSAGE(sources(name).value_or("") == "text", name);
  for (const std::string& name : withheld) CHECK_MESSAGE((!sources(name) && sources.withholds(name)), name);
  CHECK((!sources("absent") && !sources.withholds("absent")));
  std::vector<warning> heard;
  sources.warn_of_withheld([&](const warning& note) { heard.push_back(note); });
  REQUIRE(heard.size() == 1);
  CHECK(heard[0].count == withheld.size());
  CHECK(report_sources("/").withholds(folder / "home/credentials"));
}

}  // namespace io_sources_test

#endif
