// A program outside covkit's tree. Run in examples/sample, it does the main job and checks the answer.
#include <cstdio>

#include <covkit/algorithm/summary.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/load.hpp>

int main() {
  const auto text = covkit::open_text("pr.diff");
  const auto patch = text ? covkit::unified_diff::read(text->bytes()) : text.error();
  const auto changed =
      patch ? covkit::load_diff({"shard1.info", "shard2.info"}, *patch, {}, {.exclude = {"tests/*"}}) : patch.error();
  if (!changed) {
    std::puts(to_string(changed.error()).c_str());
    return 2;
  }
  const covkit::tally lines = covkit::summarize(*changed).lines;
  std::printf("%d of %d changed lines ran\n", static_cast<int>(lines.hit), static_cast<int>(lines.found));
  return lines == covkit::tally{8, 6} ? 0 : 1;
}
