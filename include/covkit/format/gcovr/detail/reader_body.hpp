// The definitions for reader.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/json_report.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/format/gcov/detail/json_points.hpp>
#include <covkit/format/gcovr/reader.hpp>
#include <covkit/model/detail/namesakes.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::gcovr_json {

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options) : json_(text, std::move(options)) {}

  result<const file_view*> next(const path_test& wanted) override {
    if (!std::exchange(opened_, true)) {
      json_.open_object();
      json_.find_member("files", "the JSON of gcovr");
      json_.open_array();
    }
    while (json_.next_item()) {
      if (read_file(wanted)) return builder_.finish(json_.options().on_warning);
    }
    json_.close_object();
    COVKIT_TRY(json_.finish());
    return nullptr;
  }

 private:
  struct arc {
    std::uint64_t count = 0;
    branch_kind kind = branch_kind::plain;
    bool excluded = false;
  };

  /// Returns whether the builder now holds a wanted file.
  bool read_file(const path_test& wanted) {
    builder_.start({});
    texts_ = {};
    json_.forget_strings();
    passed(json_.position());
    std::optional<bool> keep;
    bool has_lines = false;
    for (json_.open_object(); const auto key = json_.next_key();) {
      has_lines |= key == "lines";
      if (key == "file") {
        path_ = fold_path(json_.string());
        if (!path_.empty()) keep = wanted(path_);
      } else if (key == "lines" && keep != false) {
        for (json_.open_array(); json_.next_item();) read_line();
      } else if (key == "functions" && keep != false) {
        for (json_.open_array(); json_.next_item();) read_function();
      } else {
        json_.skip();
      }
    }
    if (!keep || !has_lines) json_.lacks(R"(a source file with "file" and "lines")");
    builder_access::about(builder_).path = path_;
    tell_namesakes_apart(builder_access::data(builder_).functions.keys, texts_);
    return json_.ok() && *keep;
  }

  void read_line() {
    std::optional<std::uint32_t> number;
    std::optional<std::uint64_t> count;
    bool excluded = false;
    arcs_.clear();
    decisions_.clear();
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "line_number") {
        number = json_.integer<std::uint32_t>();
      } else if (key == "count") {
        count = json_.count();
      } else if (key == "branches") {
        for (json_.open_array(); json_.next_item();) read_branch();
      } else if (key == "conditions") {
        for (json_.open_array(); json_.next_item();) read_decision();
      } else {
        read_exclusion(key, excluded);
      }
    }
    if (!number || !count) return json_.lacks(R"(a line with "line_number" and "count")");
    if (!excluded) add_line(*number, *count);
  }

  // The keys are those that the readers of gcov's own files give, so the two merge.
  void add_line(std::uint32_t number, std::uint64_t count) {
    builder_.add_line(number, count);
    for (std::uint32_t id = 0; id < arcs_.size(); ++id) {
      const arc& each = arcs_[id];
      if (!each.excluded) builder_.add(branch{number, 0, id, each.kind, count != 0 || each.count != 0}, each.count);
    }
    if (decisions_.empty()) return;
    // gcovr counts two decisions of one line and size apart, so the indexes of the second go on from the first's.
    std::array<std::uint32_t, gcov::most_terms + 1> used = {};
    for (const gcov::decision_outcome& each : decisions_) {
      gcov::add_conditions(builder_, number, each, std::exchange(used[each.terms], used[each.terms] + each.terms));
    }
  }

  void read_branch() {
    arc& found = arcs_.emplace_back();
    found.kind = gcov::read_branch_kind(json_, [&](json_key key) {
      if (key != "count") return read_exclusion(key, found.excluded);
      found.count = json_.count();
    });
  }

  void read_decision() {
    bool excluded = false;
    const auto found = gcov::read_decision(json_, [&](json_key key) { read_exclusion(key, excluded); });
    if (!excluded) decisions_.push_back(found);
  }

  /// Skips any other member.
  void read_exclusion(json_key key, bool& excluded) {
    if (key != "gcovr/excluded" && key != "gcovr/noncode") return json_.skip();
    if (!json_.take_null() && json_.boolean()) excluded = true;
  }

  void read_function() {
    function found;
    std::string_view demangled;
    std::optional<std::uint64_t> calls;
    bool excluded = false;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (json_.take_null()) continue;
      if (key == "name") {
        found.name = json_.string();
      } else if (key == "demangled_name") {
        demangled = json_.string();
      } else if (key == "lineno") {
        found.start_line = json_.integer<std::uint32_t>();
      } else if (key == "execution_count") {
        calls = json_.count();
      } else if (key == "pos") {
        read_extent(found);
      } else {
        read_exclusion(key, excluded);
      }
    }
    if (found.name.empty()) found.name = demangled;
    if (found.name.empty()) return json_.lacks(R"(a function with "name" or "demangled_name")");
    // gcovr makes up a function with no count for lines that belong to none.
    if (calls && !excluded) builder_.add(found, *calls);
  }

  /// From ["LINE:COLUMN", "LINE:COLUMN"].
  void read_extent(function& of) {
    json_.open_array();
    for (bool is_start = true; json_.next_item(); is_start = false) {
      std::string_view place = json_.string();
      const std::string_view line = take_until(place, ':');
      (is_start ? of.start_column : of.end_line) = parse_number<std::uint32_t>(is_start ? place : line).value_or(0);
    }
  }

  json_report json_;
  bool opened_ = false;
  std::string path_;
  std::vector<arc> arcs_;
  std::vector<gcov::decision_outcome> decisions_;
  string_arena texts_;
  file_builder builder_;
};

}  // namespace covkit::detail::gcovr_json

COVKIT_API covkit::gcovr::reader::reader(std::string_view text, read_options options)
    : report_reader(std::make_unique<detail::gcovr_json::parser>(text, std::move(options))) {}
