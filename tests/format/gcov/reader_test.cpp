#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <covkit/algorithm/filter.hpp>
#include <covkit/codec/inflate.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/gcov/json_reader.hpp>
#include <covkit/format/gcov/reader.hpp>

#include "support/gcov_files.hpp"

namespace gcov_reader_test {

using namespace covkit;
using namespace testing;

result<coverage> solve(const std::string& notes, const std::string& data, read_options options = {}) {
  gcov::profile counters;
  if (!data.empty()) {
    COVKIT_ASSIGN(counters, gcov::profile::read(data, {"a.gcda", options.on_warning}));
  }
  options.name = "a.gcno";
  return collect(gcov::reader(notes, counters, options));
}

coverage capture(const std::string& folder, const gcov::reader_options& how = {}, const std::string& pattern = "*") {
  merger sum;
  for (const std::string& path : data_files("gcov/" + folder + "/*.gcno")) {
    const std::string notes = read_file(path);
    const std::string data = path.substr(0, path.size() - 2) + "da";
    const gcov::profile counters =
        detail::path_exists(data) ? must(gcov::profile::read(read_file(data))) : gcov::profile();
    must(feed(gcov::reader(notes, counters, {}, how) | extract({pattern}), sum));
  }
  return sum.take();
}

/// Blocks 2 and 3 on lines 1 and 2, with a way round 3. Block 4 is the last, which gcov never attaches.
gcov_file decision(std::string_view version = "B22*") {
  gcov_file notes = gcov_file::notes(version);
  notes.function(1, 5).arcs({0, 2, 4}).arcs({2, 3, 4, 4, 1}).arcs({3, 4, 1}).arcs({4, 1, 1});
  return notes.lines(2, {1}).lines(3, {2});
}

std::string counts(const std::vector<std::uint64_t>& values, std::string_view version = "B22*") {
  return gcov_file::data(version).counters_of(1).counters(values).ended();
}

std::vector<std::uint32_t> start_columns(const coverage& data) {
  std::vector<std::uint32_t> columns;
  for (const file_view& file : data.files()) {
    for (const function& key : file.functions.keys) columns.push_back(key.start_column);
  }
  return columns;
}

TEST_CASE("gcov: every compiler's notes give the counts of its own gcov") {
  const std::vector<std::string> cases = data_files("gcov/*/expected.info");
  CHECK(cases.size() >= 18);
  for (const std::string& path : cases) {
    const std::string folder(detail::base_name(detail::parent_path(path)));
    CAPTURE(folder);
    check_same_points(capture(folder), gcov_expected(folder));
  }
}

TEST_CASE("gcov: end lines, kinds of branch and conditions are those of gcov's JSON") {
  for (const bool drop : {false, true}) {
    const gcov::reader_options how{.drop_exception_branches = drop};
    merger sum;
    for (const std::string& path : data_files("gcov/gcc-14-conditions/*.json.gz")) {
      const std::string json = must(detail::gunzip(read_file(path), {}));
      must(feed(gcov::json_reader(json, {}, how), sum));
    }
    const coverage got = capture("gcc-14-conditions", how);
    const coverage wanted = sum.take();
    check_same_points(got, wanted, "LFEBKC");
    CHECK(start_columns(got) == start_columns(wanted));
    CHECK(start_columns(got).front() != 0);
    CHECK(detail::contains(gcov_listing(got, "BK"), " e") == !drop);
    check_contains(gcov_listing(got, "C"), "flow.c:10 0/1f=1, flow.c:10 0/1t=0");
  }
}

TEST_CASE("gcov: a filter changes nothing in the files that it keeps, though code is inlined across files") {
  for (const std::string folder : {"gcc-12", "gcc-16-O2", "gcc-7", "clang-22"}) {
    for (const std::string pattern : {"*/mixed.h", "*/mixed.c", "*/shapes.hpp"}) {
      CAPTURE(folder + pattern);
      check_same_points(capture(folder, {}, pattern), must(collect(gcov_expected(folder).read() | extract({pattern}))));
    }
  }
}

TEST_CASE("gcov: a function outside the filter is not solved") {
  const std::string notes = decision().bytes;
  const gcov::profile counters = must(gcov::profile::read(counts({5, 2})));
  const read_options no_work{.limits = {.graph_steps = 1}};
  check_fails(collect(gcov::reader(notes, counters, no_work)), error_code::limit, "graph_steps");
  CHECK(must(collect(gcov::reader(notes, counters, no_work) | extract({"*/b.c"}))).empty());
}

TEST_CASE("gcov: names start from the compile folder or the base folder, and spellings of one file unite") {
  const std::string notes = decision().lines(3, {7}, "x/../a.c").lines(2, {0xffffffff}, "/usr/./b.h").bytes;
  CHECK(gcov_listing(must(solve(notes, counts({5, 2}))), "L") ==
        "/build/a.c:1=5, /build/a.c:2=2, /build/a.c:7=2, /usr/b.h:4294967295=5");
  CHECK(must(collect(gcov::reader(notes, {}, {}, {.base_folder = "/else"}))).files()[0].path == "/else/a.c");
}

TEST_CASE("gcov: an object that never ran has zeros and branches that were not reached") {
  CHECK(gcov_listing(must(solve(decision().bytes, ""))) ==
        "/build/a.c:1 b0=-, /build/a.c:1 b1=-, /build/a.c:1 f1=0, /build/a.c:1=0, /build/a.c:2=0");
  CHECK(must(solve(gcov_file::notes().bytes, "")).empty());
}

TEST_CASE("gcov: the end mark tells clang from the GCC whose version it borrows") {
  const std::string notes = decision("B11*").lines(2, {3}).bytes;
  check_contains(gcov_listing(must(solve(notes, counts({5, 2}, "B11*"))), "B"), "a.c:1 b0=2");
  // Clang reports a block's branches on its last line only.
  CHECK(gcov_listing(must(solve(notes + std::string(8, '\0'), counts({5, 2}, "B11*"))), "B") ==
        "/build/a.c:3 b0=2, /build/a.c:3 b1=3");
}

TEST_CASE("gcov: what is odd but readable is a warning") {
  warning_list warnings;
  const read_options options{.on_warning = warnings.handler()};
  check_contains(gcov_listing(must(solve(decision().bytes, counts({2, 5}), options))), "1 b0=5, /build/a.c:1 b1=0");
  check_contains(warnings.of("negative-count"), "-fprofile-update=atomic");

  must(solve(gcov_file::notes().function(1, 4).arcs({0, 2, 0}).arcs({2, 3, 1, 3, 1}).arcs({3, 1, 1}).bytes, counts({1}),
             options));
  check_contains(warnings.of("unsolvable-graph"), "f1");

  must(solve(decision().record(0x01990000, "new tag").bytes, gcov_file::data().counters_of(9).ended(), options));
  check_contains(warnings.of("unknown-functions"), "1 function that a.gcno lacks");
}

TEST_CASE("gcov: an unknown version is read with a warning if it parses cleanly, and is an error otherwise") {
  warning_list warnings;
  check_same_points(must(solve(decision("C31*").bytes, counts({5, 2}, "C31*"), {.on_warning = warnings.handler()})),
                    must(solve(decision().bytes, counts({5, 2}))));
  check_contains(warnings.of("newer-version"), "GCC 23.1");

  const std::string longer = gcov_file::pack({2, 0, 0, 9});
  must(solve(decision().record(0x01450000, longer).bytes, ""));
  check_fails(solve(decision("C31*").record(0x01450000, longer).bytes, ""), error_code::unsupported, "--json-format");
  check_fails(solve(decision("C31*").bytes, counts({5, 2}, "C31*") + "more"), error_code::unsupported, "GCC 23.1");
}

TEST_CASE("gcov: data from another build is an error that says what to do") {
  const std::string notes = decision().bytes;
  check_fails(solve(notes, gcov_file::data("B22*", 8).ended()), error_code::mismatch,
              "a.gcda: stamp 0x00000008 differs from 0x00000007 in a.gcno; the data is from another build: delete");
  check_fails(solve(notes, gcov_file::data().counters_of(1, 12).counters({5, 2}).ended()), error_code::mismatch,
              "the checksum of \"f1\"");
  check_fails(solve(decision().function(2, 2).arcs({0, 1, 0}).bytes, counts({5})), error_code::mismatch,
              "the number of counters of \"f1\"");
  check_fails(solve(notes, counts({5, 2, 1})), error_code::truncated, "fewer arcs");
}

TEST_CASE("gcov: damaged notes are errors with a place") {
  const auto fails = [](const std::string& notes, error_code code, std::string_view part) {
    gcov::reader files(notes, {}, {.name = "a.gcno", .limits = {.declared_items = 100}});
    check_fails(files.next(), code, part);
    check_fails(files.next(), code, "a.gcno");
  };
  fails("", error_code::truncated, "the header");
  fails(counts({1}), error_code::malformed, "expected a gcov notes file");
  fails(gcov_file::notes("?22*").bytes, error_code::malformed, "expected a gcov version");
  fails(gcov_file::notes("406*").bytes, error_code::unsupported, "GCC 4.6");
  fails(decision().arcs({2, 5, 0}).bytes, error_code::malformed, "names a block");
  fails(decision().lines(5, {1}).bytes, error_code::malformed, "names a block");
  fails(decision().arcs({2, 3}).bytes, error_code::malformed, "too short");
  fails(decision().record(0x01410000, gcov_file::pack({2})).bytes, error_code::malformed, "two block counts");
  fails(decision().record(0x01470000, gcov_file::pack({2, 65})).bytes, error_code::malformed, "64 conditions");
  fails(decision().bytes + gcov_file::pack({0, 0, 1}), error_code::malformed, "expected the end");
  fails(decision().function(2, 3).function(3, 3).bytes, error_code::malformed, "\"f2\" has no flow graph");
  fails(decision().function(2, 3).bytes, error_code::truncated, "no flow graph");
  fails(decision().function(2, 4000000000).arcs({0, 1, 0}).bytes, error_code::limit, "declared_items");
  gcov_file repeats = decision();
  for (int i = 0; i < 60; ++i) repeats.lines(2, {1});
  fails(repeats.bytes, error_code::limit, "branches that \"f1\" repeats");
}

TEST_CASE("gcov: cut notes never pass for whole ones") {
  for (const std::string folder : {"gcc-7", "gcc-12", "clang-9", "clang-22"}) {
    const std::string notes = read_data("gcov/" + folder + "/unused.gcno");
    const std::string data = read_data("gcov/" + folder + "/unused.gcda");
    std::size_t silent = 0;
    for (std::size_t size = 0; size < notes.size(); ++size) {
      warning_list warnings;
      const result<coverage> got = solve(notes.substr(0, size), data, {.on_warning = warnings.handler()});
      check_contains(got ? "truncated" : to_string(got.error()), "truncated");
      if (got && warnings.of("unknown-functions").empty()) ++silent;
    }
    // GCC's notes have no end mark, so a cut between the last function's records of lines does not show.
    CHECK(silent <= (folder.starts_with("gcc") ? 8U : 0U));
  }
}

TEST_CASE("gcov: data that is cut, or whose tail is zeros, never loses a function in silence") {
  for (const std::string folder : {"gcc-7", "gcc-12", "clang-22"}) {
    const std::string notes = read_data("gcov/" + folder + "/jump.gcno");
    const std::string data = read_data("gcov/" + folder + "/jump.gcda");
    const std::string whole = gcov_listing(must(solve(notes, data)));
    const std::size_t last_function = data.rfind(gcov_file::pack({0x01000000, folder == "gcc-12" ? 12U : 3U}));
    for (std::size_t size = 1; size < data.size(); ++size) {
      CAPTURE(size);
      // Clang's file without its summary is what a kernel writes, and has all the counters.
      const result<coverage> cut = solve(notes, data.substr(0, size));
      if (cut && folder == "clang-22") {
        CHECK(gcov_listing(*cut) == whole);
      } else {
        check_fails(cut, error_code::truncated, "a.gcda");
      }
      if (size <= last_function)
        CHECK_FALSE(solve(notes, data.substr(0, size) + std::string(data.size() - size, '\0')));
    }
    // A program that overwrites a longer file leaves the end of that one.
    for (const std::size_t left : {8U, 64U})
      CHECK(gcov_listing(must(solve(notes, data + std::string(left, '\0')))) == whole);
  }
}

TEST_CASE("gcov: a kernel's data gives the same counts, with a warning if the notes go on after it") {
  warning_list warnings;
  const read_options options{.on_warning = warnings.handler()};
  const std::string data = gcov_file::data().counters_of(1).counters({5, 2}).bytes;
  check_same_points(must(solve(decision().bytes, data, options)), must(solve(decision().bytes, counts({5, 2}))));
  CHECK(warnings.all().empty());
  must(solve(decision().function(2, 2).arcs({0, 1, 0}).bytes, data, options));
  check_contains(warnings.of("missing-functions"), "lacks the last 1 function of a.gcno");
  CHECK(must(solve(gcov_file::notes("B11*").bytes + std::string(8, '\0'), gcov_file::data("B11*").bytes)).empty());
}

TEST_CASE("gcov: without arc counters there are conditions, and no line is said not to have run") {
  warning_list warnings;
  const read_options options{.on_warning = warnings.handler()};
  const std::string notes = decision("B53*").record(0x01470000, gcov_file::pack({2, 1})).bytes;
  const std::string data = gcov_file::data("B53*").counters_of(1).counters({1, 0}, 8).ended();
  CHECK(gcov_listing(must(solve(notes, data, options)), "LFBC") == "/build/a.c:1 0/1f=0, /build/a.c:1 0/1t=1");
  check_contains(warnings.of("no-arc-counters"), "a.gcda");
  CHECK(must(solve(decision("B53*").bytes, gcov_file::data("B53*").counters_of(1).counters({3}, 9).ended())).empty());
}

TEST_CASE("gcov: the rounded counts of gcov 9's JSON are read, with a warning") {
  warning_list warnings;
  const std::string_view json =
      R"({"files": [{"file": "a.c", "lines": [{"line_number": 1, "count": 1.23457e+06}]}], "gcc_version": "9.5.0"})";
  CHECK(gcov_listing(must(collect(gcov::json_reader(json, {.on_warning = warnings.handler()})))) == "a.c:1=1234570");
  check_contains(warnings.of("inexact-count"), "six digits");
}

TEST_CASE("gcov: small notes cannot declare as many blocks as large ones") {
  check_fails(solve(decision().function(2, 1000000).arcs({0, 1, 0}).bytes, ""), error_code::limit, "which allows");
}

/// A random graph in which every block lies on one of two lines, with the counts of random walks through it.
struct walked_graph {
  struct arc {
    std::uint32_t from, to;
    bool on_tree;
    std::uint64_t count;
  };
  std::uint32_t blocks;
  std::vector<std::uint32_t> lines;
  std::vector<arc> arcs;

  explicit walked_graph(std::mt19937& random) : blocks(5 + random() % 8), lines(blocks) {
    const auto below = [&](std::size_t end) { return static_cast<std::uint32_t>(random() % end); };
    for (std::uint32_t block = 2; block < blocks; ++block) {
      arcs.push_back({block == 2 ? 0 : block - 1, block, true, 0});
      if (block + 1 == blocks) break;
      lines[block] = below(5) == 0 ? 2 : 1;
      for (std::uint32_t extra = below(3); extra-- > 0;) arcs.push_back({block, 2 + below(blocks - 2), false, 0});
    }
    arcs.push_back({blocks - 1, 1, false, 0});
    for (std::uint32_t walk = 0, at = 0; walk < 5; walk += at == 1 ? 1 : 0, at = at == 1 ? 0 : at) {
      arc* taken = nullptr;
      while (taken == nullptr || taken->from != at) taken = &arcs[below(arcs.size())];
      ++taken->count;
      at = taken->to;
    }
  }

  coverage solved() const {
    gcov_file notes = gcov_file::notes().function(1, blocks);
    std::vector<std::uint64_t> measured;
    for (const arc& each : arcs) {
      notes.arcs({each.from, each.to, each.on_tree ? 1U : 0U});
      if (!each.on_tree) measured.push_back(each.count);
    }
    for (std::uint32_t block = 2; block + 1 < blocks; ++block) notes.lines(block, {lines[block]});
    return must(solve(notes.bytes, counts(measured)));
  }

  /// The definition: entries, and every elementary cycle in turn.
  std::uint64_t visits(std::uint32_t line) {
    covkit::detail::sort_stably(arcs.begin(), arcs.end(), [](const arc& a, const arc& b) { return a.to < b.to; });
    std::uint64_t total = 0;
    for (const arc& each : arcs) total += lines[each.to] == line && lines[each.from] != line ? each.count : 0;
    for (std::uint32_t start = 2; start < blocks; ++start) total += lines[start] == line ? cycles(start, start, {}) : 0;
    return total;
  }

  std::uint64_t cycles(std::uint32_t start, std::uint32_t at, const std::vector<arc*>& before) {
    std::uint64_t total = 0;
    for (arc& each : arcs) {
      const auto returns = [&](const arc* step) { return step->to == each.to; };
      if (each.from != at || each.to < start || lines[each.to] != lines[start]) continue;
      if (std::any_of(before.begin(), before.end(), returns)) continue;
      std::vector<arc*> path = before;
      path.push_back(&each);
      std::uint64_t turns = each.to == start ? each.count : 0;
      for (const arc* step : path) turns = std::min(turns, step->count);
      for (arc* step : path) step->count -= turns;
      total += each.to == start ? turns : cycles(start, each.to, path);
    }
    return total;
  }
};

TEST_CASE("gcov: the search for loops gives what listing every cycle gives") {
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    walked_graph graph(random);
    const coverage got = graph.solved();
    const auto lines = got.files()[0].lines;
    for (std::size_t i = 0; i < lines.size(); ++i) CHECK(lines.counts[i] == walked_graph(graph).visits(lines.keys[i]));
  }
}

TEST_CASE("gcov: a loop of 50,000 blocks on one line needs no deep stack, from GCC or clang") {
  constexpr std::uint32_t last = 50000;
  for (const std::uint32_t stamp : {7U, 22U}) {  // Clang's graph checksum is its stamp.
    gcov_file notes = gcov_file::notes("B11*", stamp).function(1, last + 2).arcs({0, 2, 1});
    for (std::uint32_t block = 2; block < last; ++block) notes.arcs({block, block + 1, 1}).lines(block, {1});
    notes.arcs({last, 2, 0, last + 1, 0}).lines(last, {1}).arcs({last + 1, 1, 1});
    const std::string data = gcov_file::data("B11*", stamp).counters_of(1).counters({4, 3}).ended();
    CHECK(gcov_listing(must(solve(notes.bytes + std::string(stamp == 22 ? 8 : 0, '\0'), data)), "L") ==
          "/build/a.c:1=7");
  }
}

}  // namespace gcov_reader_test
