// The counters of one object file: one flat array, and for each function a slice of it per kind of counter.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/gcov/detail/data.hpp>
#include <covkit/format/gcov/detail/summary.hpp>

namespace covkit::detail::gcov {

struct counter_slice {
  /// Counters that a file declares to be all zero take no room here either.
  static constexpr std::size_t all_zero = std::numeric_limits<std::size_t>::max();

  std::uint32_t kind = 0;
  std::size_t size = 0;
  std::size_t offset = all_zero;
};

struct function_counters {
  std::uint32_t ident = 0;
  std::uint32_t line_checksum = 0;
  std::uint32_t cfg_checksum = 0;
  /// It only holds the place of an inline function whose copy the linker dropped.
  bool placeholder = true;
  std::uint32_t first_slice = 0;
  std::uint32_t slice_count = 0;
};

/// How a data file ends. Only the first kind shows by itself that no function is missing.
enum class ending : std::uint8_t {
  /// With a zero word, as libgcov and compiler-rt write it.
  marked,
  /// After a function's counters, and with no summary: the form of the Linux kernel and of Zephyr.
  unmarked,
  /// With enough zeros to have been a function. They may also be left from a longer file that this one overwrote.
  zeros,
};

struct counter_store {
  /// What to call the data in messages.
  std::string name;
  gcov::header header;
  /// Clang puts the summary last, and its programs cannot read the short form of zeros.
  bool from_clang = false;
  gcov::ending ending = gcov::ending::marked;
  std::vector<summary> summaries;
  /// In the order of the file, which a running program relies on.
  std::vector<function_counters> functions;
  /// Up to clang 10: the rest of each function's record, which is its name.
  std::vector<std::string> names;
  std::vector<counter_slice> slices;
  std::vector<std::uint64_t> counters;
  hash_index index;

  bool empty() const noexcept { return header.version_word == 0; }

  const function_counters* find(std::uint32_t ident) const {
    const auto at = index.find(ident, [&](std::size_t i) { return functions[i].ident == ident; });
    return at ? &functions[*at] : nullptr;
  }

  std::span<const counter_slice> slices_of(const function_counters& function) const noexcept {
    return std::span(slices).subspan(function.first_slice, function.slice_count);
  }

  /// Of size 0 if the function has no such counters.
  counter_slice slice_of(const function_counters& function, std::uint32_t kind) const noexcept {
    for (const counter_slice& each : slices_of(function)) {
      if (each.kind == kind) return each;
    }
    return {kind};
  }

  /// Every function of a file has the same kinds of counter, so a cut between the records of the last one shows.
  bool ends_with_whole_function() const noexcept {
    const auto first = std::find_if(functions.begin(), functions.end(), [](const auto& f) { return !f.placeholder; });
    if (first == functions.end()) return !functions.empty();
    const function_counters& last = functions.back();
    return last.placeholder || (last.slice_count != 0 && last.slice_count == first->slice_count);
  }

  /// Whether a runtime that writes no end mark could have written this.
  bool may_end_unmarked() const noexcept {
    // The kernel leaves out the names that clang's own runtime wrote up to version 10.
    if (!summaries.empty() || (!names.empty() && !names.front().empty())) return false;
    // Only clang has data for an object without functions.
    return functions.empty() ? header.is_version_of_clang() : ends_with_whole_function();
  }

  /// The error for a file that turns out to lack its end. `evidence` says how that shows.
  error cut(const std::string& evidence, std::optional<std::uint64_t> offset = {}) const {
    const char* const how = ending == gcov::ending::zeros ? "ends in zeros" : "has no end mark";
    return with_advice({error_code::truncated, concat("truncated: the file ", how, evidence), {name, 0, offset}});
  }

  /// Empty if they are all zero and not stored.
  std::span<const std::uint64_t> values(const counter_slice& slice) const noexcept {
    if (slice.offset == counter_slice::all_zero) return {};
    return std::span(counters).subspan(slice.offset, slice.size);
  }
};

class store_reader {
 public:
  store_reader(counter_store& into, const read_options& options) noexcept : store_(into), options_(options) {}

  result<void> read(std::string_view bytes) {
    data_reader reader(options_);
    COVKIT_TRY(reader.open(bytes));
    store_.name = options_.name;
    store_.header = reader.header();
    store_.counters.reserve(bytes.size() / 8);
    store_.functions.reserve(bytes.size() / 28);
    store_.slices.reserve(bytes.size() / 28);
    for (data_record record; reader.next(record);) {
      if (const char* problem = take(record)) {
        return blame_version({error_code::malformed, problem, {options_.name, 0, record.offset}}, store_.header);
      }
    }
    if (const auto end = reader.finish(); !end) return blame_version(end.error(), store_.header);
    COVKIT_TRY(judge_ending(reader, bytes.size()));
    return index_functions();
  }

 private:
  result<void> judge_ending(const data_reader& reader, std::size_t file_size) {
    if (!reader.has_end_mark()) {
      store_.ending = ending::unmarked;
      if (store_.may_end_unmarked()) return {};
      return store_.cut("", file_size);
    }
    // A machine that stops can leave a file its size but not its last blocks. A program that overwrites a longer file
    // leaves zeros too, but only as many as that file's last counters had.
    constexpr std::size_t least_function = 20;
    constexpr std::size_t disk_block = 512;
    const std::string_view tail = reader.tail();
    if (tail.size() < least_function || !is_all_zero(tail)) return {};
    store_.ending = ending::zeros;
    if (tail.size() < disk_block && !store_.summaries.empty() && store_.ends_with_whole_function()) return {};
    return store_.cut(concat(" (", counted(tail.size(), "byte"), ')'), file_size - tail.size());
  }

  /// Returns what is wrong with the record, if anything.
  const char* take(const data_record& record) {
    if (record.is_counters()) return take_counters(record);
    if (record.tag == tag::function) return take_function(record);
    if (!record.is_summary()) return nullptr;
    // Merging compares each with each. A real file has one for each program that the object is linked into.
    if (store_.summaries.size() == 4096) return "the file has more than 4096 summaries";
    store_.from_clang = !store_.functions.empty();
    summary& added = store_.summaries.emplace_back();
    added.tag = record.tag;
    for (cursor words(record.payload, store_.header.order); !words.at_end();) added.words.push_back(words.u32());
    return nullptr;
  }

  const char* take_function(const data_record& record) {
    function_counters& added = store_.functions.emplace_back();
    cursor fields(record.payload, store_.header.order);
    if (!fields.at_end()) {
      added.placeholder = false;
      added.ident = fields.u32();
      added.line_checksum = fields.u32();
      added.cfg_checksum = store_.header.since(4, 7) ? fields.u32() : 0;
      added.first_slice = static_cast<std::uint32_t>(store_.slices.size());
    }
    if (!store_.header.since(4, 8)) {
      store_.names.emplace_back(fields.bytes(fields.remaining()));
    }
    return fields.ok() && fields.at_end() ? nullptr : "expected a function's identity and checksums";
  }

  const char* take_counters(const data_record& record) {
    if (store_.functions.empty() || store_.functions.back().placeholder) return "these counters belong to no function";
    function_counters& owner = store_.functions.back();
    counter_slice slice{record.counter_kind(), static_cast<std::size_t>(record.size / 8)};
    if (owner.slice_count != 0 && store_.slices.back().kind >= slice.kind) return "these counters are out of order";
    if (record.size % 8 != 0) return "expected whole 8-byte counters";
    if (!record.payload.empty()) slice.offset = store_.counters.size();
    for (std::size_t at = 0; at < record.payload.size(); at += 8) {
      store_.counters.push_back(load_counter(record.payload.data() + at, store_.header.order));
    }
    store_.slices.push_back(slice);
    ++owner.slice_count;
    return nullptr;
  }

  result<void> index_functions() {
    store_.index.reset(store_.functions.size());
    for (std::size_t i = 0; i < store_.functions.size(); ++i) {
      const function_counters& each = store_.functions[i];
      if (each.placeholder) continue;
      if (store_.find(each.ident) != nullptr) {
        return error{error_code::malformed, concat("function ", each.ident, " occurs twice"), {options_.name}};
      }
      store_.index.insert(each.ident, i);
    }
    return {};
  }

  counter_store& store_;
  const read_options& options_;
};

}  // namespace covkit::detail::gcov
