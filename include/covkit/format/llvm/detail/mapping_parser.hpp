// Collects the coverage mapping of object files into a mapping_storage, and checks it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/format/llvm/detail/file_tables.hpp>
#include <covkit/format/llvm/detail/mapping_counts.hpp>
#include <covkit/format/llvm/detail/mapping_sections.hpp>
#include <covkit/format/llvm/detail/unit_names.hpp>

namespace covkit::detail::covmap {

struct parse_setup {
  crew workers = {};
  /// As for file_table_reader.
  std::string_view base_folder = {};
  /// As in mapping_storage.
  std::size_t input = 0;
  std::string_view slice = {};
  /// A function's regions are checked only when they are used. Programs that share a library have each function many
  /// times, and one copy is used.
  bool defers_checks = false;
  /// If set, it keeps the objects' bytes alive, and the functions' regions are not copied.
  std::shared_ptr<const void> binary = {};
  unit_name_cache* names = nullptr;
};

class mapping_parser {
 public:
  mapping_parser(mapping_storage& into, std::uint64_t file_size, const read_options& options, const parse_setup& setup)
      : into_(into),
        options_(options),
        setup_(setup),
        unread_(file_size),
        budget_(file_size, options),
        tables_(into, budget_, options, setup.base_folder) {
    into.binary = setup.binary;
  }

  result<void> add(const object_file& object) {
    first_function_ = into_.functions.size();
    by_name_.clear();
    chunks_.clear();
    COVKIT_TRY(read_all(object, file_tables, &mapping_parser::read_units));
    COVKIT_TRY(read_all(object, function_names, &mapping_parser::split_names));
    COVKIT_TRY(read_all(object, correlation_names, &mapping_parser::split_names));
    COVKIT_TRY(read_records_and_names(object));
    COVKIT_TRY(name_functions());
    keep_correlation(object);
    if (object.linked) keep_marks(object);
    return {};
  }

 private:
  using section_reader = result<void> (mapping_parser::*)(cursor);

  /// One translation unit's part of the name table.
  struct name_chunk {
    llvm_profile::name_chunk packed;
    std::shared_ptr<const unit_names> unit = {};
  };

  error malformed(const std::string& message, std::optional<std::uint64_t> offset) const {
    return {error_code::malformed, "coverage mapping: " + message, {options_.name, 0, offset}};
  }

  /// An object file has one section for each function.
  result<void> read_all(const object_file& object, const section_name& name, section_reader read) {
    for (const section& each : object.sections) {
      if (!is_named(each, name)) continue;
      if (each.bytes.size() > unread_) return malformed("its sections overlap", each.file_offset);
      unread_ -= each.bytes.size();
      COVKIT_TRY((this->*read)(cursor(each.bytes, object.order, each.file_offset)));
    }
    return {};
  }

  /// Moves to the next record, which is aligned. Incremental linkers leave further zeros before it.
  static bool find_record(cursor& from) noexcept {
    from.skip(std::min<std::uint64_t>(padding(from.position(), 8), from.remaining()));
    while (from.remaining() >= 8 && cursor(from).u64() == 0) from.skip(8);
    return !from.at_end();
  }

  result<void> read_units(cursor from) {
    while (find_record(from)) COVKIT_TRY(read_unit(from));
    return {};
  }

  result<void> read_unit(cursor& from) {
    constexpr std::uint64_t record_size = 20;
    const std::uint64_t record_count = from.u32();
    const std::uint32_t table_size = from.u32();
    const std::uint32_t mappings_size = from.u32();
    const std::uint32_t version = from.u32();
    COVKIT_TRY(from.check("a header of the coverage mapping", options_.name));
    if (version < oldest_version || version > newest_version) {
      return error{error_code::unsupported,
                   concat("the coverage mapping has stored version ", version, ", and covkit reads ", oldest_version,
                          " to ", newest_version, " (LLVM 4 to 23)"),
                   {options_.name, 0, from.file_offset() - 4}};
    }
    cursor records = from.sub(record_count * record_size);
    const cursor table = from.sub(table_size);
    cursor mappings = from.sub(mappings_size);
    COVKIT_TRY(from.check("the coverage mapping of a translation unit", options_.name));
    const auto [known, fresh] = table_by_hash_.emplace(md5_prefix(table.rest()), into_.tables.size());
    if (fresh) COVKIT_TRY(tables_.read(table, version));
    while (!records.at_end()) {
      const std::uint64_t name_hash = records.u64();
      const cursor encoded = mappings.sub(records.u32());
      COVKIT_TRY(add_function(name_hash, records.u64(), known->second, encoded));
    }
    return {};
  }

  result<void> read_records(cursor from) {
    while (find_record(from)) {
      read_ahead<256>(from.rest().data());
      const std::uint64_t start = from.file_offset();
      const std::uint64_t name_hash = from.u64();
      const std::uint32_t size = from.u32();
      const std::uint64_t hash = from.u64();
      const std::uint64_t table_hash = from.u64();
      const cursor encoded = from.sub(size);
      COVKIT_TRY(from.check("a function record of the coverage mapping", options_.name));
      const auto table = table_by_hash_.find(table_hash);
      if (table == table_by_hash_.end()) {
        return malformed(concat("a function refers to file table 0x", hex(table_hash, 16), ", which is missing"),
                         start);
      }
      COVKIT_TRY(add_function(name_hash, hash, table->second, encoded));
    }
    return {};
  }

  mapped_function* find(std::uint64_t name_hash) {
    const auto at = by_name_.find(name_hash, [&](std::size_t i) { return into_.functions[i].name_hash == name_hash; });
    return at ? &into_.functions[*at] : nullptr;
  }

  /// An object keeps the first record of each name, unless that is a bare placeholder.
  result<void> add_function(std::uint64_t name_hash, std::uint64_t hash, std::size_t table, cursor encoded) {
    mapped_function* const earlier = find(name_hash);
    if (earlier != nullptr && !replaceable_[static_cast<std::size_t>(earlier - into_.functions.data())]) return {};
    // Only one without a hash can be a placeholder, and only its regions tell.
    const bool decodes = hash == 0 || !setup_.defers_checks;
    COVKIT_TRY(decodes ? check(encoded, table) : decoder_.decode_files(encoded, into_.tables[table], options_.name));
    const function_map& map = decoder_.map();
    const auto has_count = [](const mapped_region& region) { return region.count != 0 || region.false_count != 0; };
    const bool placeholder = hash == 0 && std::none_of(map.regions.begin(), map.regions.end(), has_count);
    const bool bare = placeholder && map.regions.size() == 1 && map.files.size() == 1 && map.expressions.empty();
    if (map.files.empty() || (decodes && map.regions.empty()) || (earlier != nullptr && bare)) return {};
    if (earlier == nullptr) {
      by_name_.insert(name_hash, into_.functions.size());
      into_.functions.emplace_back();
      replaceable_.push_back(false);
    }
    for (const mapped_file& file : map.files) into_.used[file.path] = 1;
    mapped_function& function = earlier != nullptr ? *earlier : into_.functions.back();
    const std::string_view kept = into_.binary ? encoded.rest() : into_.text.keep(encoded.rest());
    function = {{}, name_hash, hash, kept, encoded.file_offset(), static_cast<std::uint32_t>(table), placeholder};
    replaceable_[static_cast<std::size_t>(&function - into_.functions.data())] = bare;
    return {};
  }

  /// Expressions that refer only to later ones, or only to earlier ones, form no circle. Most do.
  static bool refers_one_way(const function_map& map) noexcept {
    bool back = false;
    bool forth = false;
    for (std::size_t i = 0; i < map.expressions.size(); ++i) {
      for (const term operand : map.expressions[i]) {
        back |= is_expression(operand) && index_of(operand) <= i;
        forth |= is_expression(operand) && index_of(operand) >= i;
      }
    }
    return !back || !forth;
  }

  result<void> check(const cursor& encoded, std::size_t table) {
    COVKIT_TRY(decoder_.decode(encoded, into_.tables[table], options_.name));
    if (refers_one_way(decoder_.map()) || evaluator_.run(decoder_.map(), {}) == count_evaluator::outcome::done) {
      return {};
    }
    return circular_expression({options_.name, 0, encoded.file_offset()});
  }

  result<void> split_names(cursor from) {
    COVKIT_ASSIGN(const auto chunks, llvm_profile::split_name_table(from, budget_, options_.name));
    for (const llvm_profile::name_chunk& chunk : chunks) chunks_.push_back({chunk});
    return {};
  }

  result<void> hash_names(name_chunk& chunk) {
    COVKIT_ASSIGN(chunk.unit, setup_.names != nullptr ? setup_.names->read(chunk.packed, budget_, options_)
                                                      : read_unit_names(chunk.packed, budget_, options_));
    return {};
  }

  /// In C++ the names take longer than the records, and neither needs the other.
  result<void> read_records_and_names(const object_file& object) {
    std::vector<result<void>> outcomes(1 + chunks_.size());
    parallel_for(outcomes.size(), setup_.workers.at_most(chunks_.size()), [&](std::size_t job, std::size_t) {
      outcomes[job] =
          job == 0 ? read_all(object, function_records, &mapping_parser::read_records) : hash_names(chunks_[job - 1]);
    });
    for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
    return {};
  }

  result<void> name_functions() {
    for (const name_chunk& chunk : chunks_) {
      const unit_names& unit = *chunk.unit;
      into_.name_chunks.push_back(unit.text);
      for (std::size_t i = 0; i < unit.names.size(); ++i) {
        if (i + prefetch_lead < unit.hashes.size()) by_name_.look_ahead(unit.hashes[i + prefetch_lead]);
        if (mapped_function* const function = find(unit.hashes[i])) {
          function->name = unit.names[i];
        } else {
          into_.unmapped_names.push_back(unit.hashes[i]);
        }
      }
    }
    for (std::size_t i = first_function_; i < into_.functions.size(); ++i) {
      if (!into_.functions[i].name.empty()) continue;
      return malformed(
          concat("the name of function 0x", hex(into_.functions[i].name_hash, 16), " is not in ", function_names.usual,
                 "; pass the binary itself, not a file of its debug information. If it was built with "
                 "-profile-correlate=debug-info, which covkit does not read, use -profile-correlate=binary"),
          std::nullopt);
    }
    return {};
  }

  void keep_marks(const object_file& object) {
    std::string_view names = without_padding(first_named(object, function_names).bytes);
    if (names.empty()) names = without_padding(first_named(object, correlation_names).bytes);
    into_.marks = {into_.text.keep(gnu_build_id(object)), names.size(), hash_bytes(names)};
    if (object.format != object_format::pe) into_.marks.counters_size = first_named(object, counter_area).bytes.size();
  }

  void keep_correlation(const object_file& object) {
    const section records = first_named(object, correlation_records);
    if (records.bytes.empty()) return;
    const section counters = first_named(object, counter_area);
    // On Windows the runtime marks the start of each section with a byte that it does not write out.
    const std::uint64_t marker = object.format == object_format::pe ? 1 : 0;
    into_.correlations.push_back({.records = into_.text.keep(records.bytes),
                                  .names = into_.text.keep(first_named(object, correlation_names).bytes),
                                  .build_id = into_.text.keep(gnu_build_id(object)),
                                  .counters_address = counters.address + marker,
                                  .counters_size = counters.bytes.size(),
                                  .bitmap_address = first_named(object, bitmap_area).address + marker});
  }

  mapping_storage& into_;
  const read_options& options_;
  const parse_setup& setup_;
  std::uint64_t unread_;
  llvm_profile::text_budget budget_;
  file_table_reader tables_;
  std::map<std::uint64_t, std::size_t> table_by_hash_;
  /// The functions of the current object.
  std::size_t first_function_ = 0;
  hash_index by_name_;
  std::vector<bool> replaceable_;
  std::vector<name_chunk> chunks_;
  mapping_decoder decoder_;
  count_evaluator evaluator_;
};

}  // namespace covkit::detail::covmap
