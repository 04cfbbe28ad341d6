#include <cstdio>

#include <covkit/covkit.hpp>

int fail(const covkit::error& failure) {
  std::fprintf(stderr, "%s\n", to_string(failure).c_str());
  return 2;
}

int main() {
  const auto coverage = covkit::load({"shard1.info", "shard2.info"}, {.exclude = {"tests/*"}});
  if (!coverage) return fail(coverage.error());

  const auto text = covkit::open_text("pr.diff");
  const auto patch = text ? covkit::unified_diff::read(text->bytes()) : text.error();
  const auto changed = patch ? covkit::diff(*coverage, *patch) : patch.error();
  if (!changed) return fail(changed.error());

  const covkit::tally lines = covkit::summarize(*changed).lines;
  std::printf("%d of %d changed lines ran\n", int(lines.hit), int(lines.found));
}
