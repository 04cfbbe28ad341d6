// Reads a notes file (.gcno) one function at a time.
//
// Names and line lists are views of the caller's bytes. Every block number that is handed out is
// below the function's block count, and arcs and runs are ordered by block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/gcov/detail/records.hpp>

namespace covkit::detail::gcov {

/// Each counts lines in its own way.
enum class producer : std::uint8_t { gcc, gcc_before_8, clang };

struct arc {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint64_t count = 0;
  /// Not measured: its count follows from the others.
  bool on_tree = false;
  /// A call that may not return, or a re-entry through setjmp.
  bool fake = false;
  bool falls_through = false;
  bool throws = false;
};

/// Lines of one file that belong to a block, one word each.
struct line_run {
  std::uint32_t block = 0;
  std::string_view file;
  std::string_view words;
};

/// A decision that -fcondition-coverage measures.
struct decision {
  std::uint32_t block = 0;
  std::uint32_t terms = 0;
};

/// Most functions have fewer. Memory for so many is taken at once, since a build has many small objects.
inline constexpr std::size_t usual_blocks = 256;

struct function_notes {
  std::uint64_t offset = 0;
  std::uint32_t ident = 0;
  std::uint32_t line_checksum = 0;
  std::uint32_t cfg_checksum = 0;
  std::string_view name;
  std::string_view file;
  std::uint32_t start_line = 0;
  std::uint32_t start_column = 0;
  std::uint32_t end_line = 0;
  bool artificial = false;
  std::uint32_t block_count = 0;
  std::size_t measured_arcs = 0;
  std::vector<arc> arcs;
  std::vector<line_run> runs;
  std::vector<decision> decisions;
};

class notes_reader {
 public:
  /// `options` must outlive the reader.
  explicit notes_reader(const read_options& options) noexcept : options_(options) {}

  result<void> open(std::string_view bytes) {
    COVKIT_ASSIGN(header_, read_header(bytes, notes_magic, options_, rest_));
    declared_ = {options_.limits, bytes.size()};
    if (header_.since(9)) folder_ = read_string(rest_, header_);
    if (header_.since(8)) rest_.skip(4);
    COVKIT_TRY(rest_.check("the header", options_.name));
    producer_ = is_from_clang() ? producer::clang : header_.since(8) ? producer::gcc : producer::gcc_before_8;
    return {};
  }

  const gcov::header& header() const noexcept { return header_; }
  gcov::producer producer() const noexcept { return producer_; }
  /// Where the compiler ran. Only GCC 9 and later say.
  std::string_view folder() const noexcept { return is_absolute(folder_) ? folder_ : std::string_view{}; }

  const declared_budget& declared() const noexcept { return declared_; }
  bool at_end() const noexcept { return rest_.at_end(); }

  /// Fills `into`, whose memory is reused, or yields false at the end.
  result<bool> next(function_notes& into) {
    while (peek_tag() != tag::function) {
      if (peek_tag() == tag::end) return at_clean_end();
      next_record();
    }
    into.offset = rest_.file_offset();
    if (!read_records(into)) return failure();
    COVKIT_TRY(complete(into));
    return true;
  }

 private:
  // Clang writes the version words of GCC 4.2, 4.8 and 11.1. Unlike GCC it ends its notes with an empty record. It also
  // repeats the stamp as each function's graph checksum, which is quicker to see and shows in a cut file too.
  bool is_from_clang() const noexcept {
    if (!header_.since(4, 7)) return true;
    cursor records = rest_;
    records.skip(16);
    if (peek_tag() == tag::function && records.u32() == header_.stamp) return true;
    if (header_.since(11, 2)) return false;
    for (records = rest_; records.u32() != tag::end;) records.skip(records.u32() * header_.unit());
    return records.remaining() == 4;
  }

  std::uint32_t peek_tag() const noexcept {
    return rest_.remaining() < 4 ? tag::end : load_word<std::uint32_t>(&rest_.rest().front(), header_.order);
  }

  cursor next_record() noexcept {
    rest_.skip(4);
    return rest_.sub(rest_.u32() * header_.unit());
  }

  result<bool> at_clean_end() {
    if (!header_.since(4, 7) && rest_.at_end()) {
      return error{error_code::unsupported,
                   concat("truncated, or written by GCC ", header_.version(), "; covkit reads GCC 4.8 and later"),
                   {options_.name}};
    }
    if (producer_ == producer::clang || !rest_.at_end()) rest_.skip(8);
    COVKIT_TRY(rest_.check("a record", options_.name));
    if (is_all_zero(rest_.rest())) return false;
    return error{error_code::malformed, "expected the end of the notes, found more", place(rest_.file_offset())};
  }

  // A build has millions of records. So failure is reported by `problem_` and not by a result, and inlining is forced:
  // in a large program GCC runs out of budget and would call a function for every word.
  [[gnu::flatten]] bool read_records(function_notes& into) {
    into.block_count = 0;
    into.measured_arcs = 0;
    into.arcs.clear();
    into.runs.clear();
    into.decisions.clear();
    std::uint32_t kind = tag::function;
    do {
      record_offset_ = rest_.file_offset();
      read_ahead();
      cursor record = next_record();
      if (!rest_.ok()) return false;
      switch (kind) {
        case tag::arcs: read_arcs(record, into); break;
        case tag::lines: read_lines(record, into); break;
        case tag::function: read_function(record, into); break;
        case tag::blocks: read_blocks(record, into); break;
        case tag::conditions: read_decisions(record, into); break;
        default: record.skip(record.remaining());
      }
      if (!record.ok()) problem_ = "the record is too short for its fields";
      if (!record.at_end() && header_.is_unknown()) problem_ = "the record has more fields than expected";
      if (problem_ != nullptr) return false;
      kind = peek_tag();
    } while (kind != tag::function && kind != tag::end);
    if (rest_.remaining() < 4 && !rest_.at_end()) rest_.skip(4);
    return rest_.ok();
  }

  // The processor does not guess across pages, and each record's place depends on the one before.
  void read_ahead() const noexcept {
#ifdef __GNUC__
    constexpr std::size_t distance = 2048;
    if (rest_.remaining() < distance + 64) return;
    __builtin_prefetch(rest_.rest().data() + distance);
    __builtin_prefetch(rest_.rest().data() + distance + 64);
#endif
  }

  error failure() const {
    if (!rest_.ok()) return rest_.check("a record", options_.name).error();
    return {error_code::malformed, problem_, place(record_offset_)};
  }

  void read_function(cursor& record, function_notes& into) noexcept {
    into.ident = record.u32();
    into.line_checksum = record.u32();
    into.cfg_checksum = header_.since(4, 7) ? record.u32() : 0;
    into.name = read_string(record, header_);
    into.artificial = header_.since(8) && record.u32() != 0;
    into.file = read_string(record, header_);
    into.start_line = record.u32();
    into.start_column = header_.since(8) ? record.u32() : 0;
    into.end_line = header_.since(8) ? record.u32() : 0;
    if (header_.since(9)) record.skip(4);  // The end column.
  }

  void read_blocks(cursor& record, function_notes& into) noexcept {
    if (into.block_count != 0) problem_ = "the function has two block counts";
    into.block_count = header_.since(8) ? record.u32() : static_cast<std::uint32_t>(record.remaining() / 4);
  }

  std::uint32_t read_block(cursor& record, const function_notes& of) noexcept {
    const std::uint32_t block = record.u32();
    if (block >= of.block_count) problem_ = "the record names a block that its function does not have";
    return block;
  }

  void read_arcs(cursor& record, function_notes& into) {
    const std::uint32_t from = read_block(record, into);
    while (!record.at_end()) {
      arc& added = into.arcs.emplace_back();
      added.from = from;
      added.to = read_block(record, into);
      const std::uint32_t flags = record.u32();
      added.on_tree = (flags & 1U) != 0;
      added.fake = (flags & 2U) != 0;
      added.falls_through = (flags & 4U) != 0;
      into.measured_arcs += added.on_tree ? 0 : 1;
    }
  }

  void read_lines(cursor& record, function_notes& into) {
    const std::uint32_t block = read_block(record, into);
    // Old GCC names a file only when it changes.
    if (const std::string_view words = read_line_numbers(record); !words.empty()) {
      into.runs.push_back({block, into.runs.empty() ? into.file : into.runs.back().file, words});
    }
    for (std::string_view file; !(file = read_string(record, header_)).empty();) {
      into.runs.push_back({block, file, read_line_numbers(record)});
    }
  }

  /// The words before the next zero, which is consumed too.
  static std::string_view read_line_numbers(cursor& record) noexcept {
    const char* const first = record.rest().data();
    std::size_t size = 0;
    while (record.u32() != 0) size += 4;
    return {first, size};
  }

  void read_decisions(cursor& record, function_notes& into) {
    while (!record.at_end()) {
      const std::uint32_t block = read_block(record, into);
      into.decisions.push_back({block, record.u32()});
      if (into.decisions.back().terms > 64) problem_ = "a decision has more than 64 conditions";
    }
  }

  result<void> complete(function_notes& function) {
    if (function.block_count < 2 || function.arcs.empty()) {
      const bool cut = rest_.at_end();
      return error{cut ? error_code::truncated : error_code::malformed,
                   concat(cut ? "truncated: " : "", "function ", excerpt(function.name), " has no flow graph"),
                   place(function.offset)};
    }
    // Nearly every block has an arc, which takes bytes. The others are counted over the whole file.
    if (function.block_count > function.arcs.size() + 2) bare_blocks_ += function.block_count - function.arcs.size();
    if (bare_blocks_ > declared_.most()) {
      return declared_.refusal(concat("a function of ", function.block_count, " blocks"), place(function.offset));
    }
    sort_by(function.arcs, [](const arc& a, const arc& b) { return a.from < b.from; });
    sort_by(function.runs, [](const line_run& a, const line_run& b) { return a.block < b.block; });
    return {};
  }

  template <class Item, class Less>
  static void sort_by(std::vector<Item>& items, Less less) {
    if (!std::is_sorted(items.begin(), items.end(), less)) sort_stably(items.begin(), items.end(), less);
  }

  location place(std::uint64_t offset) const { return {options_.name, 0, offset}; }

  const read_options& options_;
  cursor rest_{{}};
  gcov::header header_;
  gcov::producer producer_ = producer::gcc;
  std::string_view folder_;
  declared_budget declared_;
  std::uint64_t bare_blocks_ = 0;
  std::uint64_t record_offset_ = 0;
  const char* problem_ = nullptr;
};

}  // namespace covkit::detail::gcov
