// Writes a profile as a .gcda file, in the version and byte order that it was read in.
//
// gcov, the compiler's -fprofile-use and the running program all accept the result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <covkit/core/output.hpp>
#include <covkit/format/gcov/profile.hpp>

namespace covkit {
namespace detail::gcov {

class data_encoder {
 public:
  explicit data_encoder(const counter_store& store) noexcept
      : store_(store), header_(store.header), unmarked_(store.ending == ending::unmarked && store.may_end_unmarked()) {}

  std::string encode() && {
    for (const std::uint32_t each : {data_magic, header_.version_word, header_.stamp}) word(each);
    if (header_.since(12)) word(header_.checksum);
    if (!store_.from_clang) summaries();
    for (std::size_t i = 0; i < store_.functions.size(); ++i) function(i);
    if (store_.from_clang) {
      summaries();
      word(tag::end);
    }
    if (!unmarked_) word(tag::end);
    return std::move(out_);
  }

 private:
  void word(std::uint32_t value) { append_word(out_, value, header_.order); }
  std::uint32_t length(std::uint64_t bytes) const noexcept {
    return static_cast<std::uint32_t>(bytes / header_.unit());
  }

  void summaries() {
    for (const summary& each : store_.summaries) {
      word(each.tag);
      word(length(4 * each.words.size()));
      for (const std::uint32_t value : each.words) word(value);
    }
  }

  void function(std::size_t position) {
    const function_counters& each = store_.functions[position];
    word(tag::function);
    if (each.placeholder) return word(0);
    const std::string_view name = position < store_.names.size() ? store_.names[position] : std::string_view{};
    word(length((header_.since(4, 7) ? 12 : 8) + name.size()));
    word(each.ident);
    word(each.line_checksum);
    if (header_.since(4, 7)) word(each.cfg_checksum);
    out_ += name;
    for (const counter_slice& slice : store_.slices_of(each)) counter_record(slice);
  }

  void counter_record(const counter_slice& slice) {
    const std::span<const std::uint64_t> values = store_.values(slice);
    const bool may_shorten = header_.since(11) && !store_.from_clang && !unmarked_ &&
                             rule_for(slice.kind, header_) != counter_rule::value_lists;
    const bool shorten = values.empty() || (may_shorten && counters::count_nonzero(values) == 0);
    const std::uint32_t size = length(std::uint64_t{8} * slice.size);
    word(tag::first_counters + slice.kind * tag::counters_step);
    word(shorten ? 0 - size : size);
    if (shorten) return;
    for (const std::uint64_t value : values) append_counter(out_, value, header_.order);
  }

  const counter_store& store_;
  const header& header_;
  /// A kernel's files keep their form: no end mark, and every zero written out.
  bool unmarked_;
  std::string out_;
};

}  // namespace detail::gcov

namespace gcov {

inline result<void> write_data(const profile& data, output_ref out) {
  if (data.empty()) return error{error_code::no_data, "there are no counters to write as a .gcda file"};
  const detail::gcov::counter_store& store = detail::gcov::profile_access::store(data);
  // A clean copy would hide the only sign that functions may be lost.
  if (store.ending == detail::gcov::ending::zeros) return store.cut(", and no other run shows that it is whole");
  return out.write(detail::gcov::data_encoder(store).encode());
}

/// A sink for the profiles of one object file. It adds them up, and finish() writes the sum.
class data_writer {
 public:
  explicit data_writer(output_ref out, warning_handler on_warning = {})
      : out_(out), on_warning_(std::move(on_warning)) {}

  result<void> put(const profile& data) { return sum_.add(data, 1, on_warning_); }
  result<void> finish() { return write_data(std::exchange(sum_, {}), out_); }

 private:
  output_ref out_;
  warning_handler on_warning_;
  profile sum_;
};

}  // namespace gcov
}  // namespace covkit
