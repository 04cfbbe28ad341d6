// Inputs that arrive through a pipe or gzip.
#include "support/random_tracefile.hpp"
#include "support/shell.hpp"

namespace command_streams_test {

using namespace testing;

TEST_CASE("streams: a long tracefile reads the same from a file, a pipe and gzip, down to the line of an error") {
  const scratch_folder folder;
  tracefile_maker maker(9);
  std::string text;
  while (text.size() < 900'000)
    text += maker.next() + '#' + std::string(20'000, 'x') + "\nSF:x\nDA:1,1\nend_of_record\n";
  folder.write("all.info", text);
  const finished run = shell(folder, R"(set -e
    covkit merge all.info >expected
    cat all.info | covkit merge - | cmp - expected
    head -c 500000 all.info | gzip >all.gz; tail -c +500001 all.info | gzip >>all.gz
    covkit merge all.gz | cmp - expected
    cat all.gz | covkit merge - | cmp - expected
    head -c -9 all.gz >cut.gz
    covkit merge cut.gz || echo $?
    printf 'SF:y\nDA:1,x\n' | cat all.info - | covkit merge - || echo $?)");
  CHECK(run.out == "2\n2\n");
  check_contains(run.err, "truncated");
  check_contains(run.err,
                 covkit::detail::concat("standard input:", std::count(text.begin(), text.end(), '\n') + 2, ':'));
}

TEST_CASE("streams: gzipped counters merge as plain ones do") {
  const scratch_folder folder;
  const finished run = shell(folder, R"(set -e
    gzip <"$DATA/profiles/clang-22/run1.profraw" >run.gz
    covkit profile merge --text "$DATA/profiles/clang-22/run1.profraw" >expected
    covkit profile merge --text run.gz | cmp - expected
    mkdir in; gzip <"$DATA/gcov/gcc-12/flow.gcda" >in/flow.gcda
    covkit profile merge in -o out
    cmp out/flow.gcda "$DATA/gcov/gcc-12/flow.gcda")");
  CHECK_MESSAGE(run.status == 0, run.err);
}

}  // namespace command_streams_test
