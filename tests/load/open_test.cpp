// What load() offers to an embedder: bytes, formats of one's own, cancelling and an executor.
#include <atomic>
#include <stop_token>
#include <thread>

#include <covkit/load.hpp>
#include <covkit/load/call_graph.hpp>
#include <covkit/load/gcov_data.hpp>
#include <covkit/load/profile.hpp>

#include "support/coverage.hpp"
#include "support/random_tracefile.hpp"

namespace load_open_test {

using namespace covkit;
using namespace testing;

constexpr std::string_view section = "SF:a.c\nDA:1,1\nend_of_record\n";

/// "HITS PATH" stands for one run of the first line.
input_format hits_format() {
  const auto read = [](input_reading& in) -> result<void> {
    const std::string_view path = in.bytes().substr(5);
    if (path.empty()) return error{error_code::truncated, "no path", {in.options().name}};
    file_builder file;
    file.start({.path = path});
    file.add_line(1, 1);
    COVKIT_ASSIGN(const file_view* view, file.finish());
    return in.put(*view);
  };
  return {"hits", [](std::string_view bytes) { return bytes.starts_with("HITS "); }, read, {".hits"}};
}

TEST_CASE("load: bytes count as the same file would, each under its own test name and base folder") {
  const coverage data = must(load(
      {{.name = "one", .bytes = section, .test_name = "t", .base_folder = "/x"}, {.name = "two", .bytes = section}}));
  CHECK(counts_of(data) == point_counts{{"/x/a.c t line 1", 1}, {"a.c  line 1", 1}});
  check_fails(load({{.name = "upload 7", .bytes = "SF:a\nDA:x\n"}}), error_code::malformed, "upload 7:2");

  const std::string names[] = {data_path("gcov/gcc-12/flow.gcno"), data_path("gcov/gcc-12/main.gcno")};
  CHECK(points(must(load({{names[0], names[1]}}))) == points(must(load({names[0], names[1]}))));

  const std::string notes = read_data("gcov/gcc-12/flow.gcno");
  const std::string counters = read_data("gcov/gcc-12/flow.gcda");
  const std::string on_disk = data_path("gcov/gcc-12/flow.gcno");
  const coverage twice = must(load({{.name = "flow.gcno", .bytes = notes},
                                    {.name = "flow.gcda", .bytes = counters, .test_name = "a"},
                                    {.name = "flow.gcda", .bytes = counters, .test_name = "b"}}));
  CHECK(twice.files().size() == 2 * must(load({on_disk})).files().size());
  CHECK(points(must(load({{.name = "n", .bytes = notes}, {.name = "n.gcda", .bytes = counters}}))) ==
        points(must(load({on_disk}))));
  // An upload's name must not bring in the file that lies beside its namesake.
  CHECK(points(must(load({{.name = on_disk, .bytes = notes}}))) ==
        points(must(load({on_disk}, {.objects = gcov_objects::baseline}))));
}

TEST_CASE("load: a format of one's own is found in folders, filtered and skipped as the built-in ones are") {
  const scratch_folder folder;
  folder.write("runs/1.hits", "HITS ./a.c");
  folder.write("runs/2.hits", "HITS b.c");
  folder.write("runs/3.hits", "HITS ");
  const std::vector inputs{folder / "runs", folder.write("t.info", section)};
  input_formats table = formats::all();
  table.push_back(hits_format());
  check_fails(load(inputs, {}, table), error_code::truncated, "3.hits");
  CHECK(counts_of(must(load(inputs, {.exclude = {"b.c"}, .keep_going = true}, table))) ==
        point_counts{{"a.c  line 1", 2}});
  CHECK(recognise(section, table)->name == "lcov");
  CHECK(recognise(read_data("gcov/gcc-12/flow.gcda"), table)->name == "gcov");
  CHECK(recognise("what?", table) == nullptr);
  check_fails(load({inputs[1]}, {}, {hits_format()}), error_code::unsupported, "formats hits, found \"SF:a.c");
}

TEST_CASE("load: an option that needs the extras is an error in a table without them") {
  const std::vector<input> inputs{{.name = "one", .bytes = section, .test_name = "t"}};
  CHECK(counts_of(must(load(inputs, {}, {formats::lcov()}))) == point_counts{{"a.c t line 1", 1}});
  check_fails(load(inputs, {.index_tests = true}, {formats::lcov()}), error_code::argument, "formats::extras()");
  for (const input_format& row : {formats::extras(), formats::snapshot()}) {
    const coverage indexed = must(load(inputs, {.index_tests = true}, {formats::lcov(), row}));
    CHECK(indexed.tests().size() == 1);
  }
}

TEST_CASE("load: cancelling is an error, also with keep_going and allow_empty, and for every loader") {
  std::stop_source source;
  const auto cancel = [&](std::string_view) { return source.request_stop(); };
  check_fails(load({{.name = "a", .bytes = section}},
                   {.keep = cancel, .keep_going = true, .allow_empty = true, .stop = source.get_token()}),
              error_code::cancelled, "cancelled");
  const scratch_folder folder;
  const profile_load_options stopped{.keep_going = true, .stop = source.get_token()};
  check_fails(load_profile({data_path("profiles/clang-22")}, stopped), error_code::cancelled, "");
  check_fails(gcov::merge_data({data_path("gcov/gcc-12")}, folder / "out", stopped), error_code::cancelled, "");
  check_fails(load_call_graph({"absent"}, {.stop = source.get_token()}), error_code::cancelled, "");
}

TEST_CASE("load: an executor may run its jobs at once, late or never") {
  const std::vector<input> inputs(8, {.name = "a", .bytes = section});
  std::vector<std::function<void()>> late;
  std::vector<std::thread> pool;
  const executor kinds[] = {[](const std::function<void()>& job) { job(); },
                            [&](std::function<void()> job) { late.push_back(std::move(job)); },
                            [&](std::function<void()> job) { pool.emplace_back(std::move(job)); }};
  for (const executor& each : kinds) {
    CHECK(counts_of(must(load(inputs, {.threads = 4, .executor = each}))) == point_counts{{"a.c  line 1", 8}});
  }
  CHECK(late.size() >= 3);
  for (const auto& job : late) job();
  for (std::thread& each : pool) each.join();
}

#ifdef __cpp_exceptions
TEST_CASE("load: an exception in another thread reaches the caller") {
  std::atomic<bool> thrown{false};
  const auto keep = [&, caller = std::this_thread::get_id()](std::string_view) {
    if (std::this_thread::get_id() != caller && !thrown.exchange(true)) throw std::bad_alloc();
    while (!thrown) std::this_thread::yield();
    return true;
  };
  const std::vector<input> inputs{{.name = "a", .bytes = section},
                                  {.name = "b", .bytes = "SF:b\nDA:1,1\nend_of_record\n"}};
  bool caught = false;
  try {
    static_cast<void>(load(inputs, {.keep = keep, .threads = 2}));
  } catch (const std::bad_alloc&) {
    caught = true;
  }
  CHECK(caught);
}
#endif

TEST_CASE("loaders: all four pass over an empty folder with a warning, and count overlapping folders once") {
  const scratch_folder folder;
  const std::string objects = data_path("gcov/gcc-12");
  const std::string runs = data_path("profiles/clang-22");
  warning_list heard;
  CHECK(points(must(load({objects, folder.path(), objects + "/../gcc-12"}, {.on_warning = heard.handler()}))) ==
        points(must(load({objects}))));
  const auto first_counts = [](const profile& of) { return std::string(of.functions()[0].counters.bytes()); };
  CHECK(first_counts(must(load_profile({runs, folder.path(), runs + "/run1.profraw"},
                                       {.on_warning = heard.handler()}))) == first_counts(must(load_profile({runs}))));
  must(load_call_graph({data_path("callgrind/dispatch/profile.callgrind"), folder.path()},
                       {.on_warning = heard.handler()}));
  must(gcov::merge_data({objects, folder.path(), objects}, folder / "out", {.on_warning = heard.handler()}));
  CHECK(read_file(folder / "out/flow.gcda") == read_file(objects + "/flow.gcda"));
  const std::string warnings = heard.of(warning_kind::empty_folder);
  CHECK(std::count(warnings.begin(), warnings.end(), '\n') == 4);
}

}  // namespace load_open_test
