#include "support/outcomes.hpp"

namespace llvm_cov_command_test {

using namespace testing;

constexpr const char* setup = R"(mkdir bin; PATH=$PWD/bin:$PATH; M=$DATA/mapping; P=$M/clang-22-mcdc
for name in llvm-cov llvm-cov-19 llvm-profdata; do ln -s "$COVKIT" bin/$name; done
cov() { what=$1; shift; llvm-cov $what "$P"/program -instr-profile="$P"/merged.profdata -path-equivalence=/project/llvm,"$M" "$@"; }
)";

TEST_CASE("llvm-cov command: each call prints the bytes that llvm-cov 22 printed") {
  const std::string commands = read_data("llvm-cov-command/commands");
  for (std::string_view rest = commands; !rest.empty();) {
    std::string_view words = covkit::detail::take_until(rest, '\n');
    const std::string name(covkit::detail::take_until(words, ' '));
#ifndef __GLIBCXX__
    if (covkit::detail::contains(words, "c++filt")) continue;  // Other runtimes differ on some names.
#endif
    const finished done = shell(scratch_folder(), setup + ("cd \"$M\"; set -f; w=" + shell_quote(words) + "; cov $w"));
    INFO(name, "\n", done.err);
    CHECK(done.status == 0);
    CHECK((done.out == read_data("llvm-cov-command/expected/" + name)));
  }
}

TEST_CASE("llvm-cov command: the programs of other compilers and machines give llvm-cov's tracefile") {
  for (const std::string sample :
       {"clang-9", "clang-14-i386", "clang-19-s390x", "clang-22-coff-linked", "clang-22-singlebyte", "rustc-1.95"}) {
    const finished done = shell(scratch_folder(), setup + ("S=$M/" + sample + R"(; ls "$S"/*.profraw > list
llvm-profdata merge -sparse -f list -o all.profdata -failure-mode=any
llvm-cov export -format=lcov -use-color=0 -instr-profile=all.profdata -object "$S"/program)"));
    INFO(sample, "\n", done.err);
    CHECK((done.out == read_data("mapping/" + sample + "/expected-22.info")));
  }
}

TEST_CASE("llvm-cov command: old MC/DC bitmaps and branches that are folded whole give llvm-cov's JSON") {
  for (const std::string sample : {"clang-18-mcdc", "clang-19-s390x"}) {
    const finished done = shell(
        scratch_folder(),
        setup + ("cd \"$M\"/" + sample + "; llvm-cov export -skip-expansions -instr-profile merged.profdata program"));
    CHECK((done.out == read_data("mapping/" + sample + "/expected-22.json")));
  }
}

TEST_CASE("llvm-cov command: a device image is read by itself, or picked from its program") {
  for (const std::string binary : {"images/*gfx90a", "\"$H\"/program -arch gfx90a"}) {
    const finished done =
        shell(scratch_folder(), setup + (R"(H=$DATA/hip/nonrdc; covkit images "$H"/program -o images >&2
llvm-cov export -format=lcov -instr-profile "$H"/expected.profdata )" +
                                         binary));
    INFO(binary, "\n", done.err);
    CHECK(done.out == read_data("hip/nonrdc/expected.device.info"));
  }
}

TEST_CASE("llvm-cov command: arguments are read as LLVM reads them") {
  check_outcomes(
      setup,
      {{R"(printf '\357\273\277-ignore-filename-regex "a b|main"\r\n@more' > r; echo "'-format=lcov'" > more; cov export @r | head -1)",
        0, "shapes.cpp"},
       {"echo @r > r; cov report @r", 2, "name itself"},
       {"echo '\"a' > r; cov report @r", 2, "r: a \" is never closed"},
       {R"(llvm-cov report -empty-profile -object "$P"/program -sources /project/llvm/src/main.c /project/llvm/src/util.h)",
        0, "\nutil.h "},
       {"cov report absent.c", 0, "all files count"},
       {"cov show absent.c", 0, "!|"},
       {"cov report -show-branch-summary=maybe", 2, "expected true or false"},
       {"cov report -format=lcov", 2, "-format: expected text,"},
       {"cov report -show-functions", 2, "needs source files"},
       {"cov report -check-binary-ids", 2, "not supported"},
       {"cov show -Xdemangler c++filt -Xdemangler -p", 2, "option -p is not supported"},
       {"llvm-cov report \"$P\"/program", 2, "-instr-profile"},
       {R"(llvm-cov export -format=lcov "$P"/program -instr-profile "$P"/run1.profraw)", 0, "FNDA:1,main\n"},
       {R"(head -c 999 "$P"/merged.profdata > cut; llvm-cov report "$P"/program -instr-profile cut)", 2, "truncated"},
       {"llvm-cov gcov x.gcda", 2, "gcov is not supported"},
       {"llvm-cov show --help", 0, "-show-mcdc"},
       {"llvm-cov-19 --version", 0, "LLVM version 19."},
       {"llvm-profdata merge --version", 0, "LLVM version 22."}});
}

TEST_CASE("llvm-cov command: show writes pages for the chosen files") {
  check_outcomes(
      setup,
      {{"cov show -output-dir t && cat t/index.txt t/coverage/project/llvm/src/main.c.txt", 0, "|int main("},
       {"cov show -format=html -o h \"$M\"/src/main.c && grep -rl argc h", 0, "h/"},
       {"cov show -format=html -o h -ignore-filename-regex ^/project/llvm/src/main && grep -rl argc h", 1, "!h/"},
       {"cov show -format=html", 2, "needs -output-dir"},
       {"cov show -format=html -o h -name main", 2, "not supported"}});
}

TEST_CASE("llvm-profdata command: merge keeps the functions that llvm-profdata keeps") {
  if (!has_program("llvm-profdata-22")) return;
  for (const std::string options : {"--function=^_Z", "-no-function 'main|sign'", "--function s --no-function=^_Z"}) {
    const scratch_folder folder;
    const finished done =
        shell(folder, setup + ("for tool in llvm-profdata llvm-profdata-22; do $tool merge " + options +
                               " \"$P\"/*.profraw -o p && llvm-profdata-22 merge --text p -o $tool.txt; done"));
    INFO(options, "\n", done.err);
    CHECK(read_file(folder / "llvm-profdata.txt") == read_file(folder / "llvm-profdata-22.txt"));
  }
}

}  // namespace llvm_cov_command_test
