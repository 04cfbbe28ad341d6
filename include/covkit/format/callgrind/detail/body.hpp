// The body of a Callgrind profile: collects cost lines and "key=value" lines into records.
// Errors have no place; the reader adds it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/callgrind/detail/fields.hpp>
#include <covkit/format/callgrind/detail/header.hpp>
#include <covkit/format/callgrind/detail/names.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::detail::callgrind {

/// A vector whose next items can be filled before it is known whether they will stay.
template <class Item>
class row_buffer {
 public:
  std::size_t size() const noexcept { return size_; }
  std::span<const Item> items() const noexcept { return {items_.data(), size_}; }
  void clear() noexcept { size_ = 0; }

  [[gnu::always_inline]] Item* spare(std::size_t count) {
    if (size_ + count > items_.size()) items_.resize(2 * (size_ + count));
    return items_.data() + size_;
  }
  void keep(std::size_t count) noexcept { size_ += count; }

  [[gnu::always_inline]] void push(const Item& item) {
    *spare(1) = item;
    keep(1);
  }

 private:
  std::vector<Item> items_;
  std::size_t size_ = 0;
};

/// Whether the rest of the line is plain costs. If so, `at` is at its newline.
[[gnu::always_inline]] inline bool plain_costs(const char*& at, std::uint64_t* costs, std::size_t width) noexcept {
  for (std::size_t i = 0; i < width; ++i) {
    std::uint64_t cost = 0;
    if (plain_space(at) && !plain_number(at, cost)) return false;
    costs[i] = cost;
  }
  return *at == '\n';
}

/// Fills a row of costs, of which the last may be missing. Negative ones, which Xdebug writes for
/// freed memory, become 0 and are counted.
inline bool read_costs(fields& line, std::span<std::uint64_t> costs, std::uint64_t& negatives) noexcept {
  for (std::uint64_t& cost : costs) {
    cost = 0;
    if (line.at_end() || line.number(cost)) continue;
    fields after_sign = line;
    if (!after_sign.skip('-') || !after_sign.number(cost)) return false;
    line = after_sign;
    if (std::exchange(cost, 0) != 0) ++negatives;
  }
  return line.at_end();
}

inline error bad_costs(fields line, std::size_t width) {
  return expected(concat("at most ", counted(width, "cost"), " of 64 bits"), line.word());
}

class body_parser {
 public:
  /// `name_budget` bounds the bytes that compressed names may expand to.
  explicit body_parser(std::uint64_t name_budget) noexcept : function_names_("function", name_budget) {}

  event_list events;
  position_columns columns;
  /// Costs that were read as 0 since the reader last looked.
  std::uint64_t negative_costs = 0;

  /// Whether a "calls=" or jump line still lacks the line that belongs to it.
  bool incomplete() const noexcept { return awaited_ != line_kind::self; }
  bool has_record() const noexcept { return positions_.size() != 0 || !calls_.empty(); }

  /// Valid until clear_record().
  call_record record() const noexcept {
    return {function_,          events.measured(),   events.derived(), columns.address,
            positions_.items(), self_costs_.items(), calls_,           call_costs_.items()};
  }

  void clear_record() noexcept {
    positions_.clear();
    self_costs_.clear();
    calls_.clear();
    call_costs_.clear();
  }

  std::uint64_t name_budget() const noexcept { return function_names_.budget(); }

  void start_part() noexcept {
    columns = {};
    base_ = {};
  }

  /// Reads the plain self-cost lines that `text` starts with, if any. Removes and counts them.
  std::uint64_t plain_lines(std::string_view& text) {
    if (incomplete() || columns.block || !columns.line) return 0;
    const std::size_t width = events.measured().size();
    const bool has_address = columns.address;
    const std::size_t before = positions_.size();
    const char* const end = text.data() + text.size();
    const char* start = text.data();
    while (start != end) {
      const char* at = start;
      std::uint64_t address = base_.address;
      std::uint64_t line = base_.line;
      if (has_address && !(plain_position(at, address) && plain_space(at))) break;
      if (!plain_position(at, line) || line > highest_line) break;
      if (!plain_costs(at, self_costs_.spare(width), width)) break;
      self_costs_.keep(width);
      positions_.push({file_, base_.line = line, base_.address = address});
      start = at + 1;
    }
    text = {start, static_cast<std::size_t>(end - start)};
    return positions_.size() - before;
  }

  /// Any line that starts with a position. On success, `line` is at its end.
  result<void> cost_line(fields& line) {
    place at = base_;
    if (!read_place(line, at)) return expected("a position", line.word());
    if (at.line > highest_line) return error{error_code::malformed, "the line number is negative or far too large"};
    end_call();
    const line_kind kind = std::exchange(awaited_, line_kind::self);
    if (kind == line_kind::jump && line.at_end()) return {};
    if (kind == line_kind::call) {
      calls_.back().from = {file_, at.line, at.address};
    } else {
      // Only a self cost moves the base: Valgrind writes so, whatever its manual says.
      base_ = at;
      positions_.push({file_, at.line, at.address});
    }
    const std::size_t width = events.measured().size();
    row_buffer<std::uint64_t>& costs = kind == line_kind::call ? call_costs_ : self_costs_;
    if (!read_costs(line, {costs.spare(width), width}, negative_costs)) return bad_costs(line, width);
    costs.keep(width);
    return {};
  }

  /// `key` is the tag of what stands before "=". `value` is trimmed, and the rest of its line follows it in memory.
  /// An unknown key is error_code::unsupported, and changes nothing.
  result<void> key_line(std::uint64_t key, std::string_view value) {
    switch (key) {
      case tag("calls"): return call_line(fields(value));
      case tag("jump"):
      case tag("jcnd"): return jump_line(fields(value), key == tag("jcnd"));
      case tag("ob"):
      case tag("cob"): return name_line(object_names_, key, value);
      case tag("fl"):
      case tag("fi"):
      case tag("fe"):
      case tag("cfi"):
      case tag("cfl"):
      case tag("jfi"): return name_line(file_names_, key, value);
      case tag("fn"):
      case tag("cfn"):
      case tag("jfn"):
      case tag("frfn"): return name_line(function_names_, key, value);
      case tag("bb"):              // From --dump-bbs=yes.
      case tag("rec"): return {};  // With "frfn", the context of a function under --mangle-names=no.
      default: return error{error_code::unsupported};
    }
  }

 private:
  enum class line_kind : std::uint8_t { self, call, jump };

  struct place {
    std::uint64_t address = 0;
    std::uint64_t block = 0;
    std::uint64_t line = 0;
  };

  // Anything above has wrapped below 0.
  static constexpr std::uint64_t highest_line = ~std::uint64_t{0} >> 1;

  bool read_place(fields& line, place& at) const noexcept {
    return (!columns.address || line.position(at.address)) && (!columns.block || line.position(at.block)) &&
           (!columns.line || line.position(at.line));
  }

  // Xdebug adds a column to the target, and some producers leave the target out.
  result<void> call_line(fields line) {
    std::uint64_t count = 0;
    if (!line.number(count)) return expected("a count of calls", line.word());
    place target;
    if (!line.at_end()) {
      target = base_;
      if (!read_place(line, target)) return expected("the position that is called", line.word());
    }
    if (callee_name_.empty()) return error{error_code::malformed, "expected a \"cfn=\" line before \"calls=\""};
    const call_symbol callee{callee_name_, callee_file_.value_or(file_), callee_object_.value_or(object_)};
    calls_.push_back({{}, callee, target.line > highest_line ? 0 : target.line, target.address, count});
    awaited_ = line_kind::call;
    return {};
  }

  // "taken/executed" as Valgrind writes it, or "executed taken" as its manual does.
  result<void> jump_line(fields line, bool conditional) {
    std::uint64_t count = 0;
    bool counts = line.number(count, '/');
    if (counts && conditional) {
      line.skip('/');
      counts = line.number(count);
    }
    if (!counts) return expected("a count of jumps", line.word());
    place target;
    if (!read_place(line, target)) return expected("the position that is jumped to", line.word());
    awaited_ = line_kind::jump;
    return {};
  }

  // "cob=" and "cfi=" last for one call. Valgrind names the callee of a call that cost nothing, but
  // leaves out its "calls=" line, so the next cost or function ends it too.
  void end_call() noexcept {
    if (!std::exchange(call_begun_, false) && awaited_ != line_kind::call) return;
    callee_file_.reset();
    callee_object_.reset();
  }

  result<void> name_line(name_table& table, std::uint64_t key, std::string_view value) {
    COVKIT_ASSIGN(const std::string_view name, table.resolve(value));
    switch (key) {
      case tag("ob"): object_ = name; break;
      case tag("fl"): file_ = function_file_ = name; break;
      case tag("fi"):
      case tag("fe"): file_ = name; break;
      case tag("fn"):
        function_ = {or_unknown(name), file_ = function_file_, object_};
        end_call();
        break;
      case tag("cob"): callee_object_ = name; break;
      case tag("cfi"):
      case tag("cfl"): callee_file_ = name; break;
      case tag("cfn"):
        callee_name_ = or_unknown(name);
        call_begun_ = true;
        break;
      default: break;  // The line only defines an id.
    }
    return {};
  }

  name_table function_names_;
  name_table file_names_{"file"};
  name_table object_names_{"object"};

  std::string_view object_;
  std::string_view function_file_;
  std::string_view file_;
  call_symbol function_{unknown_name};
  std::string_view callee_name_;
  bool call_begun_ = false;
  std::optional<std::string_view> callee_file_;
  std::optional<std::string_view> callee_object_;
  place base_;
  line_kind awaited_ = line_kind::self;

  row_buffer<code_position> positions_;
  row_buffer<std::uint64_t> self_costs_;
  std::vector<call_site> calls_;
  row_buffer<std::uint64_t> call_costs_;
};

}  // namespace covkit::detail::callgrind
