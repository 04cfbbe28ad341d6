// One source file of Istanbul's JSON as it is written: three maps of places, and their counts under the same keys.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include <covkit/codec/json_report.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail::istanbul_json {

/// An item of statementMap, fnMap or branchMap. Columns count from 1 here, and a line of 0 is unknown.
struct place {
  std::string_view key;
  code_region extent = {};
  /// A function's name, or the type of a branch entry.
  std::string_view word = {};
  /// Of a function: where its name stands.
  code_region declared = {};
  /// Of a branch entry: its part of entry::arms.
  std::size_t first_arm = 0;
  std::size_t arm_count = 0;
};

/// An item of s, f or b: a part of entry::counts.
struct tally_item {
  std::string_view key;
  std::size_t first = 0;
  std::size_t size = 0;
};

struct keyed_points {
  std::vector<place> places;
  std::vector<tally_item> tallies;
};

class entry {
 public:
  keyed_points statements;
  keyed_points functions;
  keyed_points branches;
  std::vector<code_region> arms;
  std::vector<std::uint64_t> counts;

  explicit entry(json_report& json) noexcept : json_(json) {}

  /// Afterwards tallies[i] belongs to places[i], unless the parser has failed.
  void read() {
    for (keyed_points* each : {&statements, &functions, &branches}) {
      each->places.clear();
      each->tallies.clear();
    }
    arms.clear();
    counts.clear();
    has_statements_ = false;
    read_members(true);
    if (!has_statements_) json_.lacks("a source file with \"statementMap\"");
    for (keyed_points* each : {&statements, &functions, &branches}) pair_up(*each);
  }

 private:
  void read_members(bool may_wrap) {
    for (json_.open_object(); const auto key = json_.next_key();) {
      has_statements_ |= key == "statementMap";
      if (key == "statementMap" || key == "fnMap" || key == "branchMap") {
        std::vector<place>& into = (key == "statementMap" ? statements : key == "fnMap" ? functions : branches).places;
        for (json_.open_object(); const auto id = json_.next_key();) into.push_back(read_place(*id));
      } else if (key == "s" || key == "f" || key == "b") {
        read_counts((key == "s" ? statements : key == "f" ? functions : branches).tallies, key == "b");
      } else if (key == "data" && may_wrap) {
        read_members(false);  // Some versions of Jest write the object that wraps the data.
      } else {
        json_.skip();
      }
    }
  }

  void read_counts(std::vector<tally_item>& into, bool are_arrays) {
    // JavaScript writes null for a count that a bad merge made NaN.
    const auto read_one = [this] { counts.push_back(json_.take_null() ? 0 : json_.count()); };
    for (json_.open_object(); const auto id = json_.next_key();) {
      const std::size_t first = counts.size();
      if (are_arrays) {
        for (json_.open_array(); json_.next_item();) read_one();
      } else {
        read_one();
      }
      into.push_back({*id, first, counts.size() - first});
    }
  }

  place read_place(std::string_view id) {
    place found{.key = id, .first_arm = arms.size()};
    if (!take_plain_range(found.extent)) read_members_of(found);
    found.extent.end_line = std::max(found.extent.line, found.extent.end_line);
    return found;
  }

  void read_members_of(place& found) {
    std::uint32_t line = 0;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "start" || key == "end") {
        read_position(found.extent, key == "end");
      } else if (json_.take_null()) {
        continue;
      } else if (key == "loc" || key == "decl") {
        (key == "loc" ? found.extent : found.declared) = read_range();
      } else if (key == "name" || key == "type") {
        found.word = json_.string();
      } else if (key == "line") {
        line = read_number(0);
      } else if (key == "locations") {
        for (json_.open_array(); json_.next_item();) arms.push_back(read_range());
      } else {
        json_.skip();
      }
    }
    found.arm_count = arms.size() - found.first_arm;
    if (found.extent.line == 0) found.extent.line = line;  // Istanbul 0.x has no "loc" for branches.
    if (found.extent.line == 0 && found.arm_count != 0) found.extent.line = arms[found.first_arm].line;
  }

  /// Nearly all of a report is ranges in this form.
  bool take_plain_range(code_region& into) {
    std::uint16_t column = 0;
    std::uint16_t end_column = 0;
    code_region range;
    if (!json_.take_exactly(R"({"start":{"line":)", range.line, R"(,"column":)", column, R"(},"end":{"line":)",
                            range.end_line, R"(,"column":)", end_column, "}}")) {
      return false;
    }
    into = {range.line, column + 1U, range.end_line, end_column + 1U};
    return true;
  }

  code_region read_range() {
    code_region range;
    if (take_plain_range(range)) return range;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "start" || key == "end") {
        read_position(range, key == "end");
      } else {
        json_.skip();
      }
    }
    return range;
  }

  /// A source map leaves null for a column at the end of its line.
  void read_position(code_region& of, bool is_end) {
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "line") {
        (is_end ? of.end_line : of.line) = read_number(0);
      } else if (key == "column") {
        (is_end ? of.end_column : of.column) = read_number(is_end ? largest_number : 0) + 1;
      } else {
        json_.skip();
      }
    }
  }

  /// c8 writes negative columns for some ranges.
  std::uint32_t read_number(std::uint32_t if_null) {
    if (json_.take_null()) return if_null;
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(json_.integer<std::int64_t>(), 0, largest_number));
  }

  /// Keys are numbers, which every tool writes in order. A program that sorted them as text has not.
  void pair_up(keyed_points& points) {
    const auto in_order = [](auto& items) {
      const auto earlier = [](const auto& a, const auto& b) {
        return a.key.size() != b.key.size() ? a.key.size() < b.key.size() : a.key < b.key;
      };
      if (!std::is_sorted(items.data(), items.data() + items.size(), earlier)) {
        std::sort(items.data(), items.data() + items.size(), earlier);
      }
    };
    in_order(points.places);
    in_order(points.tallies);
    bool paired = points.places.size() == points.tallies.size();
    for (std::size_t i = 0; paired && i < points.places.size(); ++i) {
      paired = points.places[i].key == points.tallies[i].key;
    }
    if (!paired) json_.lacks("a source file whose maps have the same keys as their counts in s, f and b");
  }

  static constexpr std::uint32_t largest_number = std::numeric_limits<std::uint32_t>::max() - 1;

  json_report& json_;
  bool has_statements_ = false;
};

}  // namespace covkit::detail::istanbul_json
