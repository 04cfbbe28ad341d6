#include <covkit/load.hpp>
#include <covkit/load/detail/tracefile_pieces.hpp>

#include "support/coverage.hpp"
#include "support/random_tracefile.hpp"

namespace load_tracefiles_test {

using namespace covkit;
using namespace testing;

constexpr std::string_view good_section = "SF:/b/a.c\nDA:1,1\nend_of_record\n";

TEST_CASE("load: a section without counts that comes again adds nothing, and one that differs in a byte is read") {
  const std::string idle = "SF:a.c\nDA:1,0\nDA:2,0\nend_of_record\n";
  const auto sum = [](const std::string& text) { return counts_of(must(load({{.name = "t", .bytes = text}}))); };
  const std::string ran = "SF:a.c\nDA:1,0\nDA:2,3\nend_of_record\n";
  CHECK(sum(idle + idle + ran + idle + ran) == point_counts{{"a.c  line 1", 0}, {"a.c  line 2", 6}});
  CHECK(sum(idle + "SF:a.c\nDA:1,0\nDA:3,0\nend_of_record\n").size() == 3);
  CHECK(sum(idle + "TN:t\n" + idle).size() == 4);
  CHECK(counts_of(must(load({{.name = "1", .bytes = idle}, {.name = "2", .bytes = idle, .test_name = "t"}}))).size() ==
        4);
  const std::string damaged = idle + idle + "SF:b.c\nDA:x\n";
  check_fails(load({{.name = "t", .bytes = damaged}}), error_code::malformed, "t:10");
  CHECK(counts_of(must(load({{.name = "1", .bytes = damaged}, {.name = "2", .bytes = idle}}, {.keep_going = true})))
            .size() == 2);
}

TEST_CASE("load: each rough case gives its stated result, warning or error") {
  const std::vector<std::string> firsts = data_files("lcov/rough/*/input1.info");
  CHECK(firsts.size() == 29);
  for (const std::string& first : firsts) {
    const std::string folder(detail::parent_path(first));
    CAPTURE(folder);
    warning_list heard;
    const auto data = load(data_files(detail::concat("lcov/rough/", detail::base_name(folder), "/input*")),
                           {.on_warning = heard.handler()});
    if (detail::path_exists(folder + "/expected.error")) {
      const std::string cause = read_file(folder + "/expected.error");
      check_contains(data ? "no error" : to_string(data.error()).substr(folder.size()), detail::trim(cause));
    } else {
      CHECK(counts_of(forget_test_names(must(data))) ==
            counts_of(parse_tracefile(read_file(folder + "/expected.info"))));
      CHECK(heard.all().empty() != detail::path_exists(folder + "/warns"));
    }
  }
}

TEST_CASE("tracefile: threads write the bytes that one writes, with a file too large for a block among small ones") {
  std::string text;
  for (int file = 0; file < 30; ++file) {
    text += detail::concat("SF:", file, ".c\n");
    for (int line = 1; line < (file == 9 ? 40'000 : 2'000); ++line)
      text += detail::concat("DA:", line, ',', file, '\n');
    text += "end_of_record\n";
  }
  const coverage data = parse_tracefile(text);
  CHECK(to_tracefile(data, {.threads = 3}) == to_tracefile(data));
}

TEST_CASE("load: the bytes do not depend on the threads, and errors in a cut-up file have their true line") {
  const scratch_folder folder;
  const std::string part = tracefile_maker(3).next();
  std::string text;
  while (text.size() < 2'300'000) text += part + '#' + std::string(100'000, ' ') + "\nSF:x\nDA:1,1\nend_of_record\n";
  const std::string path = folder.write("large.info", text);
  CHECK(detail::cut_tracefile(text, 4, 1).size() == 4);
  CHECK(to_tracefile(must(load({path}, {.threads = 3}))) == to_tracefile(parse_tracefile(text)));
  const auto line = std::count(text.begin(), text.end(), '\n') + 2;
  check_fails(load({folder.write("bad.info", text + "SF:y\nDA:1,x\n")}, {.threads = 2}), error_code::malformed,
              detail::concat("bad.info:", line, ':'));

  tracefile_maker maker(4);
  std::vector<std::string> shards(12);
  for (std::size_t i = 0; i < shards.size(); ++i) shards[i] = folder.write(std::to_string(i), maker.next());
  const std::string bytes = to_tracefile(must(load(shards, {.threads = 1})));
  CHECK(counts_of(parse_tracefile(bytes)) == maker.expected());
  for (const std::size_t threads : {2U, 5U}) CHECK(to_tracefile(must(load(shards, {.threads = threads}))) == bytes);
}

TEST_CASE("load: a test name holds across the pieces of a cut-up file") {
  const scratch_folder folder;
  const std::string padding = '#' + std::string(1'100'000, ' ') + '\n';
  const auto section = [&](std::string_view path, std::string_view inside = {}) {
    return detail::concat("SF:", path, "\r\nFN:1,TN:not_a_test\r\n", inside, padding, "DA:1,1\r\nend_of_record\r\n");
  };
  const std::string text = section("a") + " TN:one\r\n" + section("b") + section("c") + section("d", "TN:two\n") +
                           section("e") + section("f") + "TN:unused\nNEW:1\n";
  const std::string path = folder.write("named.info", text);
  CHECK(detail::cut_tracefile(text, 2, 1).size() >= 4);
  const coverage data = must(load({path}, {.threads = 2}));
  std::string names;
  for (const file_view& file : data.files()) names += detail::concat(file.path, '=', file.test_name, ' ');
  CHECK(names == "a= b=one c=one d=one e=two f=two ");
}

TEST_CASE("load: with keep_going a bad input adds nothing, not even its good start, and each one is listed") {
  const scratch_folder folder;
  const std::vector inputs{folder.write("good", good_section),
                           folder.write("cut", std::string(good_section) + "SF:b\nDA:1"), folder / "absent",
                           folder.path()};
  check_fails(load({inputs[0], inputs[1], inputs[2]}), error_code::truncated, "cut:5");
  warning_list heard;
  CHECK(points(must(load(inputs, {.keep_going = true, .on_warning = heard.handler()}))) ==
        points(parse_tracefile(good_section)));
  CHECK(heard.all().size() == 3);
  for (const std::string_view name : {"cut:5", "absent", "the folder holds no"})
    check_contains(heard.of("skipped"), name);
  check_fails(load({folder.write("v1", "SF:a\nVER:1\nDA:1,1\nend_of_record\n"),
                    folder.write("v2", "SF:a\nVER:2\nDA:1,1\nend_of_record\n")},
                   {.keep_going = true}),
              error_code::mismatch, "revisions");
}

TEST_CASE("load: no coverage at all is an error, but none left after the filters is not") {
  const scratch_folder folder;
  const std::string good = folder.write("good.info", good_section);
  for (const std::string_view nothing : {"", "TN:\n", "SF:a\nLF:0\nLH:0\nend_of_record\n"}) {
    check_fails(load({folder.write("empty", nothing)}), error_code::no_data, "no coverage");
    check_fails(load_diff({folder / "empty"}, {}), error_code::no_data, "no coverage");
  }
  check_fails(load({folder.path()}), error_code::no_data, "no .gcno");
  CHECK(must(load({folder / "empty", folder.path()}, {.allow_empty = true})).empty());
  CHECK(must(load({good}, {.exclude = {"*"}})).empty());
  check_fails(load_diff({good}, {}, {}, {.exclude = {"*"}}), error_code::no_data, "empty");
}

TEST_CASE(
    "load: paths are mapped before the patterns, lists are read as editors save them, and progress ends complete") {
  const scratch_folder folder;
  const std::string good = folder.write("a b.info", good_section);
  const std::string list = folder.write("list", "\xEF\xBB\xBF" + good + " \r\n\r\n# note\r\n" + good);
  warning_list heard;
  progress last;
  const coverage data =
      must(load({"@" + list}, {.map = {{"/b", "/src"}},
                               .rename = [](std::string_view path) { return std::string(path) + "pp"; },
                               .include = {"/src/*.cpp"},
                               .exclude = {"/b/*"},
                               .on_warning = heard.handler(),
                               .on_progress = [&](const progress& now) { last = now; }}));
  CHECK(counts_of(data) == point_counts{{"/src/a.cpp  line 1", 2}});
  check_contains(heard.of("unused-pattern"), "\"/b/*\"");
  CHECK((last.total != 0 && last.done == last.total));
  check_fails(load({"@" + folder.write("binary", std::string(9, '\0'))}), error_code::malformed, "list of file names");
}

}  // namespace load_tracefiles_test
