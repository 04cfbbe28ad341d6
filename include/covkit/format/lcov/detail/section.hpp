// Turns the data records of one tracefile section into a file_view.
//
// There are two ways in. scan() takes runs of well-formed DA, BRDA, FN and FNDA lines, which are
// nearly all of a real file, and stops at anything else. record() takes any one record, however it
// is spelled, and says what is wrong with it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/prefetch.hpp>
#include <covkit/format/lcov/detail/count.hpp>
#include <covkit/format/lcov/detail/scanner.hpp>
#include <covkit/format/lcov/detail/tags.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::tracefile {

class section {
 public:
  void start(const file_view& about) {
    builder_.start(about);
    groups_.clear();
    group_index_.clear();
    next_function_ = 0;
  }

  /// Advances `at` and `line` past the plain records. `end` follows a line end.
  [[gnu::flatten]] void scan(const char*& at, const char* end, std::uint64_t& line) {
    const char* start = at;
    std::uint64_t taken = 0;
    for (scanner in(start); end - start >= scanner::reach; start = in.at, ++taken) {
      bool plain = false;
      if (in.skip("DA:")) {
        plain = scan_line(in);
      } else if (in.skip("BRDA:")) {
        plain = scan_branch(in);
      } else {
        read_ahead<256>(start);  // Mangled names are most of the bytes.
        plain = in.skip("FN:") ? scan_function(in, end) : in.skip("FNDA:") && scan_calls(in, end);
      }
      if (!plain) break;
    }
    at = start;
    line += taken;
  }

  /// For a tag that is_point_tag(). Errors and warnings carry no place: the caller knows it.
  result<void> record(std::string_view tag, std::string_view fields, const warning_handler& on_warning) {
    record_fields in{fields, on_warning};
    if (tag == "DA") read_line(in);
    if (tag == "BRDA") read_branch(in);
    if (tag == "FN") read_function(in);
    if (tag == "FNDA") read_calls(in);
    if (tag == "FNL") read_group(in);
    if (tag == "FNA") read_alias(in);
    if (tag == "MCDC") read_condition(in);
    if (in.problem.empty()) return {};
    return error{error_code::malformed, concat(tag, " record: ", in.problem)};
  }

  file_view& about() noexcept { return builder_access::about(builder_); }
  result<const file_view*> finish(const warning_handler& on_warning) {
    if (builder_access::has_named_branches(builder_)) number_by_position(builder_access::data(builder_).branches.keys);
    return builder_.finish(on_warning);
  }

 private:
  /// The comma-separated fields of a record. The first problem sticks.
  struct record_fields {
    std::string_view rest;
    const warning_handler& on_warning;
    std::string problem = {};

    void expected(std::string_view what, std::string_view found) {
      if (problem.empty()) problem = concat("expected ", what, ", found ", found.empty() ? "nothing" : excerpt(found));
    }
    std::string_view field() noexcept { return trim(take_until(rest, ',')); }
    std::uint32_t number(std::string_view what) { return number(what, field()); }
    std::uint32_t number(std::string_view what, std::string_view text) {
      const auto value = parse_number<std::uint32_t>(text);
      if (!value) expected(what, text);
      return value.value_or(0);
    }
    std::uint64_t hits() { return hits(field()); }
    std::uint64_t hits(std::string_view text) {
      const auto parsed = parse_count(text);
      if (!parsed) expected("an execution count", text);
      const count value = parsed.value_or(count{});
      if (value.negative)
        warn(on_warning, warning_kind::negative_count, concat("the negative count ", excerpt(text), " reads as 0"));
      if (value.saturated)
        warn(on_warning, warning_kind::saturated, concat("the count ", excerpt(text), " stops at 2^64-1"));
      return value.value;
    }
    std::string_view name() {
      if (rest.empty()) expected("a function name", rest);
      return trim(rest);
    }
  };

  struct function_group {
    std::uint32_t index;
    function place;
  };

  column<function>& functions() noexcept { return builder_access::data(builder_).functions; }
  void needs(tracefile_dialect dialect) noexcept { about().dialect = std::max(about().dialect, dialect); }

  bool scan_line(scanner& in) {
    std::uint32_t line = 0;
    std::uint64_t hits = 0;
    if (!in.line_number(line) || !in.count(hits, '\n')) return false;
    builder_.add_line(line, hits);
    return true;
  }

  bool scan_branch(scanner& in) {
    std::uint32_t line = 0;
    std::uint32_t block = 0;
    std::uint32_t id = 0;
    std::uint64_t hits = 0;
    if (!in.same_line_number(line) || !in.two_numbers(block, id)) return false;
    const bool evaluated = !in.skip("-\n");
    if (evaluated && !in.count(hits, '\n')) return false;
    // It is filled in place, since a copy of a key that was just written in parts stalls the processor.
    column<branch>& branches = builder_access::data(builder_).branches;
    branch& key = branches.keys.emplace_back();
    key.line = line;
    key.block = block;
    key.id = id;
    key.evaluated = evaluated;
    branches.counts.push_back(hits);
    return true;
  }

  /// Empty if the rest of the line needs a closer look.
  static std::string_view scan_name(scanner& in, const char* end) noexcept {
    const char* const first = in.at;
    const auto* const stop = static_cast<const char*>(std::memchr(first, '\n', static_cast<std::size_t>(end - first)));
    in.at = stop + 1;
    if (is_digit(*first) || is_blank(*first)) return {};
    return trim_end({first, static_cast<std::size_t>(stop - first)});
  }

  bool scan_function(scanner& in, const char* end) {
    function key;
    if (!in.line_number(key.start_line)) return false;
    key.name = scan_name(in, end);
    if (!key.name.empty()) builder_.add(key, 0);
    return !key.name.empty();
  }

  bool scan_calls(scanner& in, const char* end) {
    std::uint64_t hits = 0;
    if (!in.count(hits, ',')) return false;
    // FNDA records mostly follow the order of the FN records, and one comparison confirms that.
    if (next_function_ < functions().size() && functions().counts[next_function_] == 0) {
      const std::string_view name = functions().keys[next_function_].name;
      if (static_cast<std::size_t>(end - in.at) > name.size() && in.at[name.size()] == '\n' &&
          std::memcmp(in.at, name.data(), name.size()) == 0) {
        functions().counts[next_function_++] = hits;
        in.at += name.size() + 1;
        return true;
      }
    }
    const std::string_view name = scan_name(in, end);
    if (!name.empty()) builder_.add(function{name}, hits);  // The builder pairs it with its FN.
    return !name.empty();
  }

  void read_line(record_fields& in) {
    const std::uint32_t line = in.number("a line number");
    builder_.add_line(line, in.hits());
    if (const std::string_view checksum = trim(in.rest); !checksum.empty()) builder_.add(line_checksum{line, checksum});
  }

  void read_branch(record_fields& in) {
    branch key{in.number("a line number")};
    std::string_view block = in.field();
    key.unreachable = consume(block, "U");
    if (consume(block, "e")) key.kind = branch_kind::exception;
    if (key.kind == branch_kind::plain && consume(block, "f")) key.kind = branch_kind::fallthrough;
    key.unreachable |= consume(block, "U");
    key.block = in.number("a block number", block);

    const std::size_t comma = in.rest.rfind(',');  // A branch's name may have commas.
    const std::string_view id = trim(in.rest.substr(0, comma));
    if (comma == std::string_view::npos || id.empty()) return in.expected("a branch and its count", in.rest);
    const auto number = parse_number<std::uint32_t>(id);
    key.id = number.value_or(0);
    if (!number) key.text = id;
    if (!number || key.unreachable || key.kind != branch_kind::plain) needs(tracefile_dialect::lcov2_0);
    const std::string_view taken = trim(in.rest.substr(comma + 1));
    key.evaluated = taken != "-";
    builder_.add(key, key.evaluated ? in.hits(taken) : 0);
  }

  void read_function(record_fields& in) {
    function key{.start_line = in.number("a line number")};
    std::string_view after_end = in.rest;
    const auto end_line = parse_number<std::uint32_t>(trim(take_until(after_end, ',')));
    if (end_line && !after_end.empty()) {
      key.end_line = *end_line;
      in.rest = after_end;
      if (key.end_line != 0) needs(tracefile_dialect::lcov2_0);
    }
    key.name = in.name();
    builder_.add(key, 0);
  }

  void read_calls(record_fields& in) {
    const std::uint64_t hits = in.hits();
    builder_.add(function{in.name()}, hits);
  }

  std::optional<std::size_t> find_group(std::uint32_t index) const {
    return group_index_.find(index, [&](std::size_t i) { return groups_[i].index == index; });
  }

  void read_group(record_fields& in) {
    function_group group{in.number("a group number"), {.start_line = in.number("a line number")}};
    if (!in.rest.empty()) group.place.end_line = in.number("an end line");
    if (const auto known = find_group(group.index)) {
      groups_[*known] = group;
    } else {
      group_index_.insert(group.index, groups_.size());
      groups_.push_back(group);
    }
  }

  void read_alias(record_fields& in) {
    const std::string_view index = in.field();
    const auto group = find_group(in.number("a group number", index));
    if (!group) return in.expected("the number of an earlier FNL record", index);
    const std::uint64_t hits = in.hits();
    function key = groups_[*group].place;
    key.name = in.name();
    builder_.add(key, hits);
    needs(tracefile_dialect::lcov2_2);
  }

  void read_condition(record_fields& in) {
    condition key{in.number("a line number")};
    std::string_view size = in.field();
    key.unreachable = consume(size, "U");
    key.group_size = in.number("a number of conditions", size);
    const std::string_view sense = in.field();
    if (sense != "t" && sense != "f") in.expected("the sense t or f", sense);
    key.sense = sense == "t";
    const std::uint64_t hits = in.hits();
    key.index = in.number("a condition's index");
    // Tools that know no text for a condition repeat its index.
    if (trim(in.rest) != std::to_string(key.index)) key.text = trim(in.rest);
    builder_.add(key, hits);
  }

  file_builder builder_;
  std::vector<function_group> groups_;
  hash_index group_index_;
  std::size_t next_function_ = 0;
};

}  // namespace covkit::detail::tracefile
