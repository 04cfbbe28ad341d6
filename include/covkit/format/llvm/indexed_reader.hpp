// Reads an indexed profile (.profdata) of versions 1 to 14: one function per call to next(), or by
// name from the file's own hash table, which touches nothing but that name's bucket.
//
// The caller keeps the bytes alive. A record from next() is valid until the following next(), and
// those from find() until the following find(). Once next() has failed it keeps returning the same error.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/prefetch.hpp>
#include <covkit/format/llvm/detail/indexed_item.hpp>
#include <covkit/format/llvm/detail/profile_names.hpp>

namespace covkit::llvm {

/// A profile_reader.
class indexed_reader {
 public:
  explicit indexed_reader(std::string_view bytes, read_options options = {})
      : bytes_(bytes), options_(std::move(options)), items_({}) {
    status_ = header_status_ = read_header();
  }
  explicit indexed_reader(std::string&&, read_options = {}) = delete;

  result<const profile_record*> next() {
    while (status_ && pending_.empty()) {
      if (finished_) return nullptr;
      finished_ = items_left_ == 0;
      status_ = finished_ ? read_appendices() : read_item();
    }
    COVKIT_TRY(status_);
    return std::exchange(pending_, pending_.subspan(1)).data();
  }

  /// The records of one name, one per hash; none if the profile lacks it.
  result<std::span<const profile_record>> find(std::string_view name) {
    COVKIT_TRY(header_status_);
    const std::uint64_t name_hash = detail::md5_prefix(name);
    const auto bucket = static_cast<std::size_t>(name_hash & (buckets_.size() / 8 - 1));
    const auto offset = detail::load_word<std::uint64_t>(buckets_.data() + 8 * bucket);
    detail::cursor from = at(offset);
    for (std::uint16_t items = offset == 0 ? 0 : from.u16(); items != 0; --items) {
      COVKIT_ASSIGN(const auto item, detail::llvm_profile::take_item(from, options_.name));
      if (item.name_hash == name_hash && item.name == name) return found_.decode(item, info_.version, options_.name);
    }
    COVKIT_TRY(from.check("a bucket", options_.name));
    return std::span<const profile_record>();
  }

  /// Flags and versions are there from the start, the rest once next() has reached the end.
  const profile_info& info() const noexcept { return info_; }

 private:
  detail::cursor at(std::uint64_t offset) const noexcept {
    detail::cursor from(bytes_);
    from.seek(offset);
    return from;
  }

  result<void> read_header() {
    namespace format = detail::llvm_profile;
    const std::string& file = options_.name;
    detail::cursor from(bytes_);
    if (const std::uint64_t magic = from.u64(); from.ok() && magic != format::indexed_magic) {
      return format::malformed("expected the magic number of an indexed profile, found 0x" + detail::hex(magic, 16),
                               file, 0);
    }
    const std::uint64_t word = from.u64();
    from.skip(8);
    const std::uint64_t hash_kind = from.u64();
    const std::uint64_t table = from.u64();
    COVKIT_TRY(from.check("the header", file));
    COVKIT_TRY(format::check_version(word, "indexed", 1, format::newest_indexed_version, file));
    if (hash_kind != 0) {
      return format::unsupported(detail::concat("expected names hashed by MD5, found hash kind ", hash_kind), file);
    }
    const std::uint32_t version = format::version_of(word);
    info_ = {.flags = word & format::known_flags,
             .version = version,
             .last_version = format::last_version_like(version),
             .bitmap_version = format::bitmap_version_of(version)};
    if (version >= 8) from.skip(8);  // MemProf, which its flag would have announced.
    if (version >= 9) binary_ids_at_ = from.u64();
    if (version >= 10) traces_at_ = from.u64();
    if (version >= 12) vtable_names_at_ = from.u64();
    if (version >= 4) skip_summary(from);
    if (version >= 4 && (word & profile_flag::context_sensitive) != 0) skip_summary(from);
    COVKIT_TRY(from.check("the header with its summary", file));
    items_ = from;
    return read_table(table);
  }

  static void skip_summary(detail::cursor& from) noexcept {
    const std::uint64_t fields = from.u64();
    const std::uint64_t cutoffs = from.u64();
    from.array(fields, 8);
    from.array(cutoffs, 24);
  }

  result<void> read_table(std::uint64_t offset) {
    detail::cursor from = at(offset);
    const std::uint64_t count = from.u64();
    items_left_ = from.u64();
    buckets_ = from.array(count, 8);
    COVKIT_TRY(from.check("the hash table", options_.name));
    if (std::has_single_bit(count)) return {};
    return detail::llvm_profile::malformed(
        detail::concat("hash table: expected a power of two of buckets, found ", count), options_.name, offset);
  }

  [[gnu::flatten]] result<void> read_item() {
    while (bucket_left_ == 0 && items_.ok()) bucket_left_ = items_.u16();
    detail::read_ahead<256>(items_.rest().data());
    --bucket_left_;
    --items_left_;
    COVKIT_ASSIGN(const auto item, detail::llvm_profile::take_item(items_, options_.name));
    COVKIT_ASSIGN(pending_, walked_.decode(item, info_.version, options_.name));
    return {};
  }

  result<detail::cursor> sized_section(std::uint64_t offset, std::string_view what) const {
    if (offset == 0) return detail::cursor({});
    detail::cursor from = at(offset);
    const detail::cursor section = from.sub(from.u64());
    COVKIT_TRY(from.check(what, options_.name));
    return section;
  }

  result<void> read_appendices() {
    COVKIT_ASSIGN(const detail::cursor ids, sized_section(binary_ids_at_, "the list of binary ids"));
    COVKIT_TRY(detail::llvm_profile::read_binary_ids(ids, info_.binary_ids, options_.name));
    COVKIT_ASSIGN(const detail::cursor names, sized_section(vtable_names_at_, "the table of vtable names"));
    detail::llvm_profile::text_budget budget(bytes_.size(), options_);
    COVKIT_TRY(detail::llvm_profile::for_each_name(
        names, budget, options_, [&](std::string_view name) { info_.vtable_names.emplace_back(name); }));
    if (traces_at_ == 0 || (info_.flags & profile_flag::temporal) == 0) return {};
    detail::cursor from = at(traces_at_);
    const std::uint64_t count = from.u64();
    info_.traces_seen = from.u64();
    while (info_.traces.size() < count && from.ok()) {
      temporal_trace& trace = info_.traces.emplace_back();
      trace.weight = from.u64();
      for (detail::cursor hashes(from.array(from.u64(), 8)); !hashes.at_end();) trace.functions.push_back(hashes.u64());
    }
    return from.check("a temporal trace", options_.name);
  }

  std::string_view bytes_;
  read_options options_;
  profile_info info_;
  result<void> header_status_;
  std::string_view buckets_;
  std::uint64_t binary_ids_at_ = 0;
  std::uint64_t traces_at_ = 0;
  std::uint64_t vtable_names_at_ = 0;
  detail::llvm_profile::item_decoder found_;

  result<void> status_;
  detail::cursor items_;
  std::uint64_t items_left_ = 0;
  std::uint16_t bucket_left_ = 0;
  bool finished_ = false;
  detail::llvm_profile::item_decoder walked_;
  std::span<const profile_record> pending_;
};

}  // namespace covkit::llvm
