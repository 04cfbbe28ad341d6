// The definitions for writer.hpp: packed records are put in order, given their places, and written.
//
// The file has the header, the index, all heads, all counts, all keys and then the per-test index. Listing files, or
// adding counts, thus reads one short run of pages.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/format/snapshot/detail/record_encoder.hpp>
#include <covkit/format/snapshot/detail/test_encoder.hpp>
#include <covkit/format/snapshot/writer.hpp>

namespace covkit {
namespace detail::snapshots {

/// Sections that are written one after another.
class section_run {
 public:
  explicit section_run(std::uint64_t start) noexcept : end_(start) {}

  /// The section must stay where it is until it has been written.
  section_ref add(section_kind kind, const packed_section& section, std::uint16_t flags = 0) {
    sections_.push_back(&section);
    const std::uint64_t offset = std::exchange(end_, end_ + section.bytes.size());
    return {kind, flags, static_cast<std::uint32_t>(section.bytes.size()), offset, section.checksum};
  }

  std::uint64_t end() const noexcept { return end_; }

  bool fits() const noexcept {
    return std::all_of(sections_.begin(), sections_.end(), [](const packed_section* section) {
      return section->bytes.size() <= std::numeric_limits<std::uint32_t>::max();
    });
  }

  void write(output_buffer& out) const {
    for (const packed_section* section : sections_) out << section->bytes;
  }

 private:
  std::vector<const packed_section*> sections_;
  std::uint64_t end_;
};

/// Empty if there are none. Only the kinds are kept: messages and counts would depend on how inputs were grouped.
inline packed_section pack_doubts(std::span<const warning> warnings) {
  std::string kinds;
  std::uint32_t count = 0;
  for (const doubt& each : doubts) {
    if (std::none_of(warnings.begin(), warnings.end(), [&](const warning& note) { return note.kind == each.kind; }))
      continue;
    append_text(kinds, each.kind);
    ++count;
  }
  packed_section section;
  if (count == 0) return section;
  append_word(section.bytes, count);
  section.bytes += kinds;
  section.seal();
  return section;
}

inline packed_section pack_head(const packed_record& record, std::span<const section_ref> parts) {
  if (record.marks.bytes.empty()) parts = parts.first(parts.size() - 1);
  packed_section head;
  append_word(head.bytes, static_cast<std::uint16_t>(parts.size()));
  append_word(head.bytes, static_cast<std::uint8_t>(record.dialect));
  append_word(head.bytes, static_cast<std::uint8_t>(record.executed_only));
  for (const std::string* text : {&record.path, &record.test_name, &record.version}) append_text(head.bytes, *text);
  for (const section_ref& part : parts) part.append_to(head.bytes);
  head.seal();
  return head;
}

/// The places of one record's keys, counts and marks.
using record_parts = std::array<section_ref, 3>;

/// The records of a file under several test names mostly have the same keys, which are then stored once. Now and then
/// they are stored again, so that the file stays well within the default limits::inflation_ratio.
inline void place_keys(std::span<const packed_record> records, section_run& run, std::span<record_parts> parts) {
  constexpr std::uint64_t most_expansion = 100;
  std::uint64_t stored = 0;
  std::uint64_t expanded = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const packed_record& record = records[i];
    stored += record.counts.bytes.size();
    expanded += record.expansion;
    if (i != 0 && expanded <= most_expansion * stored && record.keys.bytes == records[i - 1].keys.bytes) {
      parts[i][0] = parts[i - 1][0];
    } else {
      parts[i][0] = run.add(section_kind::keys, record.keys);
      stored += record.keys.bytes.size();
    }
  }
}

inline result<void> write_records(std::vector<packed_record> records, output_ref out, std::span<const warning> warnings,
                                  const shared_roster& tests = {}) {
  const auto order_of = [](const packed_record& each) {
    return std::tie(each.path, each.test_name, each.version, each.dialect, each.executed_only, each.keys.bytes,
                    each.counts.bytes);
  };
  const auto earlier = [&](const packed_record& a, const packed_record& b) { return order_of(a) < order_of(b); };
  if (!std::is_sorted(records.begin(), records.end(), earlier)) std::sort(records.begin(), records.end(), earlier);

  const packed_section stored_doubts = pack_doubts(warnings);
  const packed_section stored_tests = pack_tests(records, tests);
  const std::uint32_t top_sections = (stored_doubts.bytes.empty() ? 0U : 1U) + (stored_tests.bytes.empty() ? 0U : 1U);
  section_run front(fixed_header_size + sizeof(std::uint64_t) +
                    (top_sections + records.size()) * section_ref::stored_size);
  std::string directory;
  if (!stored_doubts.bytes.empty()) front.add(section_kind::doubts, stored_doubts).append_to(directory);

  // A head names the places of its parts, which come after all heads. Its size does not depend on them.
  std::vector<record_parts> parts(records.size());
  std::uint64_t heads_size = 0;
  for (std::size_t i = 0; i < records.size(); ++i) heads_size += pack_head(records[i], parts[i]).bytes.size();
  section_run back(front.end() + heads_size);
  for (std::size_t i = 0; i < records.size(); ++i) parts[i][1] = back.add(section_kind::counts, records[i].counts);
  place_keys(records, back, parts);
  if (!stored_tests.bytes.empty()) back.add(section_kind::tests, stored_tests, may_skip).append_to(directory);
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (!records[i].marks.bytes.empty()) parts[i][2] = back.add(section_kind::marks, records[i].marks, may_skip);
  }

  std::vector<packed_section> heads(records.size());
  std::string index;
  for (std::size_t i = 0; i < records.size(); ++i) {
    heads[i] = pack_head(records[i], parts[i]);
    front.add(section_kind::record, heads[i]).append_to(index);
  }
  if (!front.fits() || !back.fits()) {
    return error{error_code::unsupported, "a snapshot cannot hold 4 GiB of points and names for one source file"};
  }

  std::string header(magic);
  append_word(header, format_version);
  append_word(header, top_sections);
  append_word(header, back.end());
  append_word(header, std::uint64_t{records.size()});
  header += directory;
  append_word(header, xxh64(header));
  output_buffer buffer(out);
  buffer << header << index;
  front.write(buffer);
  back.write(buffer);
  return buffer.flush();
}

}  // namespace detail::snapshots

namespace snapshot {

COVKIT_API writer::writer(output_ref out, write_options options) : out_(out), options_(std::move(options)) {}
COVKIT_API writer::writer(writer&&) noexcept = default;
COVKIT_API writer& writer::operator=(writer&&) noexcept = default;
COVKIT_API writer::~writer() = default;

COVKIT_API result<void> writer::put(const file_view& file) {
  if (file.empty()) return {};
  COVKIT_ASSIGN(detail::snapshots::packed_record record, detail::snapshots::record_encoder::pack(file));
  records_.push_back(std::move(record));
  return {};
}

COVKIT_API result<void> writer::finish() {
  return detail::snapshots::write_records(std::exchange(records_, {}), out_, options_.warnings);
}

COVKIT_API result<void> write(const coverage& data, output_ref out, const write_options& options) {
  const std::span<const file_view> files = data.files();
  std::vector<detail::snapshots::packed_record> records(files.size());
  std::vector<result<void>> outcomes(files.size());
  const auto pack = [&](std::size_t i) -> result<void> {
    COVKIT_ASSIGN(records[i], detail::snapshots::record_encoder::pack(files[i]));
    return {};
  };
  detail::parallel_for(files.size(), {options.threads, options.executor},
                       [&](std::size_t i, std::size_t) { outcomes[i] = pack(i); });
  for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
  return detail::snapshots::write_records(std::move(records), out, options.warnings,
                                          detail::coverage_access::roster(data));
}

}  // namespace snapshot
}  // namespace covkit
