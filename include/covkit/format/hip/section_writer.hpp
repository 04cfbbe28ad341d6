// Turns device sections into a raw profile, and a profile back into the counters of those sections.
//
// The sections are checked in full first, so nothing is written for damaged ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/output.hpp>
#include <covkit/format/hip/detail/device_module.hpp>
#include <covkit/format/hip/sections.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::hip {

struct write_options {
  /// The kernels or other functions to write, in this order, by the names in the profile. Empty for
  /// the whole image.
  std::vector<std::string> kernels = {};
  /// What to call the sections in errors.
  std::string name = {};
  covkit::limits limits = {};
};

/// The content of an image's two counter sections.
struct section_counters {
  std::string counters = {};
  std::string uniform_counters = {};
};

}  // namespace covkit::hip

namespace covkit::detail::amdgpu {

/// Collects records, and points them at their counters' places in the file.
class raw_builder {
 public:
  explicit raw_builder(const hip::sections_view& sections) noexcept : from_(sections) {}

  void take_all(std::span<const block_function> functions) {
    counters_ = from_.counters;
    uniform_ = from_.uniform_counters;
    for (std::size_t i = 0; i < functions.size(); ++i) chosen_.push_back(locate(i, functions[i]));
  }

  void take(std::size_t index, const block_function& function) {
    slot found = locate(index, function);
    const std::size_t count = slots_of(index);
    found.counters = append(own_counters_, from_.counters.substr(found.counters, count * counter_size(from_)));
    if (found.uniform != absent) {
      found.uniform = append(own_uniform_, from_.uniform_counters.substr(found.uniform, count * 8));
    }
    chosen_.push_back(found);
    counters_ = own_counters_;
    uniform_ = own_uniform_;
  }

  result<void> write(output_ref out) const {
    const std::uint64_t record_bytes = chosen_.size() * fields.stride;
    const std::uint64_t gap = padding(counters_.size(), 8);
    // LLVM's runtime leaves heap addresses in bitmap_delta and names_address, which nothing reads.
    llvm_profile::raw_header header{.records = chosen_.size(),
                                    .counters = counters_.size() / counter_size(from_),
                                    .padding_after_counters = gap,
                                    .uniform_counters = uniform_.size() / 8,
                                    .uniform_delta = record_bytes + counters_.size() + gap,
                                    .name_bytes = from_.names.size(),
                                    .counters_delta = record_bytes,
                                    .last_value_kind = fields.value_kinds - 1};
    std::string head;
    append_word(head, llvm_profile::raw_magic_64);
    append_word(head, from_.version);
    llvm_profile::visit_header(header, version, [&](std::uint64_t word) { append_word(head, word); });
    for (std::size_t i = 0; i < chosen_.size(); ++i) append_record(head, i, header);

    const auto zeros = [](std::uint64_t count) { return std::string_view("\0\0\0\0\0\0\0", count); };
    for (const std::string_view part : {std::string_view(head), counters_, zeros(gap), uniform_, from_.names,
                                        zeros(padding(from_.names.size(), 8))}) {
      COVKIT_TRY(out.write(part));
    }
    return {};
  }

  static constexpr std::uint32_t version = 11;

 private:
  static constexpr llvm_profile::record_layout fields{version, 8};
  static constexpr std::size_t absent = block_function::absent;

  /// A record, and the offsets of its counters in their sections.
  struct slot {
    std::size_t record;
    std::size_t counters;
    std::size_t uniform;
  };

  static std::size_t append(std::string& to, std::string_view bytes) { return to.append(bytes).size() - bytes.size(); }

  std::size_t slots_of(std::size_t index) const noexcept {
    return load_word<std::uint32_t>(from_.data.data() + index * fields.stride + fields.counter_count);
  }

  slot locate(std::size_t index, const block_function& function) const noexcept {
    const std::size_t timestamp = slots_of(index) - function.counter_count;
    return {index, (function.first_counter - timestamp) * counter_size(from_),
            function.first_uniform == absent ? absent : (function.first_uniform - timestamp) * 8};
  }

  void append_record(std::string& to, std::size_t position, const llvm_profile::raw_header& header) const {
    const slot& one = chosen_[position];
    const std::size_t start = append(to, from_.data.substr(one.record * fields.stride, fields.stride));
    char* const record = to.data() + start;
    const std::uint64_t here = position * fields.stride;
    std::fill(record + fields.uniform_pointer, record + fields.counter_count, '\0');
    store_word<std::uint64_t>(record + llvm_profile::record_layout::counter_pointer,
                              header.counters_delta + one.counters - here);
    if (one.uniform != absent) {
      store_word<std::uint64_t>(record + fields.uniform_pointer, header.uniform_delta + one.uniform - here);
    }
  }

  hip::sections_view from_;
  std::vector<slot> chosen_;
  std::string_view counters_;
  std::string_view uniform_;
  std::string own_counters_;
  std::string own_uniform_;
};

inline result<void> take_kernels(raw_builder& builder, std::span<const block_function> functions,
                                 const hip::write_options& options) {
  std::vector<std::pair<std::uint64_t, std::size_t>> by_name;
  by_name.reserve(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) by_name.emplace_back(functions[i].name_hash, i);
  std::sort(by_name.begin(), by_name.end());
  std::vector<bool> taken(functions.size());
  for (const std::string& kernel : options.kernels) {
    const std::uint64_t name_hash = md5_prefix(kernel);
    auto at = std::lower_bound(by_name.begin(), by_name.end(), std::pair(name_hash, std::size_t{0}));
    if (at == by_name.end() || at->first != name_hash) {
      return error{error_code::argument,
                   concat("the sections have no record of ", excerpt(kernel), "; give the mangled name"),
                   {options.name}};
    }
    // A kernel that is named twice must not count twice.
    for (; at != by_name.end() && at->first == name_hash && !taken[at->second]; ++at) {
      taken[at->second] = true;
      builder.take(at->second, functions[at->second]);
    }
  }
  return {};
}

inline void store_counts(hip::section_counters& to, const block_function& function, const profile_record& record,
                         std::size_t size) noexcept {
  for (std::size_t i = 0; i < function.counter_count; ++i) {
    const std::uint64_t count = record.counters[i];
    char* const at = to.counters.data() + (function.first_counter + i) * size;
    if (size == 8) store_word(at, count);
    if (size == 1 && count != 0) *at = '\0';
    if (function.first_uniform == block_function::absent) continue;
    const std::uint64_t by_bit = is_uniform(record.uniformity, i) ? count : 0;
    store_word(to.uniform_counters.data() + (function.first_uniform + i) * 8,
               record.uniform_counters.empty() ? by_bit : record.uniform_counters[i]);
  }
}

}  // namespace covkit::detail::amdgpu

namespace covkit::hip {

/// Writes the file that LLVM's runtime would write for these sections, which must be of version 11.
/// For chosen kernels the runtime lists the names of their unit only: to do the same, put
/// table_view::names in place of sections.names.
inline result<void> write_raw(const sections_view& sections, output_ref out, const write_options& options = {}) {
  using detail::amdgpu::raw_builder;
  if (const std::uint32_t version = detail::llvm_profile::version_of(sections.version);
      version != raw_builder::version) {
    return error{error_code::unsupported,
                 detail::concat("expected device sections of version ", raw_builder::version, ", found ", version,
                                "; merge them into a profile and write that"),
                 {options.name}};
  }
  COVKIT_ASSIGN(const auto layout,
                detail::amdgpu::read_layout(sections, {.name = options.name, .limits = options.limits}));
  raw_builder builder(sections);
  if (options.kernels.empty()) {
    builder.take_all(layout.functions);
  } else {
    COVKIT_TRY(detail::amdgpu::take_kernels(builder, layout.functions, options));
  }
  return builder.write(out);
}

/// A sink for the sections of several images or drains. A raw profile may hold many modules, one after the other.
class raw_writer {
 public:
  explicit raw_writer(output_ref out, write_options options = {}) : out_(out), options_(std::move(options)) {}

  result<void> put(const sections_view& sections) { return write_raw(sections, out_, options_); }
  static result<void> finish() noexcept { return {}; }

 private:
  output_ref out_;
  write_options options_;
};

/// The profile's counts, laid out as in `sections`, whose own counts play no part. A function that the
/// profile lacks reads as never run. Where the profile has no uniform counters, as an indexed one has
/// none, each is the whole count, or 0 if the profile marks it as divergent.
inline result<section_counters> lay_out_counters(const profile& counts, const sections_view& sections,
                                                 const read_options& options = {}) {
  COVKIT_ASSIGN(const auto layout, detail::amdgpu::read_layout(sections, options));
  const std::size_t size = detail::amdgpu::counter_size(sections);
  section_counters laid_out{std::string(sections.counters.size(), size == 1 ? '\xff' : '\0'),
                            std::string(sections.uniform_counters.size(), '\0')};
  for (const detail::block_function& function : layout.functions) {
    const auto named = counts.find(function.name_hash);
    const auto record = std::partition_point(named.begin(), named.end(),
                                             [&](const profile_record& each) { return each.hash < function.hash; });
    if (record == named.end() || record->hash != function.hash) continue;
    if (record->counters.size() != function.counter_count) {
      return error{
          error_code::mismatch,
          detail::concat(detail::excerpt(record->name), " has ", detail::counted(function.counter_count, "counter"),
                         " here but ", record->counters.size(), " in the profile; they come from different builds"),
          {options.name}};
    }
    detail::amdgpu::store_counts(laid_out, function, *record, size);
  }
  return laid_out;
}

}  // namespace covkit::hip
