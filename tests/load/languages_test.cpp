// load() on the reports of other languages: recognition, where their sources start, and one gate for all.
#include <covkit/algorithm/gate.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/load.hpp>

#include "support/coverage.hpp"

namespace load_languages_test {

using namespace covkit;
using namespace testing;
using detail::concat;

std::string sample(std::string_view name) { return read_data(concat("languages/", name)); }
std::string sample_path(std::string_view name) { return data_path(concat("languages/", name)); }
result<coverage> from_bytes(std::string_view bytes) { return load({{.name = "in", .bytes = bytes}}); }

std::string paths(const scratch_folder& top, const std::string& input, const warning_handler& on_warning = {}) {
  std::string text;
  for (const file_view& file : must(load({input}, {.on_warning = on_warning, .root = top.path()})).files()) {
    text += concat(detail::with_separator(file.path, '/'), ' ');
  }
  return text;
}

TEST_CASE("load: a report is recognised by its content, whatever the order of its keys") {
  const input_formats table = formats::all();
  const auto name_of = [&](std::string_view text) {
    const input_format* const format = recognise(text, table);
    return format != nullptr ? format->name : "none";
  };
  for (const std::string_view file : {"go/cover.out", "jacoco/jacoco.xml", "istanbul/coverage-final.json",
                                      "llvm-json/export.json", "gcovr/coverage.json", "coveragepy/old.json"}) {
    CHECK(name_of("\xEF\xBB\xBF" + sample(file)) == file.substr(0, file.find('/')));
  }
  CHECK(name_of(R"({"files":[{"file":"\":","lines":[]}],"gcovr/format_version":"0.3"})") == "gcovr");
  CHECK(name_of(R"({"files":[],"gcc_version":"9.3.0"})") == "gcov-text");
  CHECK(name_of("<?xml version='1.0'?><!-- <report> --><coverage><sources/></coverage>") == "cobertura");
  // These are left for a caller's own row.
  CHECK(name_of(R"({"mine":{"gcc_version":1}})") == "none");
  CHECK(name_of("<coverage><project/></coverage>") == "none");
}

TEST_CASE("load: a kind of file that covkit does not read is named, and damage is called damage") {
  using namespace std::string_view_literals;
  const std::string_view cases[][2] = {
      {"<?xml version='1.0'?><coverage clover='3.2.0'><project/></coverage>", "in: this is a Clover report"},
      {"<CoverageSession><Summary/></CoverageSession>", "reportgenerator"},
      {R"({"result":[{"scriptId":"4","url":"file:///a.js","functions":[]}]})", "c8 report"},
      {"\x01\xc0\xc0\x10\x07\x10", "jacococli.jar report"},
      {"\0cvm\x01\0\0\0"sv, "go tool covdata textfmt"},
      {R"({"a.dll":{"A.cs":{"A":{"A::F":{"Lines":{"3":1}}}}}})", "Coverlet"},
      {R"({"files":[{"path":["a.rs"],"content":"","traces":[]}]})", "tarpaulin"},
      {R"({"coveredLines":1,"targets":[{"executableLines":2}]})", "xccov"},
      {R"([{"url":"a.js","scriptId":"1","functions":[]}])", "v8-to-istanbul"},
      {R"({"RSpec":{"coverage":{"/a.rb":{"lines":[1,null]}}}})", "SimpleCov"},
      {R"({"coverage":{"a.c":{"1":0}}})", "an upload for Codecov"},
      {R"({"schema":"covkit-coverage","version":1,"root":"","has_patch":false})", "covkit's own JSON report"},
      {R"([{"statementMap":{}}])", "it is an array"},
      {"main:184:0\n 1: 4\n 2: 180\n", "a sample profile"},
      {R"({"name":"app","version":1})", R"(its keys start with "name", "version")"},
      {"<project/>", "found the root element \"project\""}};
  for (const auto& each : cases) check_fails(from_bytes(each[0]), error_code::unsupported, each[1]);
  check_fails(from_bytes(sample("istanbul/expected-summary.json")), error_code::unsupported, "Istanbul's summary");
  check_fails(from_bytes(sample("gcovr/expected-summary.json")), error_code::unsupported, "gcovr's summary");
  check_fails(from_bytes(R"({"data":[{"fi)"), error_code::truncated, "truncated");
  check_fails(from_bytes("<?xml version='1.0'?><rep"), error_code::truncated, "truncated");
  check_fails(from_bytes("{}"), error_code::no_data, "no coverage");
}

TEST_CASE("load: an import path starts at the go.mod that declares it, wherever the profile is") {
  const scratch_folder top;
  top.write("go.mod", "// module wrong\nmodule example.org/app/v2 // the second\n");
  top.write("tools/go.mod", "module \"example.org/app/v2/gen\"\r\n");
  for (const char* copy : {"lib", "old/lib"}) top.write(concat(copy, "/go.mod"), "module example.org/lib\n");
  for (const char* file : {"cmd/a.go", "tools/b.go", "lib/c.go", "old/lib/c.go"}) top.write(file, "");
  std::string profile = "mode: set\n";
  for (const char* file : {"app/v2/cmd/a.go", "app/v2/gen/b.go", "lib/c.go", "library/c.go"}) {
    profile += concat("example.org/", file, ":1.1,1.2 1 1\n");
  }
  const std::string input = top.write("reports/cover.out", profile);
  warning_list heard;
  CHECK(paths(top, input, heard.handler()) == "cmd/a.go example.org/lib/c.go example.org/library/c.go tools/b.go ");
  check_contains(heard.of(warning_kind::ambiguous_source), "may be lib/c.go or old/lib/c.go");
  top.write("go.work", "go 1.22\nuse (\n\t.\n\t./lib\n)\n");
  CHECK(paths(top, input) == "cmd/a.go example.org/library/c.go lib/c.go tools/b.go ");
  CHECK(must(load({input})).files()[0].path == "example.org/app/v2/cmd/a.go");
}

TEST_CASE("load: a JaCoCo file is found below the source root of its own module") {
  const scratch_folder top;
  for (const char* file : {"core/src/main/java/p/Util.java", "web/src/main/java/p/Util.java",
                           "web/src/main/kotlin/p/Page.kt", "notes/p/Gone.java"}) {
    top.write(file, "");
  }
  top.write("web/src/main/kotlin/Flat.kt", "// A comment.\npackage p\n");
  const auto package = [](std::initializer_list<const char*> names) {
    std::string xml = "<package name='p'>";
    for (const char* name : names) xml += concat("<sourcefile name='", name, "'><line nr='1' ci='1'/></sourcefile>");
    return xml + "</package>";
  };
  const std::string util = package({"Util.java"});
  const auto placed = [&](std::string_view where, const std::string& body, const warning_handler& on_warning = {}) {
    return paths(top, top.write(concat(where, "/jacoco.xml"), concat("<report name='x'>", body, "</report>")),
                 on_warning);
  };
  CHECK(placed("web/target/site", util) == "web/src/main/java/p/Util.java ");
  CHECK(placed("reports", package({"Util.java", "Page.kt", "Flat.kt", "Gone.java"})) ==
        "p/Gone.java web/src/main/java/p/Util.java web/src/main/kotlin/Flat.kt web/src/main/kotlin/p/Page.kt ");
  CHECK(placed("web/target", concat("<group name='web'>", util, "</group><group name='core'>", util, "</group>")) ==
        "core/src/main/java/p/Util.java web/src/main/java/p/Util.java ");
  warning_list heard;
  CHECK(placed("reports", util, heard.handler()) == "p/Util.java ");
  check_contains(heard.of(warning_kind::ambiguous_source), "may be core/src/main/java/p/Util.java or web/");
}

TEST_CASE("load: one call gates a change to C, C++, Go, Java, JavaScript and Python, with no mapped path") {
  const scratch_folder top;
  for (const std::string& file : data_files("languages/*")) {
    std::string text = read_file(file);
    const std::string name = file.substr(sample_path("").size());
    // The two tools that record absolute paths ran in this checkout.
    const std::string home = detail::with_separator(top / name.substr(0, name.find('/')), '/');
    for (std::size_t at = 0; name.ends_with(".json") && (at = text.find("\"/project", at)) != text.npos;
         at += home.size()) {
      text.replace(at + 1, std::string_view("/project").size(), home);
    }
    top.write(name, text);
  }
  std::string diff;
  const auto change = [&](std::string_view file, int line) {
    const std::string source = sample(file);
    std::string_view rest = source;
    for (int i = 1; i < line; ++i) detail::take_until(rest, '\n');
    diff += concat("--- a/", file, "\n+++ b/", file, "\n@@ -", line, " +", line, " @@\n-old\n+",
                   detail::take_until(rest, '\n'), '\n');
  };
  change("gcovr/src/leap.c", 2);
  change("llvm-json/src/pick.cpp", 9);
  change("go/grade.go", 11);
  change("jacoco/src/main/java/org/example/till/Till.java", 8);  // It never ran.
  change("istanbul/lib/price.js", 8);
  change("coveragepy/stock.py", 6);  // Nor did this.
  const findings found =
      must(examine({top / "gcovr/coverage.json", top / "llvm-json/instances.json", top / "go/cover.out",
                    top / "jacoco/jacoco.xml", top / "istanbul/coverage-final.json", top / "coveragepy/coverage.json"},
                   {.patch = must(unified_diff::read(diff)), .root = top.path()}, {.root = top.path()}));
  const gate gates[] = {{gate_kind::all_measured}, {gate_kind::rate, must(threshold::parse("70"))}};
  const verdict outcome = must(judge(found, gates));
  CHECK(outcome.doubts.empty());
  CHECK(outcome.failures.size() == 1);
  for (const failed_gate& each : outcome.failures) CHECK(each.figure == tally{6, 4});
}

TEST_CASE("load: a gcov stream has the counts that gcov gives, and joined runs add up") {
  const std::string stream = sample("gcov-stream/stream.bin");
  const auto with_notes = [](std::string_view bytes) {
    return load({{.name = sample_path("gcov-stream/build")}, {.name = "in", .bytes = bytes}});
  };
  check_contains(points(must(with_notes(stream))),
                 "DA:1,1\nDA:2,1\nDA:3,4\nDA:4,3\nDA:5,27\nDA:6,24\nDA:8,1\nDA:11,0\n");
  check_contains(points(must(with_notes(stream + stream + std::string(9, '\0')))), "DA:5,54\n");
  for (const std::size_t lost : {1U, 4U, 30U, 240U}) {
    check_fails(with_notes(std::string_view(stream).substr(0, stream.size() - lost)), error_code::truncated, "in: ");
  }
  check_fails(with_notes("boot\n" + stream), error_code::unsupported, "a gcov stream with other bytes before it");
  check_fails(with_notes("6e6663672a343442\n"), error_code::unsupported, "a gcov stream written as text");
  check_fails(with_notes(stream + "reset\n"), error_code::malformed, "in: byte 252: expected the next object");
}

TEST_CASE("load: the members of a thin archive are the files beside it, unless it is given as bytes") {
  const std::string archive = sample_path("thin-archive/libthin.a");
  const std::string profile = sample_path("thin-archive/run.profraw");
  CHECK(points(must(load({archive, profile}))) == points(parse_tracefile(sample("thin-archive/expected.info"))));
  const std::string bytes = read_file(archive);
  check_fails(load({{.name = archive, .bytes = bytes}, {.name = profile}}), error_code::unsupported, "a thin archive");
  const scratch_folder elsewhere;
  check_fails(load({elsewhere.write("libthin.a", bytes), profile}), error_code::io,
              "gcd.o, which this thin archive lists");
}

}  // namespace load_languages_test
