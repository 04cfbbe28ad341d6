// Writes a text profile (.proftext) as llvm-profdata does, which every release reads.
//
// Functions are sorted by name and values name other functions, so the writer takes a whole profile.
// Text has no place for versions, binary ids, the entry-only flag or the uniformity of device
// counters. A name that would not read back is an error, and then nothing is written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/format/llvm/detail/text_lines.hpp>
#include <covkit/model/profile.hpp>

namespace covkit {
namespace detail::llvm_profile {

inline result<void> check_fits_text(std::string_view name) {
  const bool is_number = parse_text_number(name.substr(name.starts_with('$') ? 1 : 0)).has_value();
  if (!is_number && !name.starts_with('#') && !name.starts_with(':') && !contains(name, "\n") &&
      without_bom(trim_end(name)) == name)
    return {};
  return error{error_code::unsupported, concat("a text profile cannot hold the name ", excerpt(name))};
}

class text_encoder {
 public:
  text_encoder(const profile& data, output_ref out) : data_(&data), out_(out) {}

  result<void> write() {
    for (const std::string& name : data_->info().vtable_names) {
      COVKIT_TRY(check_fits_text(name));
      vtables_.emplace(md5_prefix(name), name);
    }
    std::vector<const profile_record*> sorted;
    for (const profile_record& record : data_->functions()) {
      COVKIT_TRY(check_fits_text(record.name));
      sorted.push_back(&record);
    }
    std::sort(sorted.begin(), sorted.end(), [](const profile_record* a, const profile_record* b) {
      return std::tie(a->name, a->hash) < std::tie(b->name, b->hash);
    });
    put_header();
    for (const profile_record* record : sorted) put_record(*record);
    return out_.flush();
  }

 private:
  std::string_view name_of(value_kind kind, std::uint64_t name_hash) const {
    if (kind == value_kind::vtable) {
      const auto found = vtables_.find(name_hash);
      return found == vtables_.end() ? unknown_symbol : found->second;
    }
    const std::span<const profile_record> found = data_->find(name_hash);
    return found.empty() ? unknown_symbol : found[0].name;
  }

  void put_header() {
    const profile_info& info = data_->info();
    std::uint64_t unwritten = info.flags;
    for (const text_flag& flag : text_flags) {
      if ((unwritten & flag.flags) != flag.flags) continue;
      unwritten &= ~flag.flags;
      out_ << flag.comment << ':' << flag.word << '\n';
    }
    if ((info.flags & profile_flag::temporal) == 0) return;
    out_ << "# Num Temporal Profile Traces:\n"
         << info.traces.size() << "\n# Temporal Profile Trace Stream Size:\n"
         << info.traces_seen << '\n';
    for (const temporal_trace& trace : info.traces) {
      out_ << "# Weight:\n" << trace.weight << '\n';
      for (const std::uint64_t name_hash : trace.functions) {
        const std::span<const profile_record> found = data_->find(name_hash);
        out_ << (found.empty() ? "" : found[0].name) << ',';
      }
      out_ << '\n';
    }
    out_ << '\n';
  }

  void put_record(const profile_record& record) {
    out_ << record.name << "\n# Func Hash:\n"
         << record.hash << "\n# Num Counters:\n"
         << record.counters.size() << "\n# Counter Values:\n";
    for (std::size_t i = 0; i < record.counters.size(); ++i) out_ << record.counters[i] << '\n';
    if (!record.bitmap.empty()) {
      out_ << "# Num Bitmap Bytes:\n$" << record.bitmap.size() << "\n# Bitmap Byte Values:\n";
      for (const char byte : record.bitmap) out_ << "0x" << hex(static_cast<unsigned char>(byte)) << '\n';
      out_ << '\n';
    }
    if (has_value_sites(record)) put_values(record);
    out_ << '\n';
  }

  void put_values(const profile_record& record) {
    constexpr std::string_view kind_names[] = {"IndirectCallTarget", "MemOPSize", "VTableTarget"};
    const auto& sites = record.value_sites;
    out_ << "# Num Value Kinds:\n" << 3 - std::count(sites.begin(), sites.end(), 0U) << '\n';
    std::span<const value_count> rest = record.values;
    for (std::size_t kind = 0; kind < sites.size(); ++kind) {
      if (sites[kind] == 0) continue;
      out_ << "# ValueKind = IPVK_" << kind_names[kind] << ":\n"
           << kind << "\n# NumValueSites:\n"
           << sites[kind] << '\n';
      for (std::size_t site = 0; site < sites[kind]; ++site) put_site(take_site(rest, kind, site));
    }
  }

  void put_site(std::span<const value_count> values) {
    out_ << values.size() << '\n';
    for (const value_count& each : values) {
      if (each.kind == value_kind::memory_size) {
        out_ << each.value;
      } else {
        out_ << name_of(each.kind, each.value);
      }
      out_ << ':' << each.count << '\n';
    }
  }

  const profile* data_;
  output_buffer out_;
  std::unordered_map<std::uint64_t, std::string_view> vtables_;
};

}  // namespace detail::llvm_profile

namespace llvm {

inline result<void> write_text(const profile& data, output_ref out) {
  return detail::llvm_profile::text_encoder(data, out).write();
}

}  // namespace llvm
}  // namespace covkit
