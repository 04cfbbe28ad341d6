// The definitions for reader.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/format/llvm_json/detail/file_entry.hpp>
#include <covkit/format/llvm_json/reader.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::llvm_export {

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options)
      : json_(text, std::move(options)), lines_(declared_budget(json_.options().limits, text.size())) {}

  result<const file_view*> next(const path_test& wanted) override {
    if (!std::exchange(opened_, true)) {
      json_.open_object();
      json_.find_member("data", "the export of llvm-cov");
      for (json_.open_array(); json_.next_item();) read_export(wanted);
      json_.close_object();
      COVKIT_TRY(json_.finish());
    }
    while (given_ < files_.size()) {
      source& file = files_[given_++];
      if (wanted(file.path)) return build(file);
    }
    return nullptr;
  }

 private:
  struct source {
    std::string_view recorded;
    std::string_view path;
    column<std::uint32_t> lines = {};
    column<function> functions = {};
    column<condition> conditions = {};
    std::optional<std::uint64_t> branch_total = {};
    waiting_sums sums = {};
  };

  void read_export(const path_test& wanted) {
    by_path_.clear();
    last_found_ = nullptr;
    bool has_files = false;
    std::optional<std::size_t> early_functions;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "files") {
        has_files = true;
        for (json_.open_array(); json_.next_item();) read_file(wanted);
      } else if (key == "functions" && has_files) {
        read_functions();
      } else {
        if (key == "functions") early_functions = json_.position();
        json_.skip();
      }
    }
    if (!has_files) return json_.lacks("an export with \"files\"");
    if (!early_functions) return;
    const std::size_t end = json_.position();
    json_.seek(*early_functions);
    read_functions();
    json_.seek(end);
  }

  void read_file(const path_test& wanted) {
    json_.forget_strings();
    passed(json_.position());
    std::string_view recorded;
    std::string path;
    source file;
    new_points_.clear();
    new_conditions_.clear();
    std::optional<bool> keep;
    bool has_segments = false;
    for (json_.open_object(); const auto key = json_.next_key();) {
      has_segments |= key == "segments";
      if (key == "filename") {
        recorded = json_.string();
        path = fold_path(recorded);
        if (!path.empty()) keep = wanted(path);
      } else if (key == "segments" && keep != false) {
        lines_.read(json_, new_points_.lines);
      } else if (key == "mcdc_records" && keep != false) {
        read_decisions(json_, new_conditions_);
      } else if (key == "summary" && keep != false) {
        file.branch_total = read_branch_total(json_);
      } else {
        json_.skip();
      }
    }
    if (!keep) return json_.lacks("a source file with \"filename\"");
    if (!has_segments) {
      return json_.fail({error_code::unsupported,
                         "this export has totals only, and no lines; run llvm-cov export without -summary-only"});
    }
    if (!*keep) return;
    add_conditions(new_conditions_, texts_, new_points_.conditions);
    file.recorded = texts_.keep(recorded);
    file.path = path == recorded ? file.recorded : texts_.keep(path);
    file.lines = new_points_.lines;
    file.conditions = new_points_.conditions;
    if (find(file.recorded) == nullptr) by_path_.insert(hash_bytes(file.recorded), files_.size());
    files_.push_back(std::move(file));
  }

  /// Null if the file is not wanted, or llvm-cov was told to ignore it: its functions are listed all the same.
  source* find(std::string_view recorded) {
    if (last_found_ != nullptr && last_found_->recorded == recorded) return last_found_;
    const auto at = by_path_.find(hash_bytes(recorded), [&](std::size_t i) { return files_[i].recorded == recorded; });
    return last_found_ = at ? &files_[*at] : nullptr;
  }

  void read_functions() {
    const auto wanted = [this](std::string_view path) { return find(path) != nullptr; };
    for (json_.open_array(); json_.next_item();) {
      json_.forget_strings();
      passed(json_.position());
      const std::optional<std::string_view> path = function_.read(json_, wanted);
      source* const file = path ? find(*path) : nullptr;
      if (file == nullptr) continue;
      function_.key.name = texts_.keep(function_.key.name);
      file->functions.push(function_.key, function_.calls);
      file->sums.add(function_.points, room_);
    }
  }

  result<const file_view*> build(source& file) {
    builder_.start({.path = file.path});
    columns& points = builder_access::data(builder_);
    points.lines = std::move(file.lines);
    points.functions = std::move(file.functions);
    points.conditions = std::move(file.conditions);
    const file_sums sums = file.sums.take(room_);
    sums.regions.write_regions(builder_);
    const std::vector<point> branches = sums.branches.points();
    add_branches(branches);
    if (file.branch_total) mark_folded(branches, file);
    return builder_.finish(json_.options().on_warning);
  }

  /// The k-th condition of a line is block k, with the ids 2k for true and 2k+1 for false.
  [[gnu::flatten]] void add_branches(const std::vector<point>& all) {
    const auto is_false = [&](std::size_t at) { return (all[at].extent.index & false_bit) != 0; };
    const auto pairs_with_next = [&](std::size_t at) {
      return at + 1 < all.size() && !is_false(at) && is_false(at + 1) &&
             instances::same_extent(all[at].extent, all[at + 1].extent);
    };
    std::uint32_t block = 0;
    for (std::size_t i = 0; i < all.size();) {
      const code_region& at = all[i].extent;
      block = i != 0 && all[i - 1].extent.line == at.line ? block + 1 : 0;
      const std::size_t end = i + (pairs_with_next(i) ? 2 : 1);
      const bool evaluated = all[i].count != 0 || all[end - 1].count != 0;
      for (; i < end; ++i) {
        builder_.add(branch{.line = at.line,
                            .block = block,
                            .id = 2 * block + (is_false(i) ? 1 : 0),
                            .evaluated = evaluated,
                            .columns = column_range::of(at.column, at.end_column, at.end_line - at.line),
                            .sense = is_false(i) ? branch_sense::when_false : branch_sense::when_true},
                     all[i].count);
      }
    }
  }

  static constexpr auto hint_count = static_cast<std::size_t>(fold_hint::none);
  using hint_groups = std::array<std::vector<branch*>, hint_count>;

  static constexpr unsigned bit_of(std::size_t hint) noexcept { return 1U << (hint_count - 1 - hint); }

  /// A bit for each hint: the likeliest ones whose branches are exactly those that the summary leaves out. If there are
  /// no such, the likely ones that do not come to more.
  static unsigned choose_hints(const hint_groups& groups, std::uint64_t left_out) noexcept {
    const auto size_of = [&groups](unsigned set) {
      std::uint64_t size = 0;
      for (std::size_t hint = 0; hint < hint_count; ++hint) size += (set & bit_of(hint)) != 0 ? groups[hint].size() : 0;
      return size;
    };
    unsigned present = 0;
    for (std::size_t hint = 0; hint < hint_count; ++hint) present |= groups[hint].empty() ? 0 : bit_of(hint);
    for (unsigned set = present; set != 0; set = (set - 1) & present) {
      if (size_of(set) == left_out) return set;
    }
    unsigned set = 0;
    for (std::size_t hint = 0; hint <= static_cast<std::size_t>(fold_hint::digit); ++hint) {
      if (size_of(set | bit_of(hint)) <= left_out) set |= bit_of(hint);
    }
    return set;
  }

  void mark_folded(const std::vector<point>& all, const source& file) {
    std::uint64_t found = all.size();
    if (found > *file.branch_total) {
      std::vector<branch>& keys = builder_access::data(builder_).branches.keys;
      for (std::vector<branch*>& each : groups_) each.clear();
      for (std::size_t i = 0; i < all.size(); ++i) {
        const std::size_t hint = all[i].extent.index & hint_bits;
        if (all[i].count != 0 || hint == hint_count) continue;
        std::vector<branch*>& fitting = groups_[hint];
        const bool other_side_fits =
            !fitting.empty() && fitting.back()->line == keys[i].line && fitting.back()->block == keys[i].block;
        if (!other_side_fits) fitting.push_back(&keys[i]);
      }
      const unsigned chosen = choose_hints(groups_, found - *file.branch_total);
      for (std::size_t hint = 0; hint < hint_count; ++hint) {
        if ((chosen & bit_of(hint)) == 0) continue;
        for (branch* const each : groups_[hint]) each->folded = true;
        found -= groups_[hint].size();
      }
    }
    if (found == *file.branch_total) return;
    warn(json_.options().on_warning, warning_kind::totals_differ,
         concat("llvm-cov counts ", *file.branch_total, " branches in ", file.path, ", and its export gives ", found,
                found > *file.branch_total ? ", since it does not mark the constant ones; the binary and its profile do"
                                           : "; was it made with -skip-functions?"),
         {json_.options().name});
  }

  json_report json_;
  line_reader lines_;
  /// Of the file that is being read. These grow, so that its own copies hold no more than they use.
  columns new_points_;
  std::vector<listed_condition> new_conditions_;
  function_entry function_;
  waiting_sums::scratch room_;
  hint_groups groups_;
  bool opened_ = false;
  /// Only those that are wanted.
  std::deque<source> files_;
  hash_index by_path_;
  source* last_found_ = nullptr;
  std::size_t given_ = 0;
  string_arena texts_;
  file_builder builder_;
};

}  // namespace covkit::detail::llvm_export

COVKIT_API covkit::llvm_json::reader::reader(std::string_view text, read_options options)
    : report_reader(std::make_unique<detail::llvm_export::parser>(text, std::move(options))) {}
