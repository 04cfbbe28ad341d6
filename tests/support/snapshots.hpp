// Coverage with every field in use, and a text of all that a coverage holds, to compare two by.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/snapshot/writer.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/test_set.hpp>

#include "support/checks.hpp"

namespace testing {

inline std::string to_snapshot(const covkit::coverage& data, const covkit::snapshot::write_options& options = {}) {
  std::string bytes;
  must(covkit::snapshot::write(data, bytes, options));
  return bytes;
}

/// A line for each record and each point.
inline std::string every_field(const covkit::coverage& data) {
  std::string text;
  const auto add_field = [&](const auto& field) {
    if constexpr (std::is_same_v<decltype(field), const std::string_view&>) {
      text += covkit::detail::concat(" \"", field, '"');
    } else {
      text += ' ' + std::to_string(static_cast<std::uint64_t>(field));
    }
  };
  const auto add = [&](std::string_view label, const auto&... fields) {
    text += label;
    (add_field(fields), ...);
    text += '\n';
  };
  const auto roster = covkit::detail::coverage_access::roster(data);
  for (std::uint32_t i = 0; i < data.tests().size(); ++i) {
    add("test", std::string_view(data.tests()[i]), std::count(roster->incomplete.begin(), roster->incomplete.end(), i));
  }
  for (const covkit::file_view& file : data.files()) {
    add("file", file.path, file.test_name, file.version, file.dialect, file.executed_only);
    for (std::size_t i = 0; i < file.lines.size(); ++i) add("line", file.lines.keys[i], file.lines.counts[i]);
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      const covkit::function& key = file.functions.keys[i];
      add("function", key.start_line, key.start_column, key.end_line, key.side, key.name, file.functions.counts[i]);
    }
    for (std::size_t i = 0; i < file.branches.size(); ++i) {
      const covkit::branch& key = file.branches.keys[i];
      add("branch", key.line, key.block, key.id, key.kind, key.sense, key.unreachable, key.folded, key.columns.start,
          key.columns.end, key.columns.more_lines, key.text, file.branches.counts[i], key.evaluated);
    }
    for (std::size_t i = 0; i < file.conditions.size(); ++i) {
      const covkit::condition& key = file.conditions.keys[i];
      add("condition", key.line, key.group_size, key.index, key.sense, key.unreachable, key.columns.start,
          key.columns.end, key.columns.more_lines, key.text, file.conditions.counts[i]);
    }
    for (std::size_t i = 0; i < file.regions.size(); ++i) {
      const covkit::code_region& key = file.regions.keys[i];
      add("region", key.line, key.column, key.end_line, key.end_column, key.index, file.regions.counts[i]);
    }
    for (const covkit::line_checksum& sum : file.checksums) add("checksum", sum.line, sum.text);
    covkit::detail::for_each_kind([&](auto kind) {
      for (std::size_t i = 0; file.tests != nullptr && i < kind.of(file).size(); ++i) {
        const covkit::test_set tests = covkit::tests_of(file, kind.id, i);
        text += covkit::detail::concat(kind.singular, tests.ran_outside_tests() ? " ran 1" : " ran 0");
        for (const std::string_view name : tests.names()) add_field(name);
        text += '\n';
      }
    });
  }
  return text;
}

/// The keys follow from `build` and the counts from `run`. A file has up to `most` points of each kind.
inline covkit::coverage random_coverage(unsigned build, unsigned run, std::uint32_t most) {
  std::mt19937_64 keys(build);
  std::mt19937_64 counts(run);
  const auto below = [&](std::uint32_t bound) { return static_cast<std::uint32_t>(keys() % bound); };
  const auto narrow = [&] { return static_cast<std::uint16_t>(below(3) == 0 ? keys() : 0); };
  const std::string long_text(200, 'x');
  const std::string_view texts[] = {"", "a && b", std::string_view("\n\0\xff", 3), long_text};
  std::vector<std::string> names(most);
  covkit::merger sum;
  covkit::file_builder file;
  for (const char* path : {"/src/a.c", "/src/b.c", "lib/c.h"}) {
    const std::uint32_t lines = below(3) == 0 ? UINT32_MAX : 2 * most;
    const auto bits = static_cast<unsigned>(counts() % 8 == 0 ? 64 : (1U << counts() % 7) / 2);
    const auto count = [&] { return bits == 0 ? 0 : counts() >> (64 - bits); };
    const auto rows = [&] { return below(4) == 0 ? 0 : below(most); };
    file.start({.path = path,
                .test_name = below(3) == 0 ? "unit" : "",
                .version = below(2) == 0 ? "v1" : "",
                .dialect = static_cast<covkit::tracefile_dialect>(below(3)),
                .executed_only = below(2) == 0});
    for (std::uint32_t n = 1 + rows(); n != 0; --n) file.add_line(below(lines), count());
    for (std::uint32_t n = rows(); n != 0; --n) {
      names[n] = "f" + std::to_string(n);
      file.add(covkit::function{names[n], n / 3, below(lines), static_cast<covkit::side>(below(4)), narrow()}, count());
    }
    for (std::uint32_t n = rows(); n != 0; --n) {
      const covkit::branch key{below(lines),
                               below(3),
                               n,
                               static_cast<covkit::branch_kind>(below(3)),
                               counts() % 3 == 0,
                               below(2) == 0,
                               texts[below(4)],
                               {narrow(), narrow(), narrow()},
                               static_cast<covkit::branch_sense>(below(3)),
                               below(2) == 0};
      file.add(key, count());
    }
    for (std::uint32_t n = rows(); n != 0; --n) {
      file.add(covkit::condition{below(lines),
                                 below(9),
                                 below(300),
                                 below(2) == 0,
                                 below(2) == 0,
                                 texts[below(4)],
                                 {narrow(), narrow(), narrow()}},
               count());
    }
    for (std::uint32_t n = rows(); n != 0; --n) {
      file.add(covkit::code_region{below(lines), below(90), below(lines), below(90), below(2)}, count());
    }
    for (std::uint32_t n = rows(); n != 0; --n) file.add(covkit::line_checksum{n, texts[1 + n % 3]});
    must(sum.put(*must(file.finish())));
  }
  return sum.take();
}

}  // namespace testing
