#include "support/shell.hpp"

namespace llvm_live_test {

// Shapes that the sample program lacks, and a call that never returns.
constexpr std::string_view extra_source = R"(
#include <cstdlib>
#include <vector>
#define ID(x) x
#define TWICE(statement) do { statement; statement; } while (0)
#define EITHER(a, b) (ID(a) || ID(b))
template <class T> T fold(std::vector<T> all) {
  T sum{};
  for (T x : all)
    if constexpr (sizeof(T) > 4) sum += EITHER(x < 0, x > 2) ? x : 1;
    else TWICE(if (x && sum < 9) sum += x);
#if 0
  never compiled
#endif
  return sum;
}
static int thrower(int n) { if (n % 2) throw n; return n; }
static struct at_start {
  at_start() {
    for (int i = 0; i < 5; ++i) {
      try { thrower(i); }
      catch (int) { [&] { return i > 1 && fold<int>({0, i, 7}); }(); }
    }
    fold<double>({-1, 1, 3});
  }
} instance;
)";

TEST_CASE("command: a program that clang 22 builds here gives the same records as llvm-cov 22") {
  if (!testing::has_program("clang++-22") || !testing::has_program("llvm-cov-22")) return;
  const testing::scratch_folder folder;
  folder.write("extra.cpp", extra_source);
  const testing::finished done = testing::shell(folder, R"(
    set -e
    flags="-w -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc"
    src=$DATA/mapping/src
    clang-22 $flags -c "$src/main.c" "$src/sub/logic.c"
    clang++-22 $flags -std=c++17 main.o logic.o "$src/shapes.cpp" "$src/templates.cpp" extra.cpp -o program
    LLVM_PROFILE_FILE=1.profraw ./program 4 >/dev/null || true
    LLVM_PROFILE_FILE=2.profraw ./program 25x extra >/dev/null || true
    llvm-profdata-22 merge 1.profraw 2.profraw -o merged.profdata
    llvm-cov-22 export -format=lcov program -instr-profile merged.profdata > peer.info
    covkit merge program 1.profraw 2.profraw --format lcov1 -o ours.info
    records() { awk '/^SF:/ { file = $0 } /^(FN|FNDA|DA|BRDA):/ { print file, $0 }' "$1" | sort; }
    records peer.info > peer
    records ours.info > ours
    diff peer ours
    grep -c 'extra.cpp BRDA' ours > /dev/null
    covkit merge program merged.profdata | grep -q '^MCDC:')");
  INFO(done.out, done.err);
  CHECK(done.status == 0);
}

TEST_CASE("command: slices of a universal file are chosen by name, and never mixed") {
  if (!testing::has_program("clang-22") || !testing::has_program("llvm-lipo-22")) return;
  const testing::scratch_folder folder;
  folder.write("m.c", "int main(void) {\n#ifdef __aarch64__\n  return 1;\n#else\n  return 2;\n#endif\n}\n");
  folder.write("run.proftext", "main\n24\n1\n1\n");
  const auto done = testing::shell(folder, R"(
    for arch in arm64 x86_64; do
      clang-22 --target=$arch-apple-macos13 -fprofile-instr-generate -fcoverage-mapping -c m.c -o $arch.o
    done
    llvm-lipo-22 -create arm64.o x86_64.o -output fat.o
    for arch in arm64 x86_64; do covkit merge fat.o run.proftext --arch $arch | grep '^DA:[35],'; done
    covkit merge fat.o run.proftext)");
  CHECK(done.out == "DA:3,1\nDA:5,1\n");
  testing::check_contains(done.err, "choose one architecture of arm64, x86_64");
}

TEST_CASE("command: a program of which only some units were built for correlation has all its counts") {
  if (!testing::has_program("clang-22")) return;
  const testing::scratch_folder folder;
  folder.write("a.c", "int b(void);\nint main(void) { return b() + b(); }\n");
  folder.write("b.c", "int b(void) { return 0; }\n");
  const auto done = testing::shell(folder, R"(
    flags="-fprofile-instr-generate -fcoverage-mapping"
    clang-22 $flags -mllvm -profile-correlate=binary -c a.c && clang-22 $flags a.o b.c -o app
    LLVM_PROFILE_FILE=run.profraw ./app && covkit merge . | grep '^FNDA')");
  CHECK(done.out == "FNDA:1,main\nFNDA:2,b\n");
}

}  // namespace llvm_live_test
