// Lists the lines of a change that no test ran, and fails below a threshold.
//
//   patch_coverage coverage.info pr.diff /src/app 90
#include <cstdio>
#include <string>

#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/summary.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/io/text_file.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

int fail(const covkit::error& failure) {
  std::fprintf(stderr, "error: %s\n", to_string(failure).c_str());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return fail({covkit::error_code::argument, "usage: patch_coverage TRACEFILE DIFF ROOT PERCENT"});
  const auto least = covkit::threshold::parse(argv[4]);
  if (!least) return fail(least.error());

  const auto tracefile = covkit::open_text(argv[1]);
  if (!tracefile) return fail(tracefile.error());
  const auto coverage = covkit::collect(covkit::lcov::reader(tracefile->bytes(), {argv[1], print_warning}));
  if (!coverage) return fail(coverage.error());

  const auto diff_text = covkit::open_text(argv[2]);
  if (!diff_text) return fail(diff_text.error());
  const auto patch = covkit::unified_diff::read(diff_text->bytes(), {argv[2]});
  if (!patch) return fail(patch.error());

  const auto changed = covkit::diff(covkit::forget_test_names(*coverage), *patch, {argv[3], print_warning});
  if (!changed) return fail(changed.error());
  for (const covkit::file_view& file : changed->files()) {
    for (const covkit::line_range missed : covkit::missed_lines(file)) {
      std::printf("%s:%u-%u\n", std::string(file.path).c_str(), missed.first, missed.last);
    }
  }
  return least->is_met_by(covkit::summarize(*changed).lines) ? 0 : 1;
}
