// Walks the lines of a tracefile from section to section, for lcov::reader and for load().
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/path.hpp>
#include <covkit/format/lcov/detail/section.hpp>
#include <covkit/format/lcov/detail/skipping.hpp>
#include <covkit/model/detail/tally_of.hpp>

namespace covkit::detail::tracefile {

class parser {
 public:
  parser(std::string_view text, read_options options)
      : text_(text),
        at_(text.data()),
        whole_lines_end_(text.data() + (text.rfind('\n') + 1)),
        options_(std::move(options)) {}

  void keep_exact_test_names() noexcept { exact_test_names_ = true; }

  /// For a later piece of a file.
  void resume(std::string_view test_name_fields) {
    set_test_name(test_name_fields);
    any_section_ = true;
  }

  template <class Wanted>
  result<const file_view*> next_if(const Wanted& wanted) {
    while (!failure_) {
      const result<bool> opened = open_section();
      if (!opened) return fail(opened.error());
      if (!*opened) return nullptr;
      const bool skipped = has_points() && !wanted(std::string_view(path_));
      if (skipped && skip_section()) continue;
      result<const file_view*> file = read_section();
      if (!file) return fail(file.error());
      if (!skipped && !(*file)->empty()) return file;
    }
    return *failure_;
  }

  /// That of the next section, or of the one that is asked about.
  std::string_view test_name() const noexcept { return test_name_; }
  std::size_t offset() const noexcept { return static_cast<std::size_t>(at_ - text_.data()); }

 private:
  static constexpr std::string_view end_of_record = "end_of_record";

  struct record {
    std::string_view whole;
    std::string_view tag;  // Empty unless the line is TAG:fields.
    std::string_view fields;
  };

  /// The next line that says something.
  std::optional<record> next_record() {
    while (offset() < text_.size()) {
      std::string_view rest = text_.substr(offset());
      const std::string_view raw = take_until(rest, '\n');
      at_ = rest.data();
      ++line_;
      // Joining files with cat puts byte-order marks inside, and may put two records on a line.
      std::string_view line = trim(without_bom(raw));
      if (line.size() > end_of_record.size() && line.starts_with(end_of_record)) {
        at_ = line.data() + end_of_record.size();
        --line_;
        line = end_of_record;
      }
      if (line == executed_only_mark) return record{line, "#", {}};
      if (line.empty() || (line.front() == '#' && !contains(line, "\r"))) continue;
      const std::string_view tag = line.substr(0, line.find(':'));
      if (tag.size() == line.size() || !std::all_of(tag.begin(), tag.end(), is_word_byte)) return record{line, {}, {}};
      return record{line, tag, line.substr(tag.size() + 1)};
    }
    return std::nullopt;
  }

  static bool is_word_byte(char c) noexcept { return is_letter(c) || is_digit(c) || c == '_'; }
  bool line_is_cut() const noexcept { return at_ > whole_lines_end_; }

  result<bool> open_section() {
    while (const auto next = next_record()) {
      if (contains(next->whole, "\r")) {
        return malformed("lines end in a lone carriage return; convert them to LF or CR LF");
      }
      if (opens_section(next->tag)) {
        if (next->fields.empty()) return malformed("SF record: expected a path, found nothing");
        path_ = fold_path(trim(next->fields));
        return any_section_ = true;
      }
      if (next->tag == "TN") {
        set_test_name(next->fields);
      } else if (is_point_tag(next->tag) || next->tag == "VER") {
        return malformed(concat(next->tag, " record outside a section: expected SF before it"));
      } else if (next->whole != end_of_record && !is_total(next->tag)) {
        if (!any_section_ && !stray_) stray_ = unrecognised(*next);
        COVKIT_TRY(skip_unknown(*next));
      }
    }
    if (!any_section_ && stray_) return *stray_;
    return false;
  }

  /// By default as lcov: the name ends at a comma, and bytes that are not of a word become "_".
  void set_test_name(std::string_view fields) {
    if (exact_test_names_) {
      test_name_ = trim(fields);
      return;
    }
    test_name_ = trim(take_until(fields, ','));
    std::replace_if(test_name_.begin(), test_name_.end(), [](char c) { return !is_word_byte(c); }, '_');
    if (fields.starts_with("diff")) test_name_ += ",diff";
  }

  struct position {
    const char* at;
    std::uint64_t line;
  };

  void go_back_to(position earlier) noexcept {
    at_ = earlier.at;
    line_ = earlier.line;
  }

  /// Looks ahead, so that filters never take an empty section for coverage.
  bool has_points() {
    const position start{at_, line_};
    std::optional<record> next = next_record();
    while (next && !is_point_tag(next->tag) && !next->tag.empty() && !opens_section(next->tag)) {
      next = next_record();
    }
    go_back_to(start);
    return next && is_point_tag(next->tag);
  }

  /// False, having moved nowhere, if the section has a line that needs a closer look.
  bool skip_section() noexcept {
    std::string_view rest = text_.substr(offset());
    for (std::uint64_t lines = 1; !rest.empty(); ++lines) {
      const bool is_data = contains("DBFLMV", rest.substr(0, 1));
      if (is_data) lines += skip_common_records(rest);
      const std::string_view line = take_until(rest, '\n');
      if (is_data) continue;
      if (trim_end(line) != end_of_record) return false;
      at_ = rest.data();
      line_ += lines;
      return true;
    }
    return false;
  }

  result<const file_view*> read_section() {
    const warning_handler on_warning = [this](const warning& note) { warn(note.kind, note.message); };
    const warning_handler& listener = options_.on_warning ? on_warning : options_.on_warning;
    section_.start({});
    section_test_name_ = test_name_;
    std::optional<std::uint64_t> stated_found;
    std::optional<std::uint64_t> stated_hit;
    for (;;) {
      section_.scan(at_, whole_lines_end_, line_);
      const position before{at_, line_};
      const auto next = next_record();
      if (!next || opens_section(next->tag)) {
        COVKIT_ASSIGN(const file_view* file, close_section(listener));
        const tally lines = tally_of(file->lines);
        if (stated_found != lines.found || stated_hit != lines.hit) return truncated();
        warn(warning_kind::no_end_of_record,
             concat("the section for ", path_, " has no end_of_record. Its totals agree ",
                    "with its lines, so it is kept, but later data may be missing"));
        if (next) go_back_to(before);
        return file;
      }
      if (next->whole == end_of_record) return close_section(listener);
      if (next->tag == "LF") stated_found = parse_number(trim(next->fields));
      if (next->tag == "LH") stated_hit = parse_number(trim(next->fields));
      if (is_total(next->tag)) continue;
      if (line_is_cut()) return truncated();
      COVKIT_TRY(read_record(*next, listener));
    }
  }

  result<void> read_record(const record& next, const warning_handler& on_warning) {
    if (is_point_tag(next.tag)) return section_.record(next.tag, next.fields, on_warning);
    if (next.tag == "TN") {
      set_test_name(next.fields);
      return {};
    }
    if (next.tag == "#") {
      section_.about().executed_only = true;
      return {};
    }
    if (next.tag != "VER") return skip_unknown(next);
    std::string_view& version = section_.about().version;
    const std::string_view stated = trim(next.fields);
    if (!version.empty() && !stated.empty() && version != stated) {
      return different_revisions(path_, "VER values", version, stated);
    }
    if (!stated.empty()) version = stated;
    return {};
  }

  result<const file_view*> close_section(const warning_handler& on_warning) {
    section_.about().path = path_;
    section_.about().test_name = section_test_name_;
    return section_.finish(on_warning);
  }

  result<void> skip_unknown(const record& next) const {
    if (next.tag.empty()) return unrecognised(next);
    warn(warning_kind::unknown_record, "skipped the unknown record " + excerpt(next.whole));
    return {};
  }

  error unrecognised(const record& next) const {
    if (any_section_ && line_is_cut()) {
      return {error_code::truncated, "truncated: the text stops in the record " + excerpt(next.whole)};
    }
    return malformed(concat(any_section_ ? "" : "not a tracefile: ", "expected a record such as SF:path, found ",
                            excerpt(next.whole)));
  }

  error malformed(std::string message) const { return {error_code::malformed, std::move(message), {{}, line_}}; }
  error truncated() const {
    return {error_code::truncated, concat("truncated: the section for ", path_, " stops before end_of_record")};
  }

  void warn(std::string_view kind, std::string message) const {
    detail::warn(options_.on_warning, kind, std::move(message), {options_.name, line_});
  }

  error fail(error cause) {
    cause.where = {options_.name, cause.where.line != 0 ? cause.where.line : line_};
    return failure_.emplace(std::move(cause));
  }

  std::string_view text_;
  const char* at_;
  const char* whole_lines_end_;
  std::uint64_t line_ = 0;
  read_options options_;
  std::string path_;
  std::string test_name_;
  std::string section_test_name_;
  section section_;
  bool exact_test_names_ = false;
  bool any_section_ = false;
  std::optional<error> stray_;  // Unknown records alone, such as "404: Not Found", make no tracefile.
  std::optional<error> failure_;
};

}  // namespace covkit::detail::tracefile
