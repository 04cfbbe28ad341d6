// Merges a folder of raw profiles into one indexed profile, and names the busiest function.
//
//   merge_profiles FOLDER OUT.profdata
//
// The profiles may come from any release of clang or rustc. Try tests/data/profiles/clang-22.
#include <algorithm>
#include <cstdio>
#include <string>

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/profile.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

covkit::result<void> merge(const std::string& folder, const std::string& output) {
  // A process that was killed leaves a cut file, which should not cost the other runs.
  const auto merged = covkit::load_profile({folder}, {.keep_going = true, .on_warning = print_warning});
  if (!merged) return merged.error();

  const auto functions = merged->functions();
  const auto busiest = std::max_element(functions.begin(), functions.end(),
                                        [](const auto& a, const auto& b) { return a.counters[0] < b.counters[0]; });
  if (busiest != functions.end()) {
    std::printf("%zu functions; the busiest is %s, with a count of %s\n", functions.size(),
                std::string(busiest->name).c_str(), std::to_string(busiest->counters[0]).c_str());
  }
  return covkit::write_file(output, [&](covkit::output_ref out) {
    return covkit::llvm::write_indexed(*merged, out, {.on_warning = print_warning});
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: merge_profiles FOLDER OUT.profdata\n", stderr);
    return 2;
  }
  const auto done = merge(argv[1], argv[2]);
  if (!done) std::fprintf(stderr, "error: %s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
