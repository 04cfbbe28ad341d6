#include "support/snapshots.hpp"

#include <algorithm>

#include <covkit/load.hpp>
#include <covkit/save/outputs.hpp>

#include "support/coverage.hpp"

namespace load_snapshots_test {

using namespace covkit;
using namespace testing;
using detail::concat;

result<coverage> load_bytes(const std::vector<std::string>& files, const load_options& options = {}) {
  std::vector<input> inputs;
  inputs.reserve(files.size());
  for (const std::string& bytes : files) inputs.push_back({.name = concat(inputs.size(), ".covkit"), .bytes = bytes});
  return load(inputs, options);
}

std::string snapshot_of(std::string_view tracefile) { return to_snapshot(parse_tracefile(tracefile)); }

TEST_CASE("load: merging snapshots equals merging their inputs, in any order, grouping and thread count") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<coverage> runs;
    std::vector<std::string> files;
    for (unsigned run = 0; run < 6; ++run) {
      runs.push_back(random_coverage(seed + run / 4, 10 * seed + run, seed == 1 ? 1200 : 20));
      files.push_back(to_snapshot(runs.back()));
    }
    const std::string expected = to_snapshot(must(merge(runs)));
    std::shuffle(files.begin(), files.end(), random);
    const load_options options{.keep_going = seed % 4 == 0, .threads = 1 + seed % 3};
    CHECK(to_snapshot(must(load_bytes(files, options))) == expected);
    const auto middle = files.begin() + 1 + seed % 5;
    const std::string left = to_snapshot(must(load_bytes({files.begin(), middle})));
    const std::string right = to_snapshot(must(load_bytes({middle, files.end()})));
    CHECK(to_snapshot(must(load_bytes({right, left}, options))) == expected);
  }
}

TEST_CASE("load: snapshots add up across batches and with other formats, and saturate with a warning") {
  std::vector<std::string> files(300, snapshot_of("SF:a\nDA:1,2\nDA:2,9223372036854775807\nend_of_record\n"));
  files.emplace_back("SF:a\nDA:1,1\nend_of_record\n");
  warning_list warnings;
  const coverage sum = must(load_bytes(files, {.on_warning = warnings.handler()}));
  CHECK(sum.files()[0].lines.counts[0] == 601);
  CHECK(sum.files()[0].lines.counts[1] == UINT64_MAX);
  CHECK_FALSE(warnings.of(warning_kind::saturated).empty());
}

TEST_CASE("load: a damaged snapshot is an error, adds nothing when skipped, and is not read where it is not wanted") {
  const std::string good = snapshot_of("SF:a\nDA:1,1\nend_of_record\nSF:b\nFN:1,spoil\nend_of_record\n");
  std::string bad = good;
  bad[bad.find("spoil")] = '!';
  check_fails(load_bytes({good, bad}), error_code::malformed, "1.covkit");
  check_fails(load_bytes({good, ""}), error_code::truncated, "1.covkit");
  check_fails(load_bytes({good, "!" + good.substr(1)}), error_code::malformed, "expected a snapshot");
  CHECK(to_snapshot(must(load_bytes({bad, good}, {.keep_going = true}))) == good);
  CHECK(must(load_bytes({bad}, {.exclude = {"b"}})).files().size() == 1);
}

TEST_CASE("load: the keys of a large snapshot are not read again for a shape that is known") {
  const std::string good = snapshot_of(concat("SF:a\nFN:1,", std::string(1 << 18, 'n'), "\nDA:1,1\nend_of_record\n"));
  std::string bad = good;
  bad[bad.size() / 2] = '!';
  CHECK(to_snapshot(must(load_bytes({good, bad}))) == to_snapshot(must(load_bytes({good, good}))));
  check_fails(load_bytes({bad, good}), error_code::malformed, "0.covkit");
}

TEST_CASE("load: snapshots of two revisions conflict, even when bad inputs are skipped") {
  const std::vector<std::string> files{snapshot_of("SF:a\nVER:1\nDA:1,1\nend_of_record\n"),
                                       snapshot_of("SF:a\nVER:2\nDA:1,1\nend_of_record\n")};
  check_fails(load_bytes(files), error_code::mismatch, "different revisions");
  check_fails(load_bytes(files, {.keep_going = true}), error_code::mismatch, "different revisions");
}

TEST_CASE("load: each snapshot keeps its own test name, and its relative paths are placed like a tracefile's") {
  const std::string bytes = snapshot_of("SF:x.c\nDA:1,1\nend_of_record\n");
  CHECK(
      must(load({{.name = "a", .bytes = bytes, .test_name = "one"}, {.name = "b", .bytes = bytes, .test_name = "two"}}))
          .find("x.c")
          .size() == 2);
  const scratch_folder folder;
  folder.write("part/x.c", "int x; // LCOV_EXCL_LINE\n");
  const coverage placed = must(load({folder.write("part/a.covkit", bytes)}, {.root = folder.path()}));
  CHECK(placed.find("part/x.c").size() == 1);
}

TEST_CASE("load: a side is chosen by file, and a file that has both is an error") {
  const auto of_side = [](std::string_view path, side where) {
    const function keys[] = {{"f", 1, 2, where}};
    const std::uint64_t counts[] = {1};
    merger sum;
    must(sum.put({.path = path, .functions = {keys, counts}}));
    return to_snapshot(sum.take());
  };
  const std::vector<std::string> apart{of_side("host.c", side::host), of_side("device.c", side::device)};
  CHECK(to_snapshot(must(load_bytes(apart, {.side = side::host}))) == apart[0]);
  CHECK(to_snapshot(must(load_bytes(apart, {.side = side::device}))) == apart[1]);
  check_fails(load_bytes({of_side("a.c", side::both)}, {.side = side::host}), error_code::unsupported,
              "choose the side");
  check_fails(load_bytes(apart, {.architectures = {"gfx90a"}}), error_code::unsupported, "GPU architectures");
}

TEST_CASE("load: a snapshot repeats the warnings that put its counts in doubt, and no others") {
  const coverage data = parse_tracefile("SF:a\nDA:1,1\nend_of_record\n");
  CHECK(to_snapshot(data, {.warnings = {{warning_kind::unused_pattern}}}) == to_snapshot(data));
  const std::string stale = to_snapshot(data, {.warnings = {{warning_kind::stale_profile, "f is stale"}}});
  warning_list warnings;
  const coverage again = must(load_bytes({stale}, {.on_warning = warnings.handler()}));
  check_contains(warnings.of(warning_kind::stale_profile), "0.covkit: this snapshot was made from");
  CHECK(to_snapshot(again, {.warnings = warnings.all()}) == stale);
}

TEST_CASE("load: a gate cannot pass on a snapshot that was saved with a doubt") {
  const scratch_folder folder;
  const gate any_rate{gate_kind::rate, must(threshold::parse("0"))};
  const coverage data = parse_tracefile("SF:a\nDA:1,1\nend_of_record\n");
  for (const std::string_view kind : {warning_kind::stale_profile, warning_kind::counts_without_binary,
                                      warning_kind::empty_folder, warning_kind::unused_pattern}) {
    must(save({.data = data, .warnings = {{kind}}}, {folder / "a.covkit"}));
    CHECK(must(judge(must(examine({folder / "a.covkit"})), {&any_rate, 1})).passed() == !blinds(kind, {&any_rate, 1}));
  }
}

}  // namespace load_snapshots_test
