// Packs one file_view into the sections of a snapshot's record. The result owns its bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/xxh64.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/snapshot/detail/fields.hpp>
#include <covkit/format/snapshot/detail/layout.hpp>
#include <covkit/format/snapshot/detail/packed_column.hpp>
#include <covkit/model/detail/function_order.hpp>
#include <covkit/model/detail/test_marks.hpp>

namespace covkit::detail::snapshots {

/// Padded, and with its checksum.
struct packed_section {
  std::string bytes;
  std::uint64_t checksum = 0;

  void seal() {
    bytes.append(static_cast<std::size_t>(padding(bytes.size(), section_alignment)), '\0');
    checksum = xxh64(bytes);
  }
};

struct packed_record {
  std::string path;
  std::string test_name;
  std::string version;
  tracefile_dialect dialect = {};
  bool executed_only = false;
  packed_section keys;
  packed_section counts;
  /// The record's per-test index, if it has one. It is packed last, when the sets of all records are known.
  shared_table tests;
  per_kind<mark_column> own_marks;
  packed_section marks;
  /// What reading the keys counts for against limits::inflation_ratio.
  std::uint64_t expansion = 0;
};

inline void append_text(std::string& out, std::string_view text) {
  append_word(out, static_cast<std::uint32_t>(text.size()));
  out += text;
}

class record_encoder {
 public:
  static result<packed_record> pack(file_view file) {
    column<function> sorted;
    COVKIT_TRY(put_in_order(file, sorted));
    record_encoder encoder;
    packed_record& record = encoder.record_;
    std::tie(record.path, record.test_name, record.version, record.dialect, record.executed_only) = facts_of(file);
    encoder.pack_keys(file);
    encoder.pack_counts(file);
    if (file.tests != nullptr && file.test_name.empty()) {
      record.tests = file.tests->table;
      for_each_kind([&](auto kind) { kind.of(record.own_marks) = marks_of(file, kind); });
    }
    return std::move(record);
  }

 private:
  /// Longer text is stored each time, so that no record expands past the default limits::inflation_ratio.
  static constexpr std::size_t longest_shared_text = 128;

  /// Functions may come in any order, so those are sorted, in `sorted`.
  static result<void> put_in_order(file_view& file, column<function>& sorted) {
    std::string_view wrong = is_in_order(file.checksums) ? "" : "checksums";
    for_each_kind([&]<class Kind>(Kind) {
      auto& points = Kind::of(file);
      const bool even = points.keys.size() == points.counts.size();
      if (even && is_in_order(points.keys)) return;
      if constexpr (Kind::id == point_kind::functions) {
        if (even) {
          sorted = {{points.keys.begin(), points.keys.end()}, {points.counts.begin(), points.counts.end()}};
          function_sorter().sort(sorted);
          points = sorted.view();
          if (is_in_order(points.keys)) return;
        }
      }
      wrong = Kind::plural;
    });
    if (wrong.empty()) return {};
    return error{error_code::argument,
                 concat("the ", wrong, " of ", file.path,
                        " must be sorted, each once and with one count; a file_builder does that")};
  }

  void pack_keys(const file_view& file) {
    std::string& out = record_.keys.bytes;
    // Names are most of the bytes, and growing would copy them again.
    constexpr std::size_t usual_row_size = 16;
    std::size_t room = 0;
    for (const function& key : file.functions.keys) room += key.name.size();
    for_each_kind([&](auto kind) { room += usual_row_size * kind.of(file).size(); });
    out.reserve(room);

    const auto for_each_table = [&](const auto& visit) {
      for_each_kind([&](auto kind) { visit(kind.of(file).keys); });
      visit(file.checksums);
    };
    out.resize(text_start);
    for_each_table([this](auto keys) { place_text(keys); });
    store_word(out.data(), static_cast<std::uint32_t>(out.size() - text_start));
    for_each_table([this](auto keys) { append_table(keys); });
    record_.keys.seal();
    record_.expansion += out.size();
  }

  template <class Key>
  void place_text(std::span<const Key> keys) {
    for_each_field<Key>([&](auto index) {
      constexpr std::size_t at = decltype(index)::value;
      if constexpr (std::is_same_v<field_type<Key, at>, std::string_view>) {
        for (const Key& key : keys) {
          // No two functions have one name, so searching for those would only cost time.
          offsets_.push_back(offset_of(std::get<at>(fields_of(key)), !std::is_same_v<Key, function>));
        }
      }
    });
  }

  std::uint64_t offset_of(std::string_view text, bool may_repeat) {
    if (text.empty()) return 0;
    record_.expansion += text.size();
    std::string& out = record_.keys.bytes;
    const std::size_t offset = out.size() - text_start;
    if (may_repeat && text.size() <= longest_shared_text) {
      const std::uint64_t hash = hash_bytes(text);
      if (const auto at = shared_index_.find(hash, [&](std::size_t i) { return shared_[i].first == text; })) {
        return shared_[*at].second;
      }
      shared_index_.insert(hash, shared_.size());
      shared_.emplace_back(text, offset);
    }
    out += text;
    return offset;
  }

  template <class Key>
  void append_table(std::span<const Key> keys) {
    std::string& out = record_.keys.bytes;
    append_word(out, static_cast<std::uint32_t>(keys.size()));
    if (keys.empty()) return;
    record_.expansion += keys.size() * expansion_per_row;
    numbers_.resize(keys.size());
    for_each_field<Key>([&](auto index) {
      constexpr std::size_t at = decltype(index)::value;
      if constexpr (std::is_same_v<field_type<Key, at>, std::string_view>) {
        append_column(out, std::span(offsets_).subspan(offsets_used_, keys.size()));
        offsets_used_ += keys.size();
        for (std::size_t i = 0; i < keys.size(); ++i) numbers_[i] = std::get<at>(fields_of(keys[i])).size();
      } else {
        for (std::size_t i = 0; i < keys.size(); ++i) {
          numbers_[i] = static_cast<std::uint64_t>(std::get<at>(fields_of(keys[i])));
        }
      }
      // Lines have their full width, to be used in place. A byte for each row bounds what a table can declare.
      constexpr unsigned least_first_bits = std::is_integral_v<Key> ? 32 : 8;
      append_column(out, numbers_, at == 0 ? least_first_bits : 0);
    });
  }

  void pack_counts(const file_view& file) {
    std::string& out = record_.counts.bytes;
    for_each_kind([&](auto kind) {
      if (!kind.of(file).empty()) append_column(out, kind.of(file).counts);
    });
    numbers_.clear();
    for (const branch& key : file.branches.keys) numbers_.push_back(key.evaluated ? 1 : 0);
    if (!numbers_.empty()) append_column(out, numbers_);
    record_.counts.seal();
  }

  /// The size of the text comes before it.
  static constexpr std::size_t text_start = sizeof(std::uint32_t);

  packed_record record_;
  /// Of every text field, in the order of the columns.
  std::vector<std::uint64_t> offsets_;
  std::size_t offsets_used_ = 0;
  std::vector<std::pair<std::string_view, std::size_t>> shared_;
  hash_index shared_index_;
  std::vector<std::uint64_t> numbers_;
};

}  // namespace covkit::detail::snapshots
