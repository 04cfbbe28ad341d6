// Writes a raw profile (.profraw), as if one run of a 64-bit little-endian program had left the counts.
//
// The header holds the sizes of all sections, so the writer takes a whole profile. A raw profile
// holds less than an indexed one: what does not fit gives a warning or, if counts would be misread,
// an error, and then nothing is written.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/output.hpp>
#include <covkit/format/llvm/detail/profile_names.hpp>
#include <covkit/format/llvm/detail/raw_layout.hpp>
#include <covkit/format/llvm/detail/value_block.hpp>
#include <covkit/format/llvm/detail/version_choice.hpp>

namespace covkit {
namespace detail::llvm_profile {

struct raw_target {
  std::uint32_t version = newest_raw_version;
  std::endian order = std::endian::little;
  std::size_t pointer_size = 8;
};

/// Builds one module. Every section is taken to lie at address 0, and functions and vtables at made-up addresses.
class raw_encoder {
 public:
  raw_encoder(const profile& data, raw_target target)
      : data_(&data), target_(target), fields_(target.version, target.pointer_size) {
    if (target.version >= 10) {
      for (const std::string& name : data.info().vtable_names) add_vtable(md5_prefix(name));
    }
    if (data.info().traces.empty()) return;
    for (const std::uint64_t name_hash : data.info().traces[0].functions) {
      entered_.emplace(name_hash, entered_.size() + 1);
    }
  }

  void add(const profile_record& record, bool device) {
    const std::size_t start = records_.size();
    records_.resize(start + fields_.stride);
    const auto set = [&](std::size_t field, auto value) {
      store_word(records_.data() + start + field, value, target_.order);
    };
    const auto point = [&](std::size_t field, std::uint64_t offset) {
      store_pointer(records_.data() + start + field, target_.version < 8 ? offset : offset - start);
    };
    set(record_layout::name_hash, record.name_hash);
    set(record_layout::hash, record.hash);
    point(record_layout::counter_pointer, counters_.size());
    const std::size_t slots = add_counters(record);
    set(fields_.counter_count, static_cast<std::uint32_t>(slots));
    store_pointer(records_.data() + start + fields_.function_address, function_address(record.name_hash));
    for (std::size_t kind = 0; kind < fields_.value_kinds; ++kind) {
      set(fields_.value_sites + 2 * kind, static_cast<std::uint16_t>(record.value_sites[kind]));
    }
    if (!record.bitmap.empty()) {
      point(fields_.bitmap_pointer, bitmap_.size());
      set(fields_.bitmap_size, static_cast<std::uint32_t>(record.bitmap.size()));
      bitmap_ += record.bitmap;
    }
    if (device) {
      point(fields_.uniform_pointer, uniform_address + uniform_.size());
      set(fields_.wave_size, record.wave_size);
      add_uniform_counters(record, slots);
    }
    if (has_value_sites(record)) add_values(record);
    if (names_.empty() || names_.back() != record.name) names_.push_back(record.name);
  }

  bool empty() const noexcept { return records_.empty(); }

  result<void> write(output_ref out) {
    const profile_info& info = data_->info();
    std::string ids = target_.version >= 6 ? encode_binary_ids(info.binary_ids, target_.order) : "";
    std::string names = encode_name_table(names_);
    std::string vtable_names = target_.version >= 10 ? encode_name_table(info.vtable_names) : "";
    raw_header header{.binary_id_bytes = ids.size(),
                      .records = records_.size() / fields_.stride,
                      .counters = counters_.size() / (has(profile_flag::single_byte) ? 1 : 8),
                      .padding_after_counters = padding(counters_.size(), 8),
                      .bitmap_bytes = bitmap_.size(),
                      .padding_after_bitmap = padding(bitmap_.size(), 8),
                      .uniform_counters = uniform_.size() / 8,
                      .uniform_delta = uniform_.empty() ? 0 : uniform_address,
                      .name_bytes = names.size(),
                      .vtables = vtable_addresses_.size(),
                      .vtable_name_bytes = vtable_names.size(),
                      .last_value_kind = fields_.value_kinds - 1};
    std::string head;
    const auto put = [&](std::uint64_t word) { append_word(head, word, target_.order); };
    put(target_.pointer_size == 8 ? raw_magic_64 : raw_magic_32);
    put(target_.version | info.flags);
    visit_header(header, target_.version, put);
    for (std::string* section :
         {&head, &ids, &records_, &counters_, &bitmap_, &uniform_, &names, &vtables_, &vtable_names, &values_}) {
      pad_to_word(*section);
      COVKIT_TRY(out.write(*section));
    }
    return {};
  }

 private:
  // Odd, so that no record's pointer comes out as 0, which means that there is none.
  static constexpr std::uint64_t uniform_address = 1;

  bool has(std::uint64_t flag) const noexcept { return (data_->info().flags & flag) != 0; }

  void store_pointer(char* at, std::uint64_t value) const noexcept {
    if (target_.pointer_size == 8) {
      store_word(at, value, target_.order);
    } else {
      store_word(at, static_cast<std::uint32_t>(value), target_.order);
    }
  }

  std::uint64_t function_address(std::uint64_t name_hash) const noexcept {
    const std::span<const profile_record> found = data_->find(name_hash);
    return found.empty() ? 0 : 1 + static_cast<std::uint64_t>(found.data() - data_->functions().data());
  }

  std::uint64_t add_vtable(std::uint64_t name_hash) {
    const auto [at, is_new] = vtable_addresses_.emplace(name_hash, 8 * (vtable_addresses_.size() + 1));
    if (is_new) {
      std::string record(vtable_stride(target_.pointer_size), '\0');
      store_word(record.data(), name_hash, target_.order);
      store_pointer(record.data() + 8, at->second);
      store_word(record.data() + 8 + target_.pointer_size, std::uint32_t{8}, target_.order);
      vtables_ += record;
    }
    return at->second;
  }

  /// Returns how many slots they take.
  std::size_t add_counters(const profile_record& record) {
    const bool bytes = has(profile_flag::single_byte);
    const std::size_t start = counters_.size();
    if (has(profile_flag::temporal)) {
      const auto time = entered_.extract(record.name_hash);
      append_word<std::uint64_t>(counters_, time ? time.mapped() : 0, target_.order);
    }
    for (std::size_t i = 0; i < record.counters.size(); ++i) {
      if (bytes) {
        counters_ += record.counters[i] != 0 ? '\0' : '\xff';
      } else {
        append_word(counters_, record.counters[i], target_.order);
      }
    }
    const std::size_t slots = (counters_.size() - start) / (bytes ? 1 : 8);
    if (has(profile_flag::temporal)) pad_to_word(counters_);  // LLVM loads timestamps as aligned words.
    return slots;
  }

  // Where only the bits are left, all or none of a count gives the same bit back.
  void add_uniform_counters(const profile_record& record, std::size_t slots) {
    uniform_.append(8 * (slots - record.counters.size()), '\0');
    for (std::size_t i = 0; i < record.counters.size(); ++i) {
      const std::uint64_t guess = is_uniform(record.uniformity, i) ? record.counters[i] : 0;
      append_word(uniform_, record.uniform_counters.empty() ? guess : record.uniform_counters[i], target_.order);
    }
  }

  void add_values(profile_record record) {
    std::vector<value_count> addresses(record.values.begin(), record.values.end());
    for (value_count& each : addresses) {
      if (each.kind == value_kind::call_target) each.value = function_address(each.value);
      if (each.kind == value_kind::vtable && each.value != 0) each.value = add_vtable(each.value);
    }
    record.values = addresses;
    append_value_block(values_, record, target_.order);
  }

  const profile* data_;
  raw_target target_;
  record_layout fields_;
  std::unordered_map<std::uint64_t, std::uint64_t> entered_;
  std::unordered_map<std::uint64_t, std::uint64_t> vtable_addresses_;
  std::vector<std::string_view> names_;
  std::string records_;
  std::string counters_;
  std::string bitmap_;
  std::string uniform_;
  std::string vtables_;
  std::string values_;
};

inline result<void> check_fits_raw(const profile& data, const warning_handler& on_warning) {
  bool flattened = false;
  for (const profile_record& record : data.functions()) {
    if (is_marked(record) || *std::max_element(record.value_sites.begin(), record.value_sites.end()) > 0xffff) {
      return error{error_code::unsupported, concat("a raw profile cannot hold function ", excerpt(record.name),
                                                   ": it is marked hot or warm, or has over 65535 value sites")};
    }
    if ((data.info().flags & profile_flag::single_byte) == 0) continue;
    for (std::size_t i = 0; i < record.counters.size(); ++i) flattened |= record.counters[i] > 1;
  }
  if (flattened) {
    warn(on_warning, warning_kind::profile_data_dropped,
         "single-byte counters hold only 0 and 1 in a raw profile, so larger sums become 1");
  }
  if (data.info().traces.size() > 1) {
    warn(on_warning, warning_kind::profile_data_dropped,
         "a raw profile holds one temporal trace, so the others are left out");
  }
  return {};
}

/// The target's version must have room for the data's bitmaps and kinds of value.
inline result<void> write_raw_as(const profile& data, output_ref out, raw_target target) {
  // A module has uniform counters for all of its functions or for none.
  raw_encoder host(data, target);
  raw_encoder device(data, target);
  for (const profile_record& record : data.functions()) {
    const bool on_device = target.version >= 11 && !record.uniformity.empty();
    (on_device ? device : host).add(record, on_device);
  }
  if (!host.empty() || device.empty()) COVKIT_TRY(host.write(out));
  return device.empty() ? result<void>() : device.write(out);
}

}  // namespace detail::llvm_profile

namespace llvm {

/// Without options.for_llvm, writes the version of the newest input's compiler.
inline result<void> write_raw(const profile& data, output_ref out, const write_options& options = {}) {
  COVKIT_ASSIGN(const std::uint32_t version, detail::llvm_profile::version_chooser(data, options).raw_version());
  COVKIT_TRY(detail::llvm_profile::check_fits_raw(data, options.on_warning));
  return detail::llvm_profile::write_raw_as(data, out, {.version = version});
}

}  // namespace llvm
}  // namespace covkit
