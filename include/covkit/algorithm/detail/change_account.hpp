// Accounts for each file of a change: it is measured, needs no data, or is unmeasured, and then why.
//
// The judge is the source on disk where it agrees with the diff, and otherwise the diff's own text.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/detail/changed_coverage.hpp>
#include <covkit/algorithm/detail/coverage_fit.hpp>

namespace covkit::detail {

/// Lines must come in order.
inline void add_to_ranges(std::vector<line_range>& ranges, std::uint64_t line) {
  const auto number = static_cast<std::uint32_t>(line);
  if (ranges.empty() || number - ranges.back().last > 1) ranges.push_back({number, number});
  ranges.back().last = number;
}

/// The text less its comments and the spaces that mean nothing.
inline std::string essence_of(std::span<const source_line> lines, bool with_indentation) {
  std::string out;
  for (const source_line& line : lines) {
    const std::string_view plain = trim_end(line.plain);
    if (with_indentation) out += plain.substr(0, plain.size() - trim(plain).size());
    for (const char c : plain) {
      if (!is_blank(c)) out += c;
    }
  }
  return out;
}

/// The added lines that hold code, but for edits that only change comments.
inline std::vector<const source_line*> changed_code(const file_patch& change, file_versions& versions) {
  const bool indented = language_of(change.new_path).syntax == source_syntax::hash;
  std::vector<const source_line*> code;
  for (const edit& each : change.edits) {
    const std::span<const source_line> added = versions.after().between(each.new_line, each.added);
    if (std::none_of(added.begin(), added.end(), [](const source_line& line) { return line.runs; })) continue;
    if (each.removed != 0 &&
        essence_of(added, indented) == essence_of(versions.before().between(each.old_line, each.removed), indented)) {
      continue;
    }
    for (const source_line& line : added) {
      if (line.runs) code.push_back(&line);
    }
  }
  return code;
}

inline bool has_line_within(const file_view& file, std::uint64_t first, std::uint64_t last) {
  const auto next = std::lower_bound(file.lines.keys.begin(), file.lines.keys.end(), first);
  return next != file.lines.keys.end() && *next <= last;
}

class change_account {
 public:
  /// `now` has one record per file, and `options` a patch. Both must outlive this.
  change_account(const coverage& now, const compare_options& options) : options_(options) {
    for (const file_view& file : now.files()) {
      records_.emplace(whole_path(file.path), &file);
      by_name_.emplace(base_name(file.path), &file);
      languages_.insert(language_of(file.path).name);
    }
    for (const std::string& path : options.covered_paths) languages_.insert(language_of(path).name);
    languages_.erase("");
    for (const file_patch& file : options.patch->files) changed_.insert(whole_path(file.new_path));
  }

  changed_file of(const file_patch& change) const {
    if (change.new_path.empty())
      return {.name = change.old_path, .status = change_status::no_code, .action = file_action::deleted};
    changed_file file = of_remaining(change);
    if (change.old_path.empty()) {
      file.action = file_action::added;
    } else if (change.old_path != change.new_path) {
      file.action = file_action::renamed;
      file.old_name = change.old_path;
    }
    return file;
  }

 private:
  changed_file of_remaining(const file_patch& change) const {
    const std::string path = whole_path(change.new_path);
    const file_view* const record = record_of(path);
    if (record != nullptr && !record->executed_only) return of_measured(change, *record);
    if (record == nullptr && options_.is_selected && !options_.is_selected(path))
      return {change.new_path, change_status::excluded};
    // No tool measures Go's tests or TypeScript's declarations.
    if (!languages_.contains(language_of(path).name) || path.ends_with("_test.go") || path.ends_with(".d.ts")) {
      return {change.new_path, change_status::not_source};
    }
    return of_unmeasured(change);
  }

  std::string whole_path(std::string_view path) const { return comparable_path(options_.root, path); }

  const file_view* record_of(const std::string& path) const {
    const auto found = records_.find(path);
    return found == records_.end() ? nullptr : found->second;
  }

  std::optional<std::string> source_of(std::string_view path) const {
    return options_.source ? options_.source(whole_path(path)) : std::nullopt;
  }

  static changed_file doubted(changed_file file, std::string_view doubt, std::string reason) {
    return {std::move(file.name), change_status::unmeasured, std::move(file.without_data), doubt, std::move(reason)};
  }

  changed_file of_measured(const file_patch& change, const file_view& record) const {
    changed_file file{change.new_path};
    if (change.binary) {
      return doubted(file, warning_kind::binary_change,
                     concat("the diff calls ", file.name,
                            " binary, and does not show which of its lines changed; make it with \"git diff --text\""));
    }
    if (change.edits.empty()) return file;
    const std::optional<std::string> on_disk = source_of(change.new_path);
    file_versions versions(change, on_disk, options_.marker_names);
    const std::vector<clue> now = clues_of(record, versions.after());
    const std::string_view stale = "; build and run the tests again";
    if (!all_may_fit(now) && !change.old_path.empty()) {
      const std::vector<clue> before = clues_of(record, versions.before());
      if (const std::uint32_t line = line_in_favour(before, now); line != 0 && line_in_favour(now, before) == 0) {
        return doubted(file, warning_kind::stale_coverage,
                       concat("the coverage of ", file.name, " is from before the change: what it has on line ", line,
                              " fits only the old text", stale));
      }
    }
    if (const source_version* other = versions.shifted(); other && line_in_favour(now, clues_of(record, *other)) == 0) {
      return doubted(file, warning_kind::stale_coverage,
                     concat(file.name,
                            " has the changed text on other lines than the diff says; make the diff from the revision "
                            "that was built"));
    }
    if (const std::uint64_t line = find_missing_functions(change, record, versions, file.without_data)) {
      return doubted(file, warning_kind::stale_coverage,
                     concat("the coverage of ", file.name,
                            " is from before the change: it lacks the function that is added on line ", line, stale));
    }
    return file;
  }

  /// Puts the changed code of functions without any data into `ranges`. Returns the line of an added one that no
  /// build of the new text could lack, or 0.
  static std::uint64_t find_missing_functions(const file_patch& change, const file_view& record,
                                              file_versions& versions, std::vector<line_range>& ranges) {
    const auto has_side = [](const function& key) { return key.side != side::unknown; };
    // The other side of a HIP program may have been left out.
    if (std::any_of(record.functions.keys.begin(), record.functions.keys.end(), has_side)) return 0;
    std::optional<std::vector<const source_line*>> code;
    std::uint64_t proof = 0;
    for (const function_body& body : versions.after().bodies()) {
      if (has_line_within(record, body.first, body.last)) continue;
      if (!code) code = changed_code(change, versions);
      auto line = std::partition_point(code->begin(), code->end(),
                                       [&](const source_line* each) { return each->number < body.first; });
      for (; line != code->end() && (*line)->number <= body.last; ++line) {
        if ((*line)->excluded) continue;
        add_to_ranges(ranges, (*line)->number);
        if (proof == 0 && body.always_built && adds_line(change, static_cast<std::uint32_t>(body.first)))
          proof = body.first;
      }
    }
    return proof;
  }

  changed_file of_unmeasured(const file_patch& change) const {
    const std::optional<std::string> on_disk = source_of(change.new_path);
    file_versions versions(change, on_disk, options_.marker_names);
    changed_file file{change.new_path, change_status::no_code};
    if (change.binary) {
      const std::vector<source_line>& all = versions.after().lines();
      if (on_disk && std::none_of(all.begin(), all.end(), [](const source_line& line) { return line.runs; }))
        return file;
    } else if (!on_disk && change.hunks.empty()) {
      // A patch that was not read from a diff has no text, so any added line may be code.
      for (const edit& each : change.edits) {
        if (each.added != 0) file.without_data.push_back({each.new_line, each.new_line + each.added - 1});
      }
    } else {
      for (const source_line* line : changed_code(change, versions)) {
        file.status = change_status::excluded;
        if (!line->excluded || !options_.markers) add_to_ranges(file.without_data, line->number);
      }
    }
    if (!change.binary && file.without_data.empty()) return file;

    const bool renamed = !change.old_path.empty() && !changed_.contains(whole_path(change.old_path));
    if (renamed && record_of(whole_path(change.old_path)) != nullptr) {
      return doubted(
          file, warning_kind::stale_coverage,
          concat("the coverage is from before the change: it has ", change.old_path, ", which became ", file.name));
    }
    const auto [first, end] = by_name_.equal_range(base_name(change.new_path));
    for (auto other = first; other != end; ++other) {
      if (!is_lookalike(*other->second, change, on_disk.has_value(), versions.after())) continue;
      return doubted(file, warning_kind::unpaired_file, unpaired_message(file.name, other->second->path));
    }
    return doubted(file, {}, concat("the diff changes code in ", file.name, ", which has no coverage data"));
  }

  /// Whether a record with the same base name may be the changed file by another path.
  bool is_lookalike(const file_view& record, const file_patch& change, bool is_on_disk,
                    const source_version& text) const {
    const std::string covered = whole_path(record.path);
    if (changed_.contains(covered)) return false;
    const std::string name = shown_name(options_.root, covered);
    const bool inside = !is_absolute(name);
    const bool covered_is_longer = name.ends_with('/' + change.new_path);
    const bool changed_is_longer = change.new_path.ends_with('/' + name);
    // Many projects have both util.c and net/util.c. To share a folder too is rarely chance.
    const bool ends_alike = (covered_is_longer && (!inside || contains(change.new_path, "/"))) ||
                            (changed_is_longer && contains(name, "/"));
    if (const std::optional<std::string> other = source_of(covered)) {
      // It is a file of its own, unless it is a copy, or the diff's paths start from another folder.
      const bool may_be_same = ends_alike || (!is_on_disk && (covered_is_longer || changed_is_longer));
      return may_be_same && !change.hunks.empty() && disk_text(*other).shows(change, &hunk::after);
    }
    if (ends_alike) return true;
    if (covered_is_longer) return false;
    return (changed_is_longer || is_on_disk || !inside) && all_may_fit(clues_of(record, text));
  }

  const compare_options& options_;
  std::map<std::string, const file_view*> records_;
  std::multimap<std::string_view, const file_view*> by_name_;
  std::set<std::string_view> languages_;
  std::set<std::string> changed_;
};

/// One warning for each kind of doubt.
inline void warn_of_doubts(std::span<const changed_file> files, const warning_handler& handler) {
  std::map<std::string_view, warning> notes;
  for (const changed_file& file : files) {
    if (!file.doubt.empty())
      ++notes.try_emplace(file.doubt, warning{file.doubt, file.reason, {}, 0}).first->second.count;
  }
  for (const auto& each : notes) {
    if (handler) handler(each.second);
  }
}

}  // namespace covkit::detail
