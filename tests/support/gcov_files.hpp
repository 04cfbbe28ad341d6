// Assembles gcov's files field by field, and lists coverage as text for comparing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/bytes.hpp>
#include <covkit/format/lcov/reader.hpp>

#include "support/checks.hpp"

namespace testing {

/// A little-endian .gcno or .gcda file.
class gcov_file {
 public:
  using words = std::vector<std::uint32_t>;

  /// The version is as gcov prints it, such as "B22*" for GCC 12.2.
  static gcov_file notes(std::string_view version = "B22*", std::uint32_t stamp = 7) {
    gcov_file file("oncg", version, stamp);
    if (version >= "A9") file.bytes += file.text("/build");
    if (version >= "A8") file.bytes += pack({1});
    return file;
  }
  static gcov_file data(std::string_view version = "B22*", std::uint32_t stamp = 7) { return {"adcg", version, stamp}; }

  static std::string pack(const words& values) {
    std::string out;
    for (const std::uint32_t value : values) covkit::detail::append_word(out, value);
    return out;
  }

  gcov_file& record(std::uint32_t tag, const std::string& payload) {
    bytes += pack({tag, length(payload.size())}) + payload;
    return *this;
  }

  /// In the layout of GCC 9 and later. The name is "f" and the ident.
  gcov_file& function(std::uint32_t ident, std::uint32_t blocks, std::string_view file = "a.c") {
    record(0x01000000, pack({ident, 11, 22}) + text("f" + std::to_string(ident)) + pack({0}) + text(file) +
                           pack({ident, 1, ident + 9, 1}));
    return record(0x01410000, pack({blocks}));
  }
  /// The source block, then pairs of destination and flags.
  gcov_file& arcs(const words& fields) { return record(0x01430000, pack(fields)); }
  gcov_file& lines(std::uint32_t block, const words& line_numbers, std::string_view file = "a.c") {
    return record(0x01450000, pack({block, 0}) + text(file) + pack(line_numbers) + pack({0, 0}));
  }

  gcov_file& counters_of(std::uint32_t ident, std::uint32_t checksum = 11) {
    return record(0x01000000, pack({ident, checksum, 22}));
  }
  gcov_file& counters(const std::vector<std::uint64_t>& values, std::uint32_t kind = 0) {
    std::string payload;
    for (const std::uint64_t value : values) covkit::detail::append_word(payload, value);
    return record(0x01a10000 + kind * 0x20000, payload);
  }
  std::string ended() const { return bytes + pack({0}); }

  std::string bytes;

 private:
  gcov_file(std::string_view magic, std::string_view version, std::uint32_t stamp) : padded_(version < "B2") {
    bytes = std::string(magic) + std::string(version.rbegin(), version.rend()) + pack({stamp});
    if (!padded_) bytes += pack({0});
  }

  std::uint32_t length(std::size_t size) const { return static_cast<std::uint32_t>(padded_ ? size / 4 : size); }
  std::string text(std::string_view value) const {
    const std::string body = std::string(value) + std::string(padded_ ? 4 - value.size() % 4 : 1, '\0');
    return pack({length(body.size())}) + body;
  }

  bool padded_;
};

/// A row for each point of the chosen kinds: Lines, Functions, Branches, branch Kinds, End lines, Conditions. Paths
/// start after their last "src/", since sample data has moved since it was made.
inline std::vector<std::string> gcov_points(const covkit::coverage& data, std::string_view kinds = "LFB") {
  std::vector<std::string> rows;
  const auto has = [&](char kind) { return kinds.find(kind) != std::string_view::npos; };
  for (const covkit::file_view& file : data.files()) {
    const std::size_t folder = file.path.rfind("src/");
    const std::string_view path = file.path.substr(folder == std::string_view::npos ? 0 : folder + 4);
    const auto add = [&](const auto&... parts) { rows.push_back(covkit::detail::concat(path, ':', parts...)); };
    for (std::size_t i = 0; has('L') && i < file.lines.size(); ++i) add(file.lines.keys[i], '=', file.lines.counts[i]);
    for (std::size_t i = 0; has('F') && i < file.functions.size(); ++i) {
      const covkit::function& key = file.functions.keys[i];
      add(key.start_line, has('E') ? "-" + std::to_string(key.end_line) : "", ' ', key.name, '=',
          file.functions.counts[i]);
    }
    for (std::size_t i = 0; has('B') && i < file.branches.size(); ++i) {
      const covkit::branch& key = file.branches.keys[i];
      add(key.line, ' ', has('K') ? "bfe"[static_cast<int>(key.kind)] : 'b', key.id, '=',
          key.evaluated ? std::to_string(file.branches.counts[i]) : "-");
    }
    for (std::size_t i = 0; has('C') && i < file.conditions.size(); ++i) {
      const covkit::condition& key = file.conditions.keys[i];
      add(key.line, ' ', key.text, '/', key.group_size, key.sense ? "t=" : "f=", file.conditions.counts[i]);
    }
  }
  std::sort(rows.begin(), rows.end());
  return rows;
}

/// The same, on one line.
inline std::string gcov_listing(const covkit::coverage& data, std::string_view kinds = "LFB") {
  std::string text;
  for (const std::string& row : gcov_points(data, kinds)) text += (text.empty() ? "" : ", ") + row;
  return text;
}

/// Shows only the rows that differ.
inline void check_same_points(const covkit::coverage& got, const covkit::coverage& wanted,
                              std::string_view kinds = "LFB") {
  const std::vector<std::string> a = gcov_points(got, kinds);
  const std::vector<std::string> b = gcov_points(wanted, kinds);
  std::string differences;
  for (const std::string& row : a) differences += std::binary_search(b.begin(), b.end(), row) ? "" : " +" + row;
  for (const std::string& row : b) differences += std::binary_search(a.begin(), a.end(), row) ? "" : " -" + row;
  CHECK(differences == "");
  CHECK(a.size() == b.size());
  CHECK_FALSE(b.empty());
}

/// What the real gcov reported for a folder of tests/data/gcov.
inline covkit::coverage gcov_expected(std::string_view folder, std::string_view file = "expected.info") {
  const std::string text = read_data(covkit::detail::concat("gcov/", folder, '/', file));
  return must(covkit::collect(covkit::lcov::reader(text)));
}

}  // namespace testing
