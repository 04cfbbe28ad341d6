// An open snapshot: its header, its index, and the checked way to any section.
//
// Opening reads the header alone. The caller keeps the bytes alive. All functions may be called from several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/codec/xxh64.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/format/snapshot/detail/fields.hpp>
#include <covkit/format/snapshot/detail/layout.hpp>

namespace covkit::detail::snapshots {

/// One source file under one test name, before any of its points are read.
struct record_head {
  std::string_view path = {};
  std::string_view test_name = {};
  std::string_view version = {};
  tracefile_dialect dialect = {};
  bool executed_only = false;
  section_ref keys = {};
  section_ref counts = {};
  /// Of no kind if no test ran any of its points.
  section_ref marks = {};

  bool has_marks() const noexcept { return marks.kind == section_kind::marks; }

  auto facts() const noexcept { return std::tie(path, test_name, version, dialect, executed_only); }
};

class archive {
 public:
  /// Gives the warnings that the snapshot was written with.
  static result<archive> open(std::string_view bytes, read_options options) {
    archive opened(bytes, std::move(options));
    COVKIT_TRY(opened.read_header());
    return opened;
  }

  std::size_t record_count() const noexcept { return index_.size() / section_ref::stored_size; }

  /// Of no kind if the snapshot has no per-test index.
  const section_ref& tests() const noexcept { return tests_; }

  result<record_head> head(std::size_t index) const {
    cursor entry(index_.substr(index * section_ref::stored_size));
    const section_ref place = section_ref::read(entry);
    if (place.kind != section_kind::record || place.flags != 0) {
      return damaged("an entry of the index names no record", index_offset_ + index * section_ref::stored_size);
    }
    COVKIT_ASSIGN(cursor in, section(place));
    COVKIT_TRY(charge(place.size));
    record_head found;
    const std::uint16_t sections = in.u16();
    const std::uint8_t dialect = in.u8();
    const std::uint8_t executed_only = in.u8();
    for (std::string_view* text : {&found.path, &found.test_name, &found.version}) *text = in.bytes(in.u32());
    COVKIT_TRY(read_directory(in, sections,
                              {{section_kind::keys, &found.keys},
                               {section_kind::counts, &found.counts},
                               {section_kind::marks, &found.marks}}));
    if (!is_used_up(in) || dialect > largest<tracefile_dialect> || executed_only > 1 ||
        found.keys.kind != section_kind::keys || found.counts.kind != section_kind::counts) {
      return damaged("the head of a record breaks the layout", place.offset);
    }
    found.dialect = static_cast<tracefile_dialect>(dialect);
    found.executed_only = executed_only != 0;
    return found;
  }

  /// The index of the first record whose path is not before `path`.
  result<std::size_t> lower_bound(std::string_view path) const {
    std::size_t first = 0;
    for (std::size_t end = record_count(); first != end;) {
      const std::size_t middle = first + (end - first) / 2;
      COVKIT_ASSIGN(const record_head probe, head(middle));
      if (probe.path < path) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    return first;
  }

  /// A cursor over a section whose checksum holds.
  result<cursor> section(const section_ref& place) const {
    const auto content = slice(bytes_, place.offset, place.size);
    if (!content) return damaged("a section lies outside the file", 0);
    if (xxh64(*content) != place.checksum) return damaged("a section does not match its checksum", place.offset);
    return cursor(*content, std::endian::little, place.offset);
  }

  /// Whether all reads succeeded, and only padding is left.
  static bool is_used_up(const cursor& in) noexcept { return in.ok() && in.remaining() < section_alignment; }

  /// Records share keys and points share text, so a small file could stand for any amount. This counts what has been
  /// read, and holds it to the limit.
  result<void> charge(std::uint64_t bytes) const {
    constexpr std::uint64_t free_bytes = std::uint64_t{64} << 20;
    const std::uint64_t total = *expanded_ += bytes;
    const std::uint64_t ratio = options_.limits.inflation_ratio;
    if (total <= free_bytes || total / bytes_.size() <= ratio) return {};
    return past_limit(concat("what a snapshot of ", counted(bytes_.size(), "byte"), " stands for"), "inflation_ratio",
                      ratio, {options_.name});
  }
  /// For reading the same records once more.
  void forget_charges() const noexcept { *expanded_ = 0; }

  error damaged(std::string_view what, std::uint64_t offset) const {
    return {error_code::malformed, concat("damaged snapshot: ", what), {options_.name, 0, offset}};
  }

 private:
  struct wanted_section {
    section_kind kind;
    section_ref* into;
  };

  archive(std::string_view bytes, read_options options) : bytes_(bytes), options_(std::move(options)) {}

  error unsupported(std::string_view what) const {
    return {error_code::unsupported,
            concat(what, "; it is from a later covkit, which is needed to read it"),
            {options_.name}};
  }

  result<void> read_header() {
    if (!bytes_.empty() && !is_snapshot(bytes_)) {
      return error{error_code::malformed, concat("expected a snapshot, found ", excerpt(bytes_)), {options_.name}};
    }
    cursor in(bytes_);
    in.skip(magic.size());
    const std::uint32_t found = in.u32();
    if (found > format_version) {
      return unsupported(concat("expected a snapshot of version ", format_version, ", found version ", found));
    }
    if (found == 0 && in.ok()) return damaged("its version is 0", magic.size());
    const std::uint32_t sections = in.u32();
    const std::uint64_t size = in.u64();
    const std::uint64_t records = in.u64();
    cursor directory(in.array(sections, section_ref::stored_size));
    const std::string_view header = bytes_.substr(0, in.position());
    const std::uint64_t checksum = in.u64();
    COVKIT_TRY(in.check("the header of a snapshot", options_.name));
    if (xxh64(header) != checksum) return damaged("the header does not match its checksum", 0);
    if (size != bytes_.size()) {
      const bool cut = size > bytes_.size();
      return error{cut ? error_code::truncated : error_code::malformed,
                   concat(cut ? "truncated: " : "", "expected a snapshot of ", counted(size, "byte"), ", found ",
                          bytes_.size(), cut ? "" : "; snapshots are joined by merging, not end to end"),
                   {options_.name, 0, std::min<std::uint64_t>(size, bytes_.size())}};
    }
    index_offset_ = in.position();
    index_ = in.array(records, section_ref::stored_size);
    if (!in.ok()) return damaged("the index lies outside the file", index_offset_);
    section_ref stored_doubts;
    COVKIT_TRY(
        read_directory(directory, sections, {{section_kind::doubts, &stored_doubts}, {section_kind::tests, &tests_}}));
    return stored_doubts.kind == section_kind::doubts ? repeat_doubts(stored_doubts) : result<void>();
  }

  result<void> read_directory(cursor& in, std::uint32_t sections, std::initializer_list<wanted_section> known) const {
    for (std::uint32_t i = 0; i < sections; ++i) {
      const section_ref place = section_ref::read(in);
      if (!in.ok()) break;
      const auto* const wanted =
          std::find_if(known.begin(), known.end(), [&](const wanted_section& each) { return each.kind == place.kind; });
      if (wanted != known.end()) {
        *wanted->into = place;
        continue;
      }
      const std::string what =
          concat("this snapshot has a section of the unknown kind ", static_cast<unsigned>(place.kind));
      if ((place.flags & may_skip) == 0) return unsupported(what);
      warn(options_.on_warning, warning_kind::unknown_record, what + ", which is left out", {options_.name});
    }
    return {};
  }

  result<void> repeat_doubts(const section_ref& place) const {
    COVKIT_ASSIGN(cursor in, section(place));
    for (std::uint32_t left = in.u32(); left != 0; --left) {
      const std::string_view kind = in.bytes(in.u32());
      if (!in.ok()) break;
      const auto known =
          std::find_if(doubts.begin(), doubts.end(), [&](const doubt& each) { return each.kind == kind; });
      if (known == doubts.end()) return unsupported(concat("this snapshot has the unknown doubt ", excerpt(kind)));
      warn(options_.on_warning, known->kind,
           concat("this snapshot was made from ", known->cause, "; see the warnings of the run that made it"),
           {options_.name});
    }
    if (!is_used_up(in)) return damaged("the list of doubts breaks the layout", place.offset);
    return {};
  }

  std::string_view bytes_;
  read_options options_;
  std::string_view index_;
  section_ref tests_;
  std::uint64_t index_offset_ = 0;
  std::shared_ptr<std::atomic<std::uint64_t>> expanded_ = std::make_shared<std::atomic<std::uint64_t>>(0);
};

}  // namespace covkit::detail::snapshots
