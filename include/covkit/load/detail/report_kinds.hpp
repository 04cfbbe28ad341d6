// Tells the kinds of JSON and XML report apart by their content, and names the kinds that covkit does not read.
//
// Only the text up to the first sign of a kind is looked at, so a file that is cut or damaged further on still goes to
// its own reader, and gets its error from there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <covkit/codec/xml.hpp>
#include <covkit/core/detail/text.hpp>

namespace covkit::detail {

struct report_kind {
  /// The name of the row that reads it, if there is one.
  std::string_view format = {};
  /// Otherwise what it is, and how to get something that covkit reads.
  std::string_view what = {};
  std::string_view advice = {};
};

/// A key at one depth of the JSON, where the members of the outermost object are at 1.
struct json_sign {
  std::string_view key;
  std::size_t depth;
  report_kind kind;
};

inline constexpr std::string_view name_the_inputs = "name the inputs that it was made from";
inline constexpr std::string_view ask_for_another = "have its tool write Cobertura XML or a tracefile";
inline constexpr report_kind simplecov{{}, "a report of SimpleCov", "have simplecov-lcov write a tracefile"};

// Keys may come in any order, so a format has a sign in each of its large members.
inline constexpr json_sign json_signs[] = {
    {"gcc_version", 1, {"gcov-text"}},
    {"unexecuted_block", 5, {"gcov-text"}},
    {"blocks_executed", 5, {"gcov-text"}},
    {"gcovr/format_version", 1, {"gcovr"}},
    {"gcovr/noncode", 5, {"gcovr"}},
    {"gcovr/md5", 5, {"gcovr"}},
    {"branch_coverage", 2, {"coveragepy"}},
    {"executed_lines", 3, {"coveragepy"}},
    {"statementMap", 2, {"istanbul"}},
    {"statementMap", 3, {"istanbul"}},
    {"expansions", 5, {"llvm-json"}},
    {"segments", 5, {"llvm-json"}},
    {"instantiations", 4, {"llvm-json"}},
    {"instantiations", 6, {"llvm-json"}},
    {"scriptId", 3, {{}, "V8's own coverage", "convert it with c8 report --reporter=json --temp-directory=FOLDER"}},
    {"scriptId", 2, {{}, "V8's own coverage, as a browser gives it", "convert it with the package v8-to-istanbul"}},
    {"numTotalTests", 1, {{}, "the test results of Jest", "name its coverage-final.json"}},
    {"pct", 3, {{}, "Istanbul's summary, which has no lines", "name the coverage-final.json of the reporter \"json\""}},
    {"gcovr/summary_format_version", 1, {{}, "gcovr's summary, which has no lines", "use gcovr --json"}},
    {"simplecov_version", 2, simplecov},
    {"RSpec", 1, simplecov},
    {"Minitest", 1, simplecov},
    {"Lines", 5, {{}, "Coverlet's own JSON", ask_for_another}},
    {"traces", 3, {{}, "the JSON of tarpaulin", ask_for_another}},
    {"executableLines", 1, {{}, "a summary of xccov, which has no lines", "name the binary and its .profdata"}},
    {"executableLines", 3, {{}, "a summary of xccov, which has no lines", "name the binary and its .profdata"}},
    {"source_files", 1, {{}, "an upload for Coveralls", name_the_inputs}},
    {"has_patch", 1, {{}, "covkit's own JSON report", "keep a snapshot (.covkit) for reading back"}},
};

/// An object, or an array of them.
inline bool starts_as_json(std::string_view text) noexcept {
  text = trim(without_bom(text));
  consume(text, "[");
  return trim(text).starts_with('{');
}

inline report_kind json_kind_of(std::string_view text) noexcept {
  if (!starts_as_json(text)) return {};
  const bool is_array = trim(without_bom(text)).starts_with('[');           // No report that covkit reads is one.
  if (trim(trim(without_bom(text)).substr(1)) == "}") return {"istanbul"};  // nyc's report on no file.
  std::size_t depth = 0;
  std::string_view last_string;
  std::string_view outer_key;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      if (--depth == 0) break;
    } else if (c == '"') {
      const std::size_t start = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
      last_string = text.substr(start, at - start);
    } else if (c == ':') {
      if (depth == 1) outer_key = last_string;
      if (depth == 3 && outer_key == "coverage" && parse_number(last_string)) {
        return {{}, "an upload for Codecov", name_the_inputs};
      }
      for (const json_sign& sign : json_signs) {
        if (sign.depth == depth && sign.key == last_string && (!is_array || sign.kind.format.empty())) return sign.kind;
      }
    }
  }
  return {};
}

/// The name of the root element, and of its first child if that matters.
struct xml_sign {
  std::string_view root;
  std::string_view child;
  report_kind kind;
};

inline constexpr std::string_view merge_to_cobertura = "convert it with dotnet-coverage merge -f cobertura";

inline constexpr xml_sign xml_signs[] = {
    {"coverage", "project", {{}, "a Clover report", ask_for_another}},
    {"coverage", "file", {{}, "a report for SonarQube", name_the_inputs}},
    {"coverage", {}, {"cobertura"}},
    {"report", "stats", {{}, "a report of EMMA"}},
    {"report", {}, {"jacoco"}},
    {"CoverageSession", {}, {{}, "an OpenCover report", "convert it with reportgenerator -reporttypes:Cobertura"}},
    {"results", "modules", {{}, "a report of Visual Studio", merge_to_cobertura}},
    {"CoverageDSPriv", {}, {{}, "a report of Visual Studio", merge_to_cobertura}},
    {"scoverage", {}, {{}, "a report of scoverage", "name the cobertura.xml that it also writes"}},
    {"testsuites", {}, {{}, "a list of test results, with no coverage"}},
    {"testsuite", {}, {{}, "a list of test results, with no coverage"}},
};

/// Empty if there is none, or the XML is damaged before it.
inline std::string_view next_element(xml_parser& xml) {
  for (result<xml_event> event = xml.next(); event && *event != xml_event::done; event = xml.next()) {
    if (*event == xml_event::start) return xml.name();
  }
  return {};
}

inline bool starts_as_xml(std::string_view text) noexcept { return trim(without_bom(text)).starts_with('<'); }

inline report_kind xml_kind_of(std::string_view text) {
  if (!starts_as_xml(text)) return {};
  xml_parser xml(text, {});
  const std::string_view root = next_element(xml);
  const std::string_view child = root.empty() ? root : next_element(xml);
  for (const xml_sign& sign : xml_signs) {
    if (sign.root == root && (sign.child.empty() || sign.child == child)) return sign.kind;
  }
  return {};
}

inline report_kind binary_kind_of(std::string_view bytes) noexcept {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\x01\xc0\xc0\x10")) {
    return {{},
            "JaCoCo's execution data, which has no lines",
            "convert it with java -jar jacococli.jar report FILE --classfiles FOLDER --xml jacoco.xml"};
  }
  if (bytes.starts_with("\0cvm"sv) || bytes.starts_with("\0cwm"sv)) {
    return {{}, "Go's binary coverage data", "convert its folder with go tool covdata textfmt -i=FOLDER -o cover.out"};
  }
  if (bytes.starts_with("SQLite format 3") && contains(bytes, "coverage_schema")) {
    return {{}, "the data file of coverage.py", "convert it with coverage json"};
  }
  // "nfcg" or "gcfn" in hexadecimal, and in the letters of the example in GCC's manual.
  for (const std::string_view magic : {"6e666367", "6E666367", "6763666e", "6763666E", "ogggdghg", "hgdgggog"}) {
    if (trim(bytes).starts_with(magic)) return {{}, "a gcov stream written as text", "decode it to its bytes"};
  }
  // A serial port has boot messages before the counters. The zero is in the length of the first name.
  const std::string_view start = bytes.substr(0, std::size_t{1} << 16);
  const auto has_both = [start](std::string_view name, std::string_view data) {
    return contains(start, "\0"sv) && contains(start, name) && contains(start, data);
  };
  if (has_both("nfcg", "adcg") || has_both("gcfn", "gcda")) {
    return {{}, "a gcov stream with other bytes before it", "cut those off, up to the first \"nfcg\" or \"gcfn\""};
  }
  return {};
}

}  // namespace covkit::detail
