// Nothing is lost and nothing leaks, whatever an input names and whatever lies in an output folder.
#include "support/shell.hpp"

namespace command_safety_test {

using namespace testing;
using covkit::detail::contains;

TEST_CASE("safety: no output copies a withheld file, and each says so") {
  const scratch_folder folder;
  folder.write("home/notes", "made-up-secret\n");
  folder.write("app/a.info", "SF:../home/notes\nDA:1,0\nend_of_record\n");
  for (const std::string output : {"-o out/", "-o out/a.gcov", "--show-source -o out/a.txt"}) {
    const std::string report = "cd app; rm -rf out; mkdir out; covkit report a.info --root . " + output;
    const finished closed = shell(folder, report + " && ! grep -r made-up-secret out");
    CHECK(closed.status == 0);
    CHECK((contains(closed.err, "withheld") && !contains(closed.err, "not found")));
    CHECK(shell(folder, "grep -r withheld app/out").status == (output.ends_with(".gcov") ? 1 : 0));
    CHECK(shell(folder, report + " --source-folder ../home && grep -r made-up-secret out").status == 0);
  }
}

TEST_CASE("safety: HTML pages go through no link inside their folder") {
  const scratch_folder folder;
  folder.write("a.info", "SF:a.c\nDA:1,0\nend_of_record\n");
  const std::string precious = folder.write("home/covkit.css", "precious");
  CHECK(shell(folder, "mkdir -p h/index_files; ln -s ../../home/covkit.css h/index_files; covkit report a.info -o h/")
            .status == 0);
  const finished linked = shell(folder, "mkdir g; ln -s ../home g/index_files; covkit report a.info -o g/");
  CHECK((linked.status == 2 && contains(linked.err, "through a link")));
  CHECK(read_file(precious) == "precious");
}

TEST_CASE("safety: a merge of .gcda files that fails at its last file changes none") {
  const scratch_folder folder;
  const std::string counters = read_file(data_files("*gcc*12*.gcda").at(0));
  for (const char* name : {"run/a.gcda", "run/z/b.gcda", "total/a.gcda"}) folder.write(name, counters);
  const finished blocked = shell(folder, "mkdir home; ln -s ../home total/z; covkit profile merge total run -o total");
  CHECK((blocked.status == 2 && contains(blocked.err, "through a link")));
  CHECK(read_file(folder / "total/a.gcda") == counters);
  CHECK(shell(folder, "rmdir home && rm total/z && covkit profile merge total run -o total").status == 0);
  CHECK(read_file(folder / "total/a.gcda") != counters);
}

TEST_CASE("safety: names steer neither a terminal nor a spreadsheet") {
  const scratch_folder folder;
  folder.write("a.info", "SF:=d\x1b/a\xC2\x9B.c\nDA:1,1\nend_of_record\n");
  folder.write("a.callgrind", "events: Ir\nfn=main\n1 1\ncfn==f\xC2\x9B\ncalls=1 1\n1 5\nfn==f\xC2\x9B\n1 5\n");
  folder.write("bad.callgrind", "events: Ir\nfn=main\n1 x\n");
  const std::string calls = "covkit calls a.callgrind bad.callgrind --keep-going -j 2 --called main";
  std::vector<std::string> scripts{"covkit lcov --list a.info", calls, calls + " --format tsv",
                                   "covkit report a.info --format tsv"};
#ifdef __linux__
  if (has_program("script")) {
    for (const char* data : {"merge a.info", "lcov -a a.info", "calls a.callgrind --format callgrind"}) {
      scripts.push_back(covkit::detail::concat("script -qec \"'$COVKIT' ", data, "\" typescript"));
    }
  }
#endif
  for (const std::string& script : scripts) {
    const std::string out = shell(folder, script).out;
    CHECK_MESSAGE((contains(out, R"(\xc2\x9b)") && !contains(out, "\x1b") && !contains(out, "\x9B")), script);
    if (script.ends_with("tsv")) CHECK(contains(out, "\n\\x3d"));
  }
}

}  // namespace command_safety_test
