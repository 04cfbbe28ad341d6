// What the change to one file touches, from the diff, the source and the file's coverage before it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/coverage_fit.hpp>
#include <covkit/algorithm/detail/source_version.hpp>
#include <covkit/impact/detail/changed_lines.hpp>

namespace covkit::detail::impact {

/// The arguments must outlive this.
class file_change {
 public:
  file_change(const file_patch& change, const std::optional<std::string>& source)
      : change_(change), written_in_(language_of(change.old_path)) {
    if (!source || change.hunks.empty()) return;
    // The source may be of either side. A diff without context can fit both, and then both readings are kept.
    const disk_text disk(*source);
    if (disk.shows(change, &hunk::after))
      readings_.push_back({disk.patched(change, &hunk::after, &hunk::before), *source});
    if (disk.shows(change, &hunk::before))
      readings_.push_back({*source, disk.patched(change, &hunk::before, &hunk::after)});
    is_shifted_ = readings_.empty();
  }

  /// Whether more than comments and blank lines changed.
  bool changes_code() const {
    if (change_.hunks.empty()) return !change_.edits.empty();
    if (written_in_.syntax == source_syntax::unknown) return true;
    if (std::any_of(change_.hunks.begin(), change_.hunks.end(), [&](const hunk& each) { return steers_tools(each); }))
      return true;
    if (readings_.empty()) {
      return std::any_of(change_.hunks.begin(), change_.hunks.end(), [&](const hunk& each) { return differs(each); });
    }
    return std::any_of(readings_.begin(), readings_.end(), [&](const reading& each) {
      return code_text(each.before, written_in_).code() != code_text(each.after, written_in_).code();
    });
  }

  /// `is_stale` is set if the record was not measured on the old version.
  file_impact impact_on(const file_view& file, bool& is_stale) const {
    if (written_in_.syntax == source_syntax::unknown)
      return {.unsure = doubt{0, "covkit does not know this file's language"}};
    if (change_.hunks.empty()) return {.unsure = doubt{0, "the patch has no text"}};
    if (is_shifted_) return {.unsure = doubt{0, "the source is neither the diff's old version nor its new one"}};
    for (const hunk& each : change_.hunks) {
      if (steers_tools(each)) return {.unsure = doubt{each.before.first_line, "a comment that tools read has changed"}};
    }
    if (readings_.empty()) return by_lines(file, in_hunks(&hunk::before), in_hunks(&hunk::after), is_stale);
    file_impact all;
    for (const reading* each : likeliest(file)) {
      const source_version before = whole(each->before);
      file_impact one;
      if (!written_in_.braced_functions) {
        one = by_lines(file, before, whole(each->after), is_stale);
      } else if (!find_misfit(file, before, one, is_stale)) {
        const code_text was(each->before, written_in_);
        const code_text is(each->after, written_in_);
        one = body_comparer(file, was, is).run();
      }
      all.bodies.insert(all.bodies.end(), one.bodies.begin(), one.bodies.end());
      if (!all.unsure) all.unsure = std::move(one.unsure);
    }
    return all;
  }

 private:
  struct reading {
    std::string before;
    std::string after;
  };

  source_version whole(const std::string& text) const {
    const passage all{1, text};
    return {change_.old_path, {&all}, true, {}};
  }

  source_version in_hunks(hunk_side side) const {
    std::vector<const passage*> parts;
    parts.reserve(change_.hunks.size());
    for (const hunk& each : change_.hunks) parts.push_back(&(each.*side));
    return {change_.old_path, parts, false, {}};
  }

  /// The semicolon is lost on a side that opens a comment.
  bool differs(const hunk& part) const {
    return code_text(part.before.text + "\n;", written_in_).code() !=
           code_text(part.after.text + "\n;", written_in_).code();
  }

  bool steers_tools(const hunk& part) const {
    const auto directives = [&](std::string_view text) {
      std::string found;
      while (!text.empty()) {
        const std::string_view line = trim(take_until(text, '\n'));
        const bool for_go = line.starts_with("//go:") || line.starts_with("// +build") || line.starts_with("// #");
        const bool for_script = line.starts_with("#!") || (line.starts_with('#') && contains(line, "coding"));
        if (written_in_.syntax == source_syntax::go ? for_go : written_in_.syntax == source_syntax::hash && for_script)
          found += line;
      }
      return found;
    };
    return directives(part.before.text) != directives(part.after.text);
  }

  /// Those whose old version the record fits best.
  std::vector<const reading*> likeliest(const file_view& file) const {
    if (readings_.size() == 1) return {readings_.data()};
    const auto misfits = [&](const reading& each) {
      const std::vector<clue> clues = clues_of(file, whole(each.before));
      return std::count_if(clues.begin(), clues.end(), [](const clue& one) { return one.outcome == fit::bad; });
    };
    const auto lead = misfits(readings_[1]) - misfits(readings_[0]);
    if (lead == 0) return {readings_.data(), &readings_[1]};
    return {&readings_[lead > 0 ? 0 : 1]};
  }

  /// Functions are held against a whole text one by one, when their bodies are looked for.
  bool find_misfit(file_view file, const source_version& before, file_impact& into, bool& is_stale) const {
    if (before.whole() && written_in_.braced_functions) file.functions = {};
    for (const clue& each : clues_of(file, before)) {
      if (each.outcome != fit::bad) continue;
      into.unsure = doubt{each.line, "the data was not measured on the diff's old version of this file"};
      return is_stale = true;
    }
    return false;
  }

  file_impact by_lines(const file_view& file, const source_version& before, const source_version& after,
                       bool& is_stale) const {
    file_impact found;
    if (find_misfit(file, before, found, is_stale)) return found;
    const edit_placer placer(file, before, after);
    auto part = change_.hunks.begin();
    bool has_code = differs(*part);
    for (const edit& each : change_.edits) {
      while (part + 1 != change_.hunks.end() && part[1].before.first_line <= each.old_line) has_code = differs(*++part);
      // Only the whole text shows whether what looks like a comment is inside a long string.
      if ((has_code || before.whole()) && !found.unsure) placer.place(each, found);
    }
    return found;
  }

  const file_patch& change_;
  language written_in_;
  std::vector<reading> readings_;
  bool is_shifted_ = false;
};

}  // namespace covkit::detail::impact
