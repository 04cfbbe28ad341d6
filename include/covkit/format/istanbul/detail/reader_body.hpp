// The definitions for reader.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/format/istanbul/detail/entry.hpp>
#include <covkit/format/istanbul/reader.hpp>
#include <covkit/model/detail/namesakes.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::istanbul_json {

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options) : json_(text, std::move(options)), file_(json_) {}

  result<const file_view*> next(const path_test& wanted) override {
    if (!std::exchange(opened_, true)) json_.open_object();
    while (const auto key = json_.next_key()) {
      path_ = fold_path(*key);
      json_.forget_strings();
      passed(json_.position());
      if (path_.empty()) json_.lacks("the path of a source file");
      if (!json_.ok() || !wanted(path_)) {
        json_.skip();
        continue;
      }
      file_.read();
      COVKIT_TRY(json_.status());
      builder_.start({.path = path_});
      add_statements();
      add_functions();
      add_branches();
      return builder_.finish(json_.options().on_warning);
    }
    COVKIT_TRY(json_.finish());
    return nullptr;
  }

 private:
  /// Fills order_ with the positions of the places: by line, then by extent if `by_extent`, and then by key.
  void sort(const std::vector<place>& places, bool by_extent) {
    order_.resize(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) order_[i] = i;
    const auto earlier = [&](std::size_t a, std::size_t b) {
      const code_region& left = places[a].extent;
      const code_region& right = places[b].extent;
      if (left.line != right.line) return left.line < right.line;
      return by_extent && left != right ? precedes(left, right) : a < b;
    };
    std::size_t* const end = order_.data() + order_.size();
    if (!std::is_sorted(order_.data(), end, earlier)) std::sort(order_.data(), end, earlier);
  }

  void add_statements() {
    const keyed_points& all = file_.statements;
    column<std::uint32_t>& lines = builder_access::data(builder_).lines;
    sort(all.places, true);
    code_region last;
    for (const std::size_t i : order_) {
      code_region extent = all.places[i].extent;
      const std::uint64_t count = file_.counts[all.tallies[i].first];
      if (extent.line == 0) continue;
      if (extent.line != last.line) lines.push(extent.line, 0);
      lines.counts.back() = std::max(lines.counts.back(), count);
      // A source map can give several statements one extent.
      const std::uint32_t index = std::exchange(last.index, 0);
      extent.index = extent == last ? index + 1 : 0;
      builder_.add(extent, count);
      last = extent;
    }
  }

  void add_functions() {
    const keyed_points& all = file_.functions;
    for (std::size_t i = 0; i < all.places.size(); ++i) {
      const place& each = all.places[i];
      const code_region& start = each.declared.line != 0 ? each.declared : each.extent;
      builder_.add(function{.name = each.word.empty() ? "(anonymous)" : each.word,
                            .start_line = start.line,
                            .end_line = std::max(start.line, each.extent.end_line),
                            .start_column = start.column},
                   file_.counts[all.tallies[i].first]);
    }
    texts_ = {};
    tell_namesakes_apart(builder_access::data(builder_).functions.keys, texts_);
  }

  /// An entry's key changes with every edit above it, and with c8 from run to run. So its block is its place in its
  /// line.
  void add_branches() {
    const keyed_points& all = file_.branches;
    sort(all.places, false);
    branch key;
    for (const std::size_t i : order_) {
      const place& each = all.places[i];
      if (each.extent.line == 0) continue;
      key = {.line = each.extent.line, .block = each.extent.line == key.line ? key.block + 1 : 0};
      const bool two_way = all.tallies[i].size == 2 && (each.word == "if" || each.word == "cond-expr");
      for (; key.id < all.tallies[i].size; ++key.id) {
        const code_region* text = &each.extent;
        if (two_way) {
          key.sense = key.id == 0 ? branch_sense::when_true : branch_sense::when_false;
        } else if (key.id < each.arm_count && file_.arms[each.first_arm + key.id].line == key.line) {
          text = &file_.arms[each.first_arm + key.id];
        }
        key.columns = column_range::of(text->column, text->end_column, text->end_line - text->line);
        builder_.add(key, file_.counts[all.tallies[i].first + key.id]);
      }
    }
  }

  json_report json_;
  entry file_;
  bool opened_ = false;
  std::string path_;
  std::vector<std::size_t> order_;
  string_arena texts_;
  file_builder builder_;
};

}  // namespace covkit::detail::istanbul_json

COVKIT_API covkit::istanbul::reader::reader(std::string_view text, read_options options)
    : report_reader(std::make_unique<detail::istanbul_json::parser>(text, std::move(options))) {}
