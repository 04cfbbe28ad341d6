// The definitions for reader.hpp.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/path.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/format/unified_diff/detail/names.hpp>
#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/model/patch.hpp>

namespace covkit {
namespace detail::diff_text {

/// What the lines before a file's hunks say.
struct headers {
  bool from_git = false;
  std::optional<std::string> git_path;
  std::optional<std::string> old_name;
  std::optional<std::string> new_name;
  std::optional<std::string> moved_from;
  std::optional<std::string> moved_to;
  bool created = false;
  bool deleted = false;
  bool binary = false;

  bool any() const noexcept { return from_git || new_name.has_value(); }

  file_patch paths() const {
    const bool is_new = created || old_name == "/dev/null";
    const bool is_gone = deleted || new_name == "/dev/null";
    auto [old_path, new_path] = stripped_names(is_new, is_gone);
    return {is_new ? "" : fold_path(old_path), is_gone ? "" : fold_path(new_path), {}, {}, binary};
  }

 private:
  std::pair<std::string, std::string> stripped_names(bool is_new, bool is_gone) const {
    if (moved_from && moved_to) return {*moved_from, *moved_to};
    if (git_path) return {*git_path, *git_path};
    const std::string after = new_name.value_or("");
    if (!old_name) return {after, after};  // The bare form has no prefix.
    const std::string& before = *old_name;
    const bool prefixed = (is_new || before.starts_with("a/")) && (is_gone || after.starts_with("b/"));
    if (prefixed) return {is_new ? "" : before.substr(2), is_gone ? "" : after.substr(2)};
    if (const std::size_t was = scheme_size(before), is = scheme_size(after);
        (is_new || was != 0) && (is_gone || is != 0)) {
      return {before.substr(was), after.substr(is)};  // Bitbucket's src:// and dst://.
    }
    // "diff -ru old new" compares two trees, and "diff -u x.c.orig x.c" two versions of one file.
    if (const auto prefixes = is_absolute(after) ? std::nullopt : prefixes_of(before, after)) {
      return {before.substr(prefixes->first), after.substr(prefixes->second)};
    }
    return {is_gone ? before : after, after};
  }
};

class parser {
 public:
  parser(std::string_view text, const read_options& options) : rest_(without_bom(text)), options_(options) {}

  result<patch> run() {
    std::optional<error> stray;
    while (!rest_.empty()) {
      const std::string_view line = trim_end(without_bom(next_line()));
      COVKIT_ASSIGN(const bool understood, read_header(line));
      if (understood || line.empty() || stray) continue;
      stray = fault(error_code::malformed,
                    contains(line, "\x1b[")
                        ? "the diff has colour codes; make it with --no-color"
                        : "not a unified diff: expected \"diff\", \"---\" or \"+++\", found " + excerpt(line));
    }
    if (headers_.old_name && !headers_.new_name && headers_.from_git) {
      return fault(error_code::truncated, "truncated: the diff stops in a file's header");
    }
    COVKIT_TRY(close_file());
    if (patch_.files.empty() && stray) return *stray;
    return std::move(patch_);
  }

 private:
  /// git ends the first line of every mail with this fixed date.
  static constexpr std::string_view mail_date = " Mon Sep 17 00:00:00 2001";

  struct range {
    std::uint32_t line = 0;
    std::uint32_t left = 0;
  };

  std::string_view next_line() noexcept {
    ++line_;
    return take_until(rest_, '\n');
  }

  error fault(error_code code, std::string message) const { return {code, std::move(message), {options_.name, line_}}; }

  result<bool> read_name(std::string_view text, std::optional<std::string>& into) const {
    into = header_name(text);
    if (!into || into->empty()) return fault(error_code::malformed, "expected a file name, found " + excerpt(text));
    return true;
  }

  result<bool> read_header(std::string_view line) {
    if (line.starts_with("diff --cc ") || line.starts_with("diff --combined ") || line.starts_with("@@@ ")) {
      return fault(error_code::unsupported,
                   "this is a combined diff of a merge commit; compare with one parent, as in \"git diff HEAD^\"");
    }
    if (line.starts_with("From ") && line.ends_with(mail_date)) return skip_commit_message();
    // Before any file, such a line is a lost hunk only if it goes on like one.
    if (line.starts_with("@@ ") && (headers_.any() || line.starts_with("@@ -"))) {
      COVKIT_TRY(read_hunk(line));
      return true;
    }
    if (consume(line, "diff --git ")) {
      if (contains(line, "\r")) return fault(error_code::malformed, "lines end in a lone carriage return");
      COVKIT_TRY(close_file());
      headers_.from_git = true;
      headers_.git_path = git_line_path(line);
      return true;
    }
    const bool old_side =
        line.starts_with("--- ") && (rest_.starts_with("+++ ") || (headers_.from_git && rest_.empty()));
    if (old_side || line.starts_with("+++ ")) {
      if (headers_.new_name) COVKIT_TRY(close_file());
      return read_name(line.substr(4), old_side ? headers_.old_name : headers_.new_name);
    }
    if (std::exchange(after_hunk_, false) && line.starts_with('+')) {
      return fault(error_code::malformed, "an added line follows its hunk's end; the counts after \"@@\" are too low");
    }
    if (headers_.from_git && !headers_.new_name) return read_git_header(line);
    return consume(line, "Binary files ") && line.ends_with(" differ") ? read_binary_pair(line) : false;
  }

  /// The message of "git format-patch" is not indented, so its lines may look like anything.
  result<bool> skip_commit_message() {
    COVKIT_TRY(close_file());
    while (!rest_.empty() && !rest_.starts_with("diff --git ") && !rest_.starts_with("diff --cc ")) next_line();
    return false;
  }

  /// "old/x.c and new/x.c differ" is all that "diff -r" says of such a file.
  result<bool> read_binary_pair(std::string_view names) {
    constexpr std::string_view between = " and ";
    names = names.substr(0, names.rfind(' '));
    const std::size_t gap = names.find(between);
    if (gap == std::string_view::npos) return false;
    COVKIT_TRY(close_file());
    headers_.old_name = names.substr(0, gap);
    headers_.new_name = names.substr(gap + between.size());
    headers_.binary = true;
    return true;
  }

  result<bool> read_git_header(std::string_view line) {
    headers_.created |= line.starts_with("new file mode ") || line.starts_with("copy from ");
    headers_.binary |= line.starts_with("Binary files ") || line == "GIT binary patch";
    headers_.deleted |= line.starts_with("deleted file mode ");
    if (consume(line, "rename from ") || consume(line, "copy from ")) return read_name(line, headers_.moved_from);
    if (consume(line, "rename to ") || consume(line, "copy to ")) return read_name(line, headers_.moved_to);
    return true;
  }

  /// "-12,3" or "+7". With a count of 0 the number is that of the line before the gap.
  static std::optional<range> parse_range(std::string_view text, std::string_view sign) noexcept {
    if (!consume(text, sign)) return std::nullopt;
    const bool has_count = contains(text, ",");
    const auto start = parse_number<std::uint32_t>(take_until(text, ','));
    const auto count = has_count ? parse_number<std::uint32_t>(text) : 1;
    if (!start || !count || std::uint64_t{*start} + *count >= std::numeric_limits<std::uint32_t>::max())
      return std::nullopt;
    if (*start == 0 && *count != 0) return std::nullopt;
    return range{*count == 0 ? *start + 1 : *start, *count};
  }

  result<void> read_hunk(std::string_view header) {
    std::string_view words = header.substr(3);
    auto before = parse_range(take_until(words, ' '), "-");
    auto after = parse_range(take_until(words, ' '), "+");
    if (!before || !after || !words.starts_with("@@")) {
      if (rest_.empty()) return fault(error_code::truncated, "truncated: the diff stops in " + excerpt(header));
      return fault(error_code::malformed,
                   "expected a hunk header such as \"@@ -1,2 +1,3 @@\", found " + excerpt(header));
    }
    if (!headers_.new_name) return fault(error_code::malformed, "expected a \"+++\" line before the hunk");
    if (before->line < reached_.first || after->line < reached_.second) {
      return fault(error_code::malformed, "the hunk starts before the end of the last one");
    }
    hunks_.push_back({{before->line}, {after->line}});
    while (before->left != 0 || after->left != 0) {
      if (rest_.empty()) {
        return fault(error_code::truncated, concat("truncated: the last hunk lacks ", before->left, " old and ",
                                                   counted(after->left, "new line")));
      }
      COVKIT_TRY(read_hunk_line(next_line(), *before, *after));
    }
    reached_ = {before->line, after->line};
    after_hunk_ = true;
    return {};
  }

  /// Only the first byte decides: the content may look like anything, a header included.
  result<void> read_hunk_line(std::string_view line, range& before, range& after) {
    const char mark = line.empty() || line == "\r" ? ' ' : line.front();  // Editors strip a lone space.
    if (mark == '\\') return {};
    const bool is_old = mark == ' ' || mark == '-';
    const bool is_new = mark == ' ' || mark == '+';
    if ((!is_old && !is_new) || (is_old && before.left == 0) || (is_new && after.left == 0)) {
      return fault(error_code::malformed, concat("expected ", before.left, " more old and ", after.left,
                                                 " more new lines in this hunk, found ", excerpt(line)));
    }
    if (mark != ' ') {
      const bool continues = !edits_.empty() && edits_.back().old_line + edits_.back().removed == before.line &&
                             edits_.back().new_line + edits_.back().added == after.line;
      if (!continues) edits_.push_back({before.line, 0, after.line, 0});
      ++(is_old ? edits_.back().removed : edits_.back().added);
    }
    const std::string_view text = line.substr(line.empty() ? 0 : 1);
    if (is_old) (hunks_.back().before.text += text) += '\n';
    if (is_new) (hunks_.back().after.text += text) += '\n';
    if (is_old) before = {before.line + 1, before.left - 1};
    if (is_new) after = {after.line + 1, after.left - 1};
    return {};
  }

  result<void> close_file() {
    const headers seen = std::exchange(headers_, {});
    reached_ = {};
    after_hunk_ = false;
    if (!seen.any()) return {};
    if (seen.old_name && !seen.binary && edits_.empty() && rest_.empty()) {
      return fault(error_code::truncated, "truncated: the diff stops before the first hunk of a file");
    }
    file_patch file = seen.paths();
    file.edits = std::exchange(edits_, {});
    file.hunks = std::exchange(hunks_, {});
    if (file.old_path.empty() && file.new_path.empty()) {
      return fault(rest_.empty() ? error_code::truncated : error_code::malformed,
                   "truncated or damaged: the header before this line names no file");
    }
    if (!file.new_path.empty() && !changed_.insert(file.new_path).second) {
      return fault(error_code::unsupported,
                   concat(file.new_path, " is changed twice, so the line numbers are of two revisions; give one diff ",
                          "for the whole range, as in \"git diff BASE...HEAD\""));
    }
    patch_.files.push_back(std::move(file));
    return {};
  }

  std::string_view rest_;
  const read_options& options_;
  std::uint64_t line_ = 0;
  headers headers_;
  std::vector<edit> edits_;
  std::vector<hunk> hunks_;
  std::pair<std::uint32_t, std::uint32_t> reached_;
  bool after_hunk_ = false;
  std::set<std::string> changed_;
  patch patch_;
};

}  // namespace detail::diff_text

namespace unified_diff {

COVKIT_API result<patch> read(std::string_view text, const read_options& options) {
  return detail::diff_text::parser(text, options).run();
}

}  // namespace unified_diff
}  // namespace covkit
