// Reads a data file (.gcda) one record at a time, as views of the caller's bytes.
//
// A file that is cut inside a record is an error. Whether it may end where it does is for the caller to judge.
#pragma once

#include <cstdint>
#include <string_view>

#include <covkit/format/gcov/detail/records.hpp>

namespace covkit::detail::gcov {

struct data_record {
  std::uint32_t tag = tag::end;
  std::uint64_t offset = 0;
  /// The size that the record declares. Since GCC 11, counters that are all zero have a size and no payload.
  std::uint64_t size = 0;
  std::string_view payload;

  bool is_summary() const noexcept { return tag == tag::object_summary || tag == tag::program_summary; }
  bool is_counters() const noexcept {
    return tag >= tag::first_counters && tag >> 24 == 1 && (tag - tag::first_counters) % tag::counters_step == 0;
  }
  std::uint32_t counter_kind() const noexcept { return (tag - tag::first_counters) / tag::counters_step; }
};

inline error with_advice(error cut) {
  cut.message += "; the program may have been stopped while writing it: delete the file and run it again";
  return cut;
}

class data_reader {
 public:
  /// `options` must outlive the reader.
  explicit data_reader(const read_options& options) noexcept : options_(options) {}

  result<void> open(std::string_view bytes) {
    COVKIT_ASSIGN(header_, read_header(bytes, data_magic, options_, rest_));
    return {};
  }

  const gcov::header& header() const noexcept { return header_; }

  /// False at the end and after a failure; finish() tells which.
  bool next(data_record& into) noexcept {
    into.offset = rest_.file_offset();
    if (rest_.at_end()) return false;
    into.tag = rest_.u32();
    has_end_mark_ = into.tag == tag::end;
    if (has_end_mark_) return false;
    const std::uint32_t length = rest_.u32();
    const bool zeros = length >> 31 != 0 && header_.since(11) && into.is_counters();
    into.size = (zeros ? 0 - length : length) * header_.unit();
    into.payload = rest_.bytes(zeros ? 0 : into.size);
    return rest_.ok();
  }

  result<void> finish() const {
    if (const auto whole = rest_.check("the next record", options_.name); !whole) return with_advice(whole.error());
    // A program that overwrites a longer file leaves its tail, so in a known layout the rest means nothing.
    if (!header_.is_unknown() || is_all_zero(rest_.rest())) return {};
    return error{
        error_code::malformed, "expected the end of the data, found more", {options_.name, 0, rest_.file_offset()}};
  }

  /// These two are for after finish(). The end mark is a zero word, and the tail is what follows it.
  bool has_end_mark() const noexcept { return has_end_mark_; }
  std::string_view tail() const noexcept { return rest_.rest(); }

 private:
  const read_options& options_;
  cursor rest_{{}};
  gcov::header header_;
  bool has_end_mark_ = false;
};

}  // namespace covkit::detail::gcov
