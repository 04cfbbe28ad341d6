// Reads a Callgrind profile, one "fn=" block per call to next(). Also reads what Cachegrind, Xdebug,
// pyprof2calltree and pprof write. Jumps are checked and not kept.
//
// The caller keeps the text alive. A record is valid until the following next(); put it into a
// call_merger to keep it. A part's totals are checked after its records, so a profile is known to
// be whole only at its end. Once next() has failed it keeps returning the same error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/format/callgrind/detail/body.hpp>
#include <covkit/format/callgrind/detail/part.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit {
namespace detail::callgrind {

/// Whether the text starts as a profile does: with the format's mark, or with a header that names events.
constexpr bool is_profile(std::string_view text) noexcept {
  for (text = without_bom(text); !text.empty();) {
    if (text.front() == '{' || text.front() == '<') return false;  // JSON or XML may be one line of gigabytes.
    const std::string_view line = trim(take_until(text, '\n'));
    if (line == "# callgrind format" || line.starts_with("events:")) return true;
    if (line.empty() || line.starts_with('#') || line.starts_with("====")) continue;
    const std::string_view key = key_of(line);
    // A tracefile's keys are capitals.
    if (key.empty() || key.front() < 'a' || line[key.size()] != ':') return false;
  }
  return false;
}

}  // namespace detail::callgrind

namespace callgrind {

class reader {
 public:
  explicit reader(std::string_view text, read_options options = {})
      : options_(std::move(options)), body_(detail::callgrind::name_budget(text.size(), options_.limits)) {
    // The parsers stop at a newline and at nothing else, so a last line without one is copied.
    text = detail::without_bom(text);
    has_header_ = text.starts_with("# callgrind format");
    rest_ = text.substr(0, text.rfind('\n') + 1);
    const std::string_view last = text.substr(rest_.size());
    if (!detail::trim(last).empty()) unended_line_ = copies_.keep(detail::concat(last, '\n'));
    if (rest_.empty() && detail::contains(detail::trim(last), "\r")) {
      failure_ =
          error{error_code::malformed, "expected lines that end in LF or CR LF, found CR alone", {options_.name, 1}};
    }
  }
  explicit reader(const char* text, read_options options = {}) : reader(std::string_view(text), std::move(options)) {}
  explicit reader(std::string&&, read_options = {}) = delete;

  result<const call_record*> next() {
    if (failure_) return *failure_;
    body_.clear_record();
    if (const result<void> outcome = read_record(); !outcome) {
      failure_ = placed(outcome.error());
      return *failure_;
    }
    if (!body_.has_record()) return nullptr;
    record_ = body_.record();
    part_.add(record_);
    return &record_;
  }

 private:
  using producer = detail::callgrind::producer;

  location here() const { return {options_.name, line_}; }

  void warn(std::string_view kind, std::string message) const {
    detail::warn(options_.on_warning, kind, std::move(message), here());
  }

  error placed(error failure) const {
    if (failure.where.line == 0) failure.where = here();
    if (in_unended_line_ && failure.where.line == line_ && failure.code == error_code::malformed && has_header_) {
      failure.code = error_code::truncated;
      failure.message = "truncated in the middle of a line: " + failure.message;
    }
    return failure;
  }

  // Stops before the line that ends a record, or at the end of the text.
  result<void> read_record() {
    while (!rest_.empty() || enter_unended_line()) {
      detail::callgrind::fields numbers(rest_);
      ++line_;
      if (detail::callgrind::starts_position(*numbers.place())) {
        COVKIT_TRY(cost_lines(numbers));
        continue;
      }
      const std::size_t length = rest_.find('\n');
      const std::string_view line =
          detail::trim_end({numbers.place(), static_cast<std::size_t>(rest_.data() + length - numbers.place())});
      if (!line.empty() && line.front() != '#') {
        if (body_.incomplete()) return detail::callgrind::expected("the position of the call or jump above", line);
        const std::string_view key = detail::callgrind::key_of(line);
        const bool in_body = !key.empty() && line[key.size()] == '=';
        if (body_.has_record() && (!in_body || key == "fn")) {
          --line_;
          return {};
        }
        COVKIT_TRY(in_body ? body_line(key, line) : header_line(key, line));
      }
      rest_.remove_prefix(length + 1);
    }
    if (body_.incomplete()) return error{error_code::truncated, "truncated: a call or jump lacks its second line"};
    return body_.has_record() || std::exchange(finished_, true) ? result<void>{} : end_of_text();
  }

  bool enter_unended_line() noexcept {
    if (unended_line_.empty()) return false;
    rest_ = std::exchange(unended_line_, {});
    return in_unended_line_ = true;
  }

  // One line of any form, and the plain ones after it.
  result<void> cost_lines(detail::callgrind::fields& numbers) {
    if (!part_.has_body) COVKIT_TRY(start_body(numbers.word()));
    COVKIT_TRY(body_.cost_line(numbers));
    if (std::exchange(body_.negative_costs, 0) != 0) warn(warning_kind::negative_count, "a negative cost is read as 0");
    rest_.remove_prefix(static_cast<std::size_t>(numbers.place() + 1 - rest_.data()));
    line_ += body_.plain_lines(rest_);
    return {};
  }

  result<void> start_body(std::string_view first) {
    if (body_.events.measured().empty()) return not_a_profile(first);
    part_.has_body = true;
    return {};
  }

  static error not_a_profile(std::string_view found) {
    return detail::callgrind::expected("the header of a Callgrind profile, with an \"events:\" line", found);
  }

  static std::string_view value_of(std::string_view key, std::string_view line) noexcept {
    line.remove_prefix(key.size() + 1);
    while (!line.empty() && detail::is_blank(line.front())) line.remove_prefix(1);
    return line;
  }

  result<void> body_line(std::string_view key, std::string_view line) {
    if (!part_.has_body) COVKIT_TRY(start_body(line));
    result<void> outcome = body_.key_line(detail::callgrind::tag(key), value_of(key, line));
    if (outcome || outcome.error().code != error_code::unsupported) return outcome;
    skip_unknown(line);
    return {};
  }

  void skip_unknown(std::string_view line) const {
    warn(warning_kind::unknown_record, detail::concat("skipped the unknown line ", detail::excerpt(line)));
  }

  result<void> header_line(std::string_view key, std::string_view line) {
    // Xdebug's append mode puts a rule between runs.
    if (line.starts_with("====")) return start_run();
    if (key.empty()) {
      return has_header_ ? detail::callgrind::expected("costs, \"key=value\" or \"key: value\"", line)
                         : not_a_profile(line);
    }
    has_header_ = true;
    const std::string_view value = value_of(key, line);
    if (key == "version" || key == "creator") return identify(key, value);
    // A summary is only advice, but Cachegrind's is its sum, and so tells whether its own line was cut.
    const bool maybe_cut = key == "summary" && source_ == producer::cachegrind && in_unended_line_;
    if (key == "totals" || maybe_cut) return read_totals(value);
    if (key == "event") return body_.events.define(value);
    if (key == "part" || key == "pid" || key == "thread" || key == "positions" || key == "events") {
      return part_line(key, value);
    }
    // Cachegrind does not give its name.
    if (source_ == producer::unnamed && key == "desc" && value.starts_with("I1 cache:")) source_ = producer::cachegrind;
    part_.has_summary |= key == "summary";
    if (key != "desc" && key != "cmd" && key != "summary") skip_unknown(line);
    return {};
  }

  result<void> identify(std::string_view key, std::string_view value) {
    COVKIT_TRY(start_run());
    if (key == "creator") {
      source_ = detail::callgrind::producer_named(value);
    } else if (const auto major = detail::parse_number(detail::take_until(value, '.')); major && *major > 1) {
      return error{error_code::unsupported, detail::concat("format version ", *major, "; covkit reads version 1")};
    } else if (source_ == producer::unnamed) {
      source_ = producer::other;
    }
    return {};
  }

  result<void> part_line(std::string_view key, std::string_view value) {
    if (part_.is_over()) COVKIT_TRY(end_part());
    if (key == "positions") {
      COVKIT_ASSIGN(body_.columns, detail::callgrind::parse_positions(value));
    } else if (key == "events") {
      part_.has_events = true;
      return body_.events.set_columns(value);
    }
    return {};
  }

  result<void> read_totals(std::string_view value) {
    detail::callgrind::fields numbers(value);
    const std::size_t width = body_.events.measured().size();
    if (width == 0) return {};  // Before the events it stands for nothing yet, as a summary does.
    part_.totals.resize(width);
    part_.totals_line = line_;
    std::uint64_t negatives = 0;
    if (detail::callgrind::read_costs(numbers, part_.totals, negatives)) return {};
    return detail::callgrind::bad_costs(numbers, width);
  }

  result<void> end_part() {
    COVKIT_TRY(part_.check(source_, body_.events.measured(), here(), options_.on_warning));
    part_ = {};
    body_.start_part();
    return {};
  }

  // Whole profiles, one after another in one file, share nothing.
  result<void> start_run() {
    if (!part_.is_over()) return {};
    COVKIT_TRY(end_part());
    source_ = producer::unnamed;
    body_ = detail::callgrind::body_parser(body_.name_budget());
    return {};
  }

  result<void> end_of_text() {
    if (line_ == 0) {
      // Valgrind creates the file when it starts, and with --separate-threads never writes to it.
      warn(warning_kind::empty_input, "the profile is empty");
      return {};
    }
    if (body_.events.measured().empty()) {
      return error{error_code::truncated, "truncated: the profile stops before its \"events:\" line"};
    }
    if (in_unended_line_ && part_.totals_line != line_) {
      warn(warning_kind::unfinished_profile, "the last line has no end, so the profile may be truncated");
    }
    return end_part();
  }

  read_options options_;
  detail::string_arena copies_;
  std::string_view rest_;  // Whole lines.
  std::string_view unended_line_;
  std::uint64_t line_ = 0;
  bool in_unended_line_ = false;
  bool has_header_ = false;
  bool finished_ = false;
  std::optional<error> failure_;

  producer source_ = producer::unnamed;
  detail::callgrind::part_state part_;
  detail::callgrind::body_parser body_;
  call_record record_;
};

}  // namespace callgrind
}  // namespace covkit
