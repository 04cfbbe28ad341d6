// The text of a changed file before and after a change, as far as the disk and the diff tell it.
//
// A version owns its text. Its memory follows the text, never the size of a line number.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/code_outline.hpp>
#include <covkit/algorithm/detail/exclude.hpp>
#include <covkit/model/patch.hpp>

namespace covkit::detail {

struct source_line {
  std::uint64_t number = 0;
  std::string_view text = {};
  /// Without comments.
  std::string_view plain = {};
  bool runs = false;
  /// By an exclusion marker.
  bool excluded = false;
};

/// A whole file, or the passages of it that a diff shows.
class source_version {
 public:
  source_version(std::string_view path, const std::vector<const passage*>& parts, bool whole,
                 const marker_options& markers)
      : whole_(whole) {
    for (const passage* part : parts) add(*part, path, markers);
  }
  source_version(const source_version&) = delete;
  source_version& operator=(const source_version&) = delete;

  bool whole() const noexcept { return whole_; }
  const std::vector<source_line>& lines() const noexcept { return lines_; }
  /// With the numbers of their lines. None unless the version is whole.
  const std::vector<function_body>& bodies() const noexcept { return bodies_; }

  /// The known lines among `count` from `first` on.
  std::span<const source_line> between(std::uint64_t first, std::uint64_t count) const noexcept {
    const auto from = [&](std::uint64_t number) {
      return std::partition_point(lines_.begin(), lines_.end(),
                                  [&](const source_line& each) { return each.number < number; });
    };
    return {from(first), from(first + count)};
  }

  const source_line* line(std::uint64_t number) const noexcept {
    const std::span<const source_line> found = between(number, 1);
    return found.empty() ? nullptr : found.data();
  }

 private:
  /// A passage may start inside a comment. Then that ends before any other begins, or its lines start with a star.
  static std::size_t open_comment_size(std::string_view text) {
    const std::size_t close = text.find("*/");
    if (close != std::string_view::npos && close < text.find("/*") && !contains(text.substr(0, close), ";\n"))
      return close + 2;
    std::string_view rest = text;
    for (std::string_view next = rest; !next.empty(); rest = next) {
      const std::string_view start = trim(take_until(next, '\n'));
      if (start != "*" && !start.starts_with("* ")) break;
    }
    return text.size() - rest.size();
  }

  void add(const passage& part, std::string_view path, const marker_options& markers) {
    const source_syntax syntax = language_of(path).syntax;
    std::string_view text = storage_.emplace_back(without_bom(part.text));
    std::string scanned(text);
    if (!whole_ && syntax != source_syntax::hash && syntax != source_syntax::unknown) {
      const auto end = scanned.begin() + static_cast<std::ptrdiff_t>(open_comment_size(text));
      std::replace_if(scanned.begin(), end, [](char c) { return c != '\n'; }, ' ');
    }
    std::string_view plain = storage_.emplace_back(blank_source(scanned, syntax, blanking::comments));
    const code_outline outline =
        outline_code(blank_source(scanned, syntax, blanking::comments_and_strings), path, whole_);
    const exclusions marked = find_exclusions(text, markers);
    for (std::uint32_t i = 0; !text.empty(); ++i) {
      const std::string_view line = take_until(text, '\n');
      lines_.push_back({std::uint64_t{part.first_line} + i, line, take_until(plain, '\n'), outline.runs[i],
                        !marked.keeps(i + 1) || contains(line, "pragma: no cover")});
    }
    if (!whole_) return;
    for (const function_body& body : outline.bodies)
      bodies_.push_back({body.first + 1, body.last + 1, body.always_built});
  }

  bool whole_;
  std::deque<std::string> storage_;
  std::vector<source_line> lines_;
  std::vector<function_body> bodies_;
};

using hunk_side = passage hunk::*;

/// A text on disk, held against the hunks of a diff. The text must outlive this.
class disk_text {
 public:
  explicit disk_text(std::string_view text) {
    for (text = without_bom(text); !text.empty();) lines_.push_back(take_until(text, '\n'));
  }

  /// Whether each hunk has that side here, at its line.
  bool shows(const file_patch& change, hunk_side side) const {
    return std::all_of(change.hunks.begin(), change.hunks.end(),
                       [&](const hunk& each) { return has_at((each.*side).text, (each.*side).first_line); });
  }

  /// Whether the first hunk that is not at its line is here at another.
  bool shows_elsewhere(const file_patch& change) const {
    constexpr std::ptrdiff_t least_lines = 3;  // Fewer could be there by chance.
    constexpr std::size_t farthest = 2000;     // It bounds the search.
    for (const hunk& each : change.hunks) {
      const passage& part = each.after;
      if (has_at(part.text, part.first_line)) continue;
      if (std::count(part.text.begin(), part.text.end(), '\n') < least_lines) return false;
      for (std::size_t shift = 1; shift < farthest; ++shift) {
        if (has_at(part.text, part.first_line + shift)) return true;
        if (shift < part.first_line && has_at(part.text, part.first_line - shift)) return true;
      }
      break;
    }
    return false;
  }

  /// The text with the side `from` of each hunk, which it shows, replaced by the side `to`.
  std::string patched(const file_patch& change, hunk_side from, hunk_side to) const {
    std::string out;
    std::size_t next = 0;
    const auto copy_up_to = [&](std::size_t end) {
      for (; next < std::min(end, lines_.size()); ++next) (out += lines_[next]) += '\n';
    };
    for (const hunk& each : change.hunks) {
      const passage& gone = each.*from;
      copy_up_to(gone.first_line - std::size_t{1});
      out += (each.*to).text;
      next += static_cast<std::size_t>(std::count(gone.text.begin(), gone.text.end(), '\n'));
    }
    copy_up_to(lines_.size());
    return out;
  }

 private:
  bool has_at(std::string_view text, std::size_t line) const {
    for (text = without_bom(text); !text.empty(); ++line) {
      if (line == 0 || line > lines_.size() || trim_end(lines_[line - 1]) != trim_end(take_until(text, '\n')))
        return false;
    }
    return true;
  }

  std::vector<std::string_view> lines_;
};

/// Both versions of one changed file, each made when it is first asked for. The arguments must outlive this.
class file_versions {
 public:
  file_versions(const file_patch& change, const std::optional<std::string>& on_disk, const marker_options& markers)
      : change_(change),
        on_disk_(on_disk),
        markers_(markers),
        disk_(on_disk ? std::string_view(*on_disk) : std::string_view()) {
    if (!on_disk) return;
    const bool has_old_text = std::any_of(change.hunks.begin(), change.hunks.end(),
                                          [](const hunk& each) { return !trim(each.before.text).empty(); });
    if (disk_.shows(change, &hunk::after)) {
      disk_side_ = &hunk::after;
    } else if (has_old_text && disk_.shows(change, &hunk::before)) {
      disk_side_ = &hunk::before;
    }
  }

  const source_version& after() { return made(after_, &hunk::after); }
  const source_version& before() { return made(before_, &hunk::before); }

  /// The file on disk, if it has the changed text at other lines than the diff says. Else null.
  const source_version* shifted() {
    if (!on_disk_ || disk_side_ != nullptr || !disk_.shows_elsewhere(change_)) return nullptr;
    return shifted_ ? &*shifted_ : &make_whole(shifted_, *on_disk_);
  }

 private:
  const source_version& make_whole(std::optional<source_version>& slot, std::string text) {
    const passage all{1, std::move(text)};
    return slot.emplace(change_.new_path, std::vector{&all}, true, markers_);
  }

  const source_version& made(std::optional<source_version>& slot, hunk_side side) {
    if (slot) return *slot;
    if (disk_side_ == side) return make_whole(slot, *on_disk_);
    if (disk_side_ != nullptr && !change_.hunks.empty())
      return make_whole(slot, disk_.patched(change_, disk_side_, side));
    std::vector<const passage*> parts;
    parts.reserve(change_.hunks.size());
    for (const hunk& each : change_.hunks) parts.push_back(&(each.*side));
    const bool is_new_file = change_.old_path.empty() && parts.size() == 1 && change_.hunks[0].before.text.empty();
    return slot.emplace(change_.new_path, parts, is_new_file && parts[0]->first_line == 1, markers_);
  }

  const file_patch& change_;
  const std::optional<std::string>& on_disk_;
  const marker_options& markers_;
  disk_text disk_;
  hunk_side disk_side_ = nullptr;
  std::optional<source_version> after_;
  std::optional<source_version> before_;
  std::optional<source_version> shifted_;
};

}  // namespace covkit::detail
