// Writes an indexed profile (.profdata), which clang and llvm-cov read.
//
// The summary comes first in the file, so the writer takes a whole profile and not a stream of
// records. Equal profiles give equal bytes. If the version is refused, nothing is written.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <covkit/core/detail/prefetch.hpp>
#include <covkit/core/output.hpp>
#include <covkit/format/llvm/detail/profile_names.hpp>
#include <covkit/format/llvm/detail/value_block.hpp>
#include <covkit/format/llvm/detail/version_choice.hpp>
#include <covkit/format/llvm/summary.hpp>

namespace covkit {
namespace detail::llvm_profile {

class indexed_encoder {
 public:
  /// For versions from 4.
  indexed_encoder(const profile& data, std::uint32_t version) : data_(&data), version_(version) {}

  result<void> write(output_ref out) {
    const std::string summaries = encode_summaries();
    const std::uint64_t header_size =
        std::uint64_t{8} * (5U + (version_ >= 8) + (version_ >= 9) + (version_ >= 10) + (version_ >= 12));
    COVKIT_ASSIGN(const std::uint64_t items_end, place_buckets(header_size + summaries.size()));
    const std::uint64_t table_at = items_end + padding(items_end, 8);
    put_words({indexed_magic, version_ | info().flags, 0, 0, table_at});
    const std::string appendices = encode_appendices(table_at + 16 + 8 * offsets_.size());
    buffer_ += summaries;
    for (records rest = data_->functions(); !rest.empty();) {
      const records bucket = take_bucket(rest);
      if (rest.size() > look_ahead + bucket.size()) prefetch_names(rest.subspan(look_ahead, bucket.size()));
      put_bucket(bucket);
      if (buffer_.size() >= block_size) COVKIT_TRY(drain(out));
    }
    buffer_.append(static_cast<std::size_t>(table_at - items_end), '\0');
    put_words({offsets_.size(), name_count_});
    put_counters(offsets_);
    buffer_ += appendices;
    return drain(out);
  }

 private:
  using records = std::span<const profile_record>;
  static constexpr std::size_t block_size = std::size_t{1} << 17;

  static constexpr std::size_t look_ahead = 8;

  // The names lie in the order of their arrival, which is random here.
  static void prefetch_names(records ahead) noexcept {
    for (const profile_record& record : ahead) {
      for (const std::size_t half : {0U, 1U, 2U}) prefetch(record.name.data() + record.name.size() * half / 2);
    }
  }

  const profile_info& info() const noexcept { return data_->info(); }

  result<void> drain(output_ref out) {
    COVKIT_TRY(out.write(buffer_));
    buffer_.clear();
    return {};
  }

  void put_words(std::initializer_list<std::uint64_t> words) { put_counters(std::span(words.begin(), words.size())); }

  void put_counters(counters_view counts) {
    if constexpr (std::endian::native == std::endian::little) {
      buffer_ += counts.bytes();
    } else {
      for (std::size_t i = 0; i < counts.size(); ++i) append_word(buffer_, counts[i]);
    }
  }

  static records take_alike(records& rest, std::uint64_t hash_mask) noexcept {
    std::size_t size = 1;
    while (size < rest.size() && ((rest[size].name_hash ^ rest[0].name_hash) & hash_mask) == 0) ++size;
    return std::exchange(rest, rest.subspan(size)).first(size);
  }
  static records take_name(records& rest) noexcept { return take_alike(rest, ~std::uint64_t{0}); }
  records take_bucket(records& rest) const noexcept { return take_alike(rest, offsets_.size() - 1); }

  static std::size_t count_names(records rest) noexcept {
    std::size_t count = 0;
    for (; !rest.empty(); ++count) take_name(rest);
    return count;
  }

  std::uint64_t data_size(records item) const noexcept {
    const auto packed = [](std::string_view bytes) { return 8 + bytes.size() + padding(bytes.size(), 8); };
    std::uint64_t size = 0;
    for (const profile_record& r : item) {
      size += 16 + r.counters.bytes().size() + value_block_size(r);
      if (version_ >= 11) size += version_ >= 14 ? packed(r.bitmap) + packed(r.uniformity) : 8 + 8 * r.bitmap.size();
    }
    return size;
  }

  /// Returns where the last bucket ends.
  result<std::uint64_t> place_buckets(std::uint64_t offset) {
    const std::size_t most_names = data_->functions().size();
    offsets_.resize(std::bit_ceil(most_names + most_names / 3 + 1));
    for (records rest = data_->functions(); !rest.empty();) {
      records bucket = take_bucket(rest);
      const std::size_t names = count_names(bucket);
      if (names > 0xffff) {
        return error{error_code::unsupported, "more than 65535 names share a bucket, so their hashes are no MD5s"};
      }
      name_count_ += names;
      offsets_[static_cast<std::size_t>(bucket[0].name_hash & (offsets_.size() - 1))] = offset;
      for (offset += 2; !bucket.empty();) {
        const records item = take_name(bucket);
        offset += 24 + item[0].name.size() + data_size(item);
      }
    }
    return offset;
  }

  // llvm-profdata leaves out hashes with this bit in front-end profiles too. Doing the same gives the same object code.
  std::string encode_summaries() const {
    std::string out;
    for (const std::uint64_t round : {std::uint64_t{0}, context_sensitive_bit}) {
      if (round != 0 && (info().flags & profile_flag::context_sensitive) == 0) break;
      const llvm::profile_summary s = summarize_where(*data_, context_sensitive_bit, round);
      std::vector<std::uint64_t> words{6,
                                       s.cutoffs.size(),
                                       s.functions,
                                       s.counters,
                                       s.largest_first_count,
                                       std::max(s.largest_first_count, s.largest_other_count),
                                       s.largest_other_count,
                                       s.total};
      for (const llvm::summary_cutoff& c : s.cutoffs) {
        words.insert(words.end(), {c.millionths, c.least_count, c.counters});
      }
      for (const std::uint64_t word : words) append_word(out, word);
    }
    return out;
  }

  /// Also completes the header with their offsets. LLVM wants ids and vtable names even if there are none.
  std::string encode_appendices(std::uint64_t start) {
    std::string out;
    const auto add_sized = [&](const std::string& section) {
      const std::uint64_t offset = start + out.size();
      append_word<std::uint64_t>(out, section.size());
      pad_to_word(out += section);
      return offset;
    };
    if (version_ >= 8) put_words({0});
    if (version_ >= 9) put_words({add_sized(encode_binary_ids(info().binary_ids, std::endian::little))});
    const std::uint64_t vtable_names_at = version_ >= 12 ? add_sized(encode_name_table(info().vtable_names)) : 0;
    const bool temporal = version_ >= 10 && (info().flags & profile_flag::temporal) != 0;
    if (version_ >= 10) put_words({temporal ? start + out.size() : 0});
    if (version_ >= 12) put_words({vtable_names_at});
    if (temporal) append_traces(out);
    return out;
  }

  void append_traces(std::string& out) const {
    append_word<std::uint64_t>(out, info().traces.size());
    append_word(out, info().traces_seen);
    for (const temporal_trace& trace : info().traces) {
      append_word(out, trace.weight);
      append_word<std::uint64_t>(out, trace.functions.size());
      for (const std::uint64_t name_hash : trace.functions) append_word(out, name_hash);
    }
  }

  void put_bucket(records bucket) {
    append_word(buffer_, static_cast<std::uint16_t>(count_names(bucket)));
    while (!bucket.empty()) {
      const records item = take_name(bucket);
      put_words({item[0].name_hash, item[0].name.size(), data_size(item)});
      buffer_ += item[0].name;
      for (const profile_record& record : item) put_record(record);
    }
  }

  void put_record(const profile_record& record) {
    put_words({record.hash, record.counters.size()});
    put_counters(record.counters);
    if (version_ >= 14) {
      for (const std::string_view bytes : {record.bitmap, record.uniformity}) {
        put_words({bytes.size()});
        buffer_.append(bytes).append(static_cast<std::size_t>(padding(bytes.size(), 8)), '\0');
      }
    } else if (version_ >= 11) {
      put_words({record.bitmap.size()});
      for (const char byte : record.bitmap) put_words({static_cast<unsigned char>(byte)});
    }
    append_value_block(buffer_, record, std::endian::little);
  }

  const profile* data_;
  std::uint32_t version_;
  std::size_t name_count_ = 0;
  std::vector<std::uint64_t> offsets_;
  std::string buffer_;
};

}  // namespace detail::llvm_profile

namespace llvm {

/// Without options.for_llvm, writes the oldest version that keeps the data's meaning.
inline result<void> write_indexed(const profile& data, output_ref out, const write_options& options = {}) {
  COVKIT_ASSIGN(const std::uint32_t version, detail::llvm_profile::version_chooser(data, options).indexed_version());
  return detail::llvm_profile::indexed_encoder(data, version).write(out);
}

}  // namespace llvm
}  // namespace covkit
