// One module of a raw profile as a profile_block.
//
// The caller keeps the sections alive. Counters are used where they lie, unless they are single
// bytes or in the other byte order.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/format/llvm/detail/profile_names.hpp>
#include <covkit/format/llvm/detail/raw_shape.hpp>
#include <covkit/format/llvm/detail/raw_values.hpp>
#include <covkit/model/detail/block_reader.hpp>

namespace covkit::detail::llvm_profile {

/// What the modules of one file share, so that the limits hold for the file as a whole.
struct file_allowance {
  file_allowance(std::span<const raw_sections> modules, const read_options& options)
      : record_bytes(size_of(modules, &raw_sections::records)),
        names(record_bytes + size_of(modules, &raw_sections::names) + size_of(modules, &raw_sections::vtable_names),
              options),
        declared(options.limits,
                 record_bytes + size_of(modules, &raw_sections::counters) + size_of(modules, &raw_sections::bitmap)) {}

  static std::uint64_t size_of(std::span<const raw_sections> modules,
                               std::string_view raw_sections::* section) noexcept {
    std::uint64_t size = 0;
    for (const raw_sections& module : modules) size += (module.*section).size();
    return size;
  }

  std::uint64_t record_bytes;
  text_budget names;
  declared_budget declared;
};

class raw_block final : public profile_block {
 public:
  /// The sections hold whole records and counters.
  raw_block(const raw_sections& module, const read_options& options)
      : raw_block(module, options, std::make_shared<file_allowance>(std::span(&module, 1), options)) {}
  raw_block(const raw_sections& module, read_options options, std::shared_ptr<file_allowance> allowance)
      : module_(with_aligned_counters(module)),
        options_(std::move(options)),
        allowance_(std::move(allowance)),
        fields_(module.layout()),
        counter_size_(module.has(profile_flag::single_byte) ? 1 : 8),
        timestamp_slots_(module.has(profile_flag::temporal) ? 8 / counter_size_ : 0),
        counters_(as_counters(module_.counters, counter_size_, converted_counters_)),
        uniform_counters_(as_counters(module.uniform_counters, 8, converted_uniform_)) {}

  std::string shape() const override { return shape_of(module_); }
  likeness compare(std::string_view shape) const override { return compare_shape(module_, shape); }
  block_arrays arrays() const override { return {counters_, uniform_counters_, module_.bitmap}; }

  result<block_layout> read_layout() const override {
    block_layout layout;
    layout.functions.resize(module_.records.size() / fields_.stride);
    // Records may share counters, as those of a weak function do, so they can declare more than is stored.
    const std::uint64_t stored = counters_.size() + module_.bitmap.size();
    const std::uint64_t shares = (allowance_->record_bytes + 1) / (module_.records.size() + 1);
    std::uint64_t declared = 0;
    for (std::size_t i = 0; i < layout.functions.size(); ++i) {
      block_function& function = layout.functions[i];
      COVKIT_TRY(read_record(i, function));
      declared += std::uint64_t{function.counter_count} + function.bitmap_size;
      if (declared > stored && declared - stored > allowance_->declared.most() / shares) {
        return allowance_->declared.refusal("the number of counters that the functions declare", place_of(i));
      }
      if (function.first_bitmap == block_function::absent && function.bitmap_size > layout.blank_bitmap.size()) {
        layout.blank_bitmap.resize(function.bitmap_size);
      }
      for (const std::uint16_t sites : function.value_sites) layout.has_value_sites |= sites != 0;
    }
    return layout;
  }

  // New chunks go first, since the missing names are most likely there. They are expanded even if
  // nothing is missing, so that damage is found whichever file comes first.
  result<void> read_names(name_search& search, const name_aids& aids) const override {
    COVKIT_ASSIGN(const std::vector<name_chunk> chunks,
                  split_name_table(module_.read(module_.names), allowance_->names, options_.name));
    std::vector<char> known(chunks.size());
    std::mutex mutex;
    std::map<std::size_t, error> failures;
    std::atomic<std::size_t> stop{chunks.size()};
    aids.for_each(chunks.size(), [&](std::size_t i) {
      const std::uint64_t key = hash_bytes(chunks[i].bytes) + chunks[i].plain_size;
      known[i] = aids.knows(key) ? 1 : 0;
      if (known[i] != 0 || i > stop) return;
      const result<void> outcome = offer_names(chunks[i], search);
      if (outcome) return aids.learn(key);
      const std::lock_guard lock(mutex);
      failures.emplace(i, outcome.error());
      stop = failures.begin()->first;
    });
    if (!failures.empty()) return failures.begin()->second;
    for (std::size_t i = 0; i < chunks.size() && !search.done(); ++i) {
      if (known[i] != 0) COVKIT_TRY(offer_names(chunks[i], search));
    }
    if (search.done()) return {};
    return damaged(search.first_missing(), "has a name hash that is not in the name table");
  }

  result<block_values> read_values(const block_layout& layout) const override {
    return read_raw_values(module_, layout, options_.name);
  }

  void read_wave_sizes(block_layout& layout) const override {
    if (fields_.wave_size == 0 || uniform_counters_.empty()) return;
    for (std::size_t i = 0; i < layout.functions.size(); ++i) {
      layout.functions[i].wave_size =
          std::max(layout.functions[i].wave_size, field<std::uint16_t>(i, fields_.wave_size));
    }
  }

  void warn(const block_layout& layout) const override {
    if (layout.blank_bitmap.empty()) return;
    detail::warn(
        options_.on_warning, warning_kind::missing_bitmap,
        "the runtime did not copy the device's MC/DC bitmaps: the counters are kept, and no test vector counts as run",
        {options_.name});
  }

  /// Adds when each function was first entered, and its name hash.
  result<void> read_timestamps(std::vector<std::pair<std::uint64_t, std::uint64_t>>& entered) const {
    COVKIT_ASSIGN(const block_layout layout, read_layout());
    for (const block_function& function : layout.functions) {
      const auto time =
          load_word<std::uint64_t>(module_.counters.data() + function.first_counter * counter_size_ - 8, module_.order);
      // Single-byte counters start as all ones.
      if (time != 0 && time != largest_count) entered.emplace_back(time, function.name_hash);
    }
    return {};
  }

 private:
  counters_view as_counters(std::string_view bytes, std::size_t size, std::vector<std::uint64_t>& converted) const {
    if (size == 8 && module_.order == std::endian::native) return counters_view(bytes);
    converted.resize(bytes.size() / size);
    for (std::size_t i = 0; i < converted.size(); ++i) {
      // A single byte is cleared when its block runs.
      converted[i] =
          size == 1 ? std::uint64_t{bytes[i] == '\0'} : load_word<std::uint64_t>(bytes.data() + 8 * i, module_.order);
    }
    return converted;
  }

  const char* record(std::size_t index) const noexcept { return module_.records.data() + index * fields_.stride; }

  template <class Word>
  Word field(std::size_t index, std::size_t offset) const noexcept {
    return load_word<Word>(record(index) + offset, module_.order);
  }

  location place_of(std::size_t index) const {
    return {options_.name, 0, module_.offset_of({record(index), fields_.stride})};
  }

  [[gnu::noinline]] error damaged(std::size_t index, const std::string& how) const {
    return {error_code::malformed, concat("function ", index, ' ', how), place_of(index)};
  }

  [[gnu::noinline]] error outside(std::size_t index, std::uint64_t wanted, std::string_view what, std::uint64_t offset,
                                  std::size_t there) const {
    return damaged(index, concat("wants ", counted(wanted, "byte"), " of ", what, " at offset ",
                                 static_cast<std::int64_t>(offset), ", but there are ", there));
  }

  /// Which item of a section a record's pointer means, if `count` items from there lie inside it.
  result<std::size_t> locate(std::size_t index, std::size_t pointer, std::uint64_t delta, std::string_view section,
                             std::uint64_t count, std::size_t size, std::string_view what) const {
    const std::uint64_t offset = module_.target_of(index * fields_.stride, pointer, delta);
    if ((offset & (size - 1)) == 0 && slice(section, offset, count * size)) {
      return static_cast<std::size_t>(size == 8 ? offset / 8 : offset);
    }
    return outside(index, count * size, what, offset, section.size());
  }

  [[gnu::flatten]] result<void> read_record(std::size_t i, block_function& to) const {
    to.name_hash = field<std::uint64_t>(i, record_layout::name_hash);
    to.hash = field<std::uint64_t>(i, record_layout::hash);
    const auto slots = field<std::uint32_t>(i, fields_.counter_count);
    if (slots <= timestamp_slots_) return damaged(i, "has no counters");
    to.counter_count = slots - static_cast<std::uint32_t>(timestamp_slots_);
    COVKIT_ASSIGN(to.first_counter, locate(i, record_layout::counter_pointer, module_.counters_delta, module_.counters,
                                           slots, counter_size_, "counters"));
    to.first_counter += timestamp_slots_;
    const bool device = fields_.uniform_pointer != 0 && !uniform_counters_.empty();
    if (device && module_.pointer_at(record(i) + fields_.uniform_pointer) != 0) {
      COVKIT_ASSIGN(to.first_uniform, locate(i, fields_.uniform_pointer, module_.uniform_delta,
                                             module_.uniform_counters, slots, 8, "uniform counters"));
      to.first_uniform += timestamp_slots_;
    }
    if (fields_.bitmap_size != 0) to.bitmap_size = field<std::uint32_t>(i, fields_.bitmap_size);
    // The device runtime of LLVM 23 keeps the records' bitmap sizes but copies no bitmap.
    if (to.bitmap_size != 0 && !(device && module_.bitmap.empty())) {
      COVKIT_ASSIGN(to.first_bitmap, locate(i, fields_.bitmap_pointer, module_.bitmap_delta, module_.bitmap,
                                            to.bitmap_size, 1, "MC/DC bitmap"));
    }
    for (std::size_t kind = 0; kind < fields_.value_kinds; ++kind) {
      to.value_sites[kind] = field<std::uint16_t>(i, fields_.value_sites + 2 * kind);
    }
    return {};
  }

  result<void> offer_names(const name_chunk& chunk, name_search& search) const {
    COVKIT_ASSIGN(const std::string names, expand(chunk, allowance_->names, options_));
    constexpr std::size_t batch_size = 256;
    std::vector<std::string_view> batch;
    for (std::string_view rest = names; !rest.empty() && !search.done(); batch.clear()) {
      while (!rest.empty() && batch.size() < batch_size) batch.push_back(take_until(rest, name_separator));
      search.offer(batch, md5_prefixes(batch));
    }
    return {};
  }

  raw_sections module_;
  read_options options_;
  std::shared_ptr<file_allowance> allowance_;
  record_layout fields_;
  std::size_t counter_size_;
  std::size_t timestamp_slots_;
  std::vector<std::uint64_t> converted_counters_;
  std::vector<std::uint64_t> converted_uniform_;
  counters_view counters_;
  counters_view uniform_counters_;
};

inline result<void> check_module(const raw_sections& module, const raw_sections& first, const std::string& file) {
  COVKIT_TRY(check_version(module.version_word, "raw", oldest_raw_version, newest_raw_version, file));
  if (module.needs_binary()) {
    return error{error_code::no_data,
                 "the profile needs its binary: it has counters but no function records, as -profile-correlate=binary "
                 "leaves it; give the executable too. After -profile-correlate=debug-info, convert it with "
                 "llvm-profdata merge --debug-info=BINARY",
                 {file}};
  }
  if (module.records.size() % module.layout().stride != 0 || module.uniform_counters.size() % 8 != 0 ||
      (!module.has(profile_flag::single_byte) && module.counters.size() % 8 != 0)) {
    return error{error_code::truncated, "truncated: a section ends inside a function record or a counter", {file}};
  }
  if (!module.records.empty() && module.has(profile_flag::ir) != first.has(profile_flag::ir)) {
    return error{error_code::mismatch, "the file mixes front-end and IR instrumentation", {file}};
  }
  return {};
}

// A program and its libraries may come from different compilers.
inline result<void> add_module_info(profile_info& info, const raw_sections& module, const std::string& file) {
  const profile_info own = raw_info(module.version_word);
  add_meaning(info, own);
  if (module.bitmap.empty() && module.uniform_counters.empty()) return {};
  if (info.bitmap_version != 0 && info.bitmap_version != own.bitmap_version) {
    return error{error_code::mismatch, "the file mixes MC/DC bitmaps of LLVM 18 with those of later releases", {file}};
  }
  info.bitmap_version = own.bitmap_version;
  return {};
}

/// What a block_reader reads: the modules of one run.
inline result<block_input> open_raw_blocks(std::span<const raw_sections> modules, const read_options& options) {
  block_input input;
  if (modules.empty()) return input;
  const auto used =
      std::find_if(modules.begin(), modules.end(), [](const raw_sections& m) { return !m.records.empty(); });
  const raw_sections& first = used == modules.end() ? modules.front() : *used;
  profile_info& info = input.info = raw_info(first.version_word);
  info.bitmap_version = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> entered;
  const auto allowance = std::make_shared<file_allowance>(modules, options);
  for (const raw_sections& module : modules) {
    COVKIT_TRY(check_module(module, first, options.name));
    COVKIT_TRY(read_binary_ids(module.read(module.binary_ids), info.binary_ids, options.name));
    COVKIT_TRY(for_each_name(module.read(module.vtable_names), allowance->names, options,
                             [&](std::string_view name) { info.vtable_names.emplace_back(name); }));
    if (module.records.empty()) continue;
    COVKIT_TRY(add_module_info(info, module, options.name));
    auto block = std::make_unique<const raw_block>(module, options, allowance);
    if (module.has(profile_flag::temporal)) COVKIT_TRY(block->read_timestamps(entered));
    input.blocks.push_back(std::move(block));
  }
  if (!entered.empty()) {
    std::sort(entered.begin(), entered.end());
    temporal_trace& trace = info.traces.emplace_back();
    for (const auto& [time, name_hash] : entered) trace.functions.push_back(name_hash);
    info.traces_seen = 1;
  }
  return input;
}

}  // namespace covkit::detail::llvm_profile
