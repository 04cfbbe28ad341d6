#include <string>

#include "support/shell.hpp"

namespace profile_command_test {

using covkit::detail::concat;
using namespace testing;

/// With $P as the folder of sample profiles. The script stops at the first command that fails.
finished run(const std::string& script) { return shell(scratch_folder(), "set -e; P=$DATA/profiles\n" + script); }

void check_succeeds(const std::string& script) {
  const finished done = run(script);
  INFO(script, "\n", done.out, done.err);
  CHECK(done.status == 0);
  CHECK(done.err.empty());
}

TEST_CASE("profile merge: the output's name or --format picks the kind, and each reads back") {
  check_succeeds(R"(
    ls "$P"/clang-22-vtable/*.profraw > list
    covkit profile merge @list -o a.profdata
    covkit profile merge a.profdata -o b.profraw
    covkit profile merge - --format text -o c < b.profraw
    covkit profile merge c -o d.proftext
    head -c 8 a.profdata | grep -qa lprofi; head -c 8 b.profraw | grep -qa rforpl
    cmp d.proftext "$P/clang-22-vtable/expected.proftext")");
}

TEST_CASE("profile merge: under the name llvm-profdata it takes that tool's spellings") {
  check_succeeds(R"(
    ln -s "$COVKIT" llvm-profdata-22; cp "$P"/tokens-ir/* .; echo junk > bad
    printf '# weights\n4,merged.profdata\nmerged.profdata\n' > list
    ./llvm-profdata-22 merge -instr -sparse -num-threads=2 -weighted-input=3,run1.profraw -input-files list -output=a
    ./llvm-profdata-22 merge --text -sparse=false --j 1 -failure-mode=all a bad 2> warnings | cmp - "$P/other/weighted-sparse.proftext"
    ./llvm-profdata-22 merge -text=true -sparse=0 --no-mmap -o=b -- run1.profraw run2.profraw; cmp b expected.proftext
    ./llvm-profdata-22 show -text a | cmp - "$P/other/weighted-sparse.proftext"
    ln -s "$COVKIT" llvm-profdata-14; ./llvm-profdata-14 merge run1.profraw -o indexed.profraw
    covkit profile merge run1.profraw --for-llvm 14 -o for-14; cmp for-14 indexed.profraw
    grep -q 'warning: bad: .*; skipped' warnings
    ./llvm-profdata-22 -help | grep -q show; ./llvm-profdata-22 --version | grep -q covkit; ./llvm-profdata-22 show -help | grep -q -e --counts)");
}

TEST_CASE("profile merge: a profile that needs its binary gets it from --binary-file") {
  check_succeeds(R"(
    C=$DATA/mapping/clang-22-correlate
    covkit profile merge "$C" --binary-file="$C/program" --text | cmp - "$P/clang-22/expected.proftext")");
}

TEST_CASE("profile merge: a mistake exits with 2, says why and leaves no output") {
  const std::pair<const char*, const char*> cases[] = {
      {"overlap a b", "expected merge or show"},
      {"merge -o out", "no input given"},
      {"merge a", "no output given"},
      {"merge a -o out --format yaml", "expected indexed, text or raw"},
      {"merge --weighted-input=0,a -o out", "a positive weight"},
      {"merge a -o out --failure-mode=some", "any, all or warn"},
      {"merge a -o out --sample", "unknown option --sample"},
      {"merge a.gcda -o out --sparse", "do not apply to .gcda"},
      {"merge \"$P/other/correlated.profraw\" -o out", "needs its binary"},
      {"merge \"$P/clang-22\" \"$P/tokens-ir\" -o out", "IR instrumentation"},
      {"merge \"$P/clang-18-mcdc\" --for-llvm 17 -o out", "cannot write this profile for LLVM 17"}};
  for (const auto& [arguments, part] : cases) {
    const finished done = run(concat("covkit profile ", arguments, " || echo $?; ls"));
    CHECK(done.out == "2\n");
    check_contains(done.err, part);
  }
}

TEST_CASE("profile show: kernels appear beside host functions, with their divergence") {
  const finished done = run("covkit profile show \"$DATA/hip/uniformity\" --all-functions --counts");
  check_contains(done.out, "  main:\n");
  check_contains(done.out,
                 "    Function count: 128\n    Block counts: [64, 65, 71, 72, 128, 64, 0, 1, 64, 63]\n"
                 "    Block uniformity: [U, U, U, D, U, D, U, D, U, D]\n    Wave size: 64\n");
}

TEST_CASE("profile show: the lines are llvm-profdata's") {
  if (!has_program("llvm-profdata-22")) return;
  // It lists functions in the order of its hash table, repeats two totals, and adds statistics of the value sites.
  check_succeeds(R"(
    tidy() { sed '/^Statistics for/,$d' | sort -u; }
    same() { file=$P/$1/merged.profdata; shift; llvm-profdata-22 show "$file" "$@" | tidy > theirs; covkit profile show "$file" "$@" | tidy | diff - theirs; }
    same clang-22 --all-functions --counts --detailed-summary --binary-ids
    same clang-22-vtable --all-functions --counts --ic-targets --show-vtables --memop-sizes
    same tokens-ir --function=check --topn=2
    same tokens-ir --covered
    same tokens-cs --showcs --all-functions
    same tokens-byte-temporal --temporal-profile-traces
    same tokens-loop-entries)");
}

TEST_CASE("profile merge: clang makes the same object code from covkit's profile as from llvm-profdata's") {
  for (const std::string release : {"14", "19", "22"}) {
    if (!has_program("clang-" + release) || !has_program("llvm-profdata-" + release)) continue;
    check_succeeds(concat("N=", release, R"(
      cp "$P/tokens.c" .
      for kind in profile-instr profile; do
        clang-$N -O2 -f$kind-generate tokens.c -o program
        for rounds in 30 50000; do LLVM_PROFILE_FILE=$kind/$rounds.profraw ./program $rounds; done
        llvm-profdata-$N merge $kind/*.profraw -o theirs.profdata
        covkit profile merge $kind -o oldest.profdata
        covkit profile merge $kind --for-llvm $N -o named.profdata
        for use in theirs oldest named; do
          clang-$N -O2 -Werror -Wprofile-instr-out-of-date -Wprofile-instr-missing -f$kind-use=$use.profdata -c tokens.c -o $use.o
          cmp theirs.o $use.o
        done
      done)"));
  }
}

}  // namespace profile_command_test
