// Adds up the profiles of one pool, and pairs each module of a raw profile with the binary that wrote it.
//
// A build id tells that. A module without one goes to the only binary that has its name table. The counters of a paired
// module are added as one block, and its names are never read. All else is merged, and counts for all binaries.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/detail/correlation.hpp>
#include <covkit/resolve/detail/hip_drains.hpp>
#include <covkit/resolve/detail/measured.hpp>

namespace covkit::detail::covmap {

class pool_reader {
 public:
  /// Unless the pool is `host_only`, it has device counts too, and nothing is paired or called unknown.
  pool_reader(const prepared& code, bool host_only) : code_(code), host_only_(host_only) {}

  result<pool> read(std::span<const profile_file* const> files, const runner& work) {
    on_warning_ = work.on_warning;
    COVKIT_TRY(work.run("merging profiles", files.size(), [&](std::size_t i, const warning_handler& on_warning) {
      return add(*files[i], i, files.size() == 1, on_warning);
    }));
    COVKIT_TRY(finish(shared_, pool_.shared));
    COVKIT_TRY(finish(strangers_, pool_.strangers));
    for (own_counts& each : pool_.own) {
      std::sort(each.tables.begin(), each.tables.end(),
                [](const counter_table& a, const counter_table& b) { return a.layout()->shape < b.layout()->shape; });
    }
    if (saturated_) warn_saturated(on_warning_, "a profile");
    return std::move(pool_);
  }

  result<pool> read(const profile& merged) {
    COVKIT_ASSIGN(pool_.shared, table_of(merged.read()));
    return std::move(pool_);
  }

  /// The functions that ran and that no binary has.
  const std::set<std::string>& unknown_names() const noexcept { return unknown_; }

 private:
  using raw_module = llvm_profile::raw_sections;

  enum class fate : std::uint8_t { own, shared, stranger, dropped };

  struct pairing {
    fate to = fate::shared;
    std::size_t binary = 0;
    bool proven = false;
  };

  struct own_block {
    pairing owner;
    block_input input;
    std::shared_ptr<const table_layout> layout;
  };

  result<void> add(const profile_file& from, std::size_t rank, bool alone, const warning_handler& on_warning) {
    COVKIT_ASSIGN(const held_bytes file, open_without_repeats(from));
    const read_options options{from.file->name, on_warning, code_.options.limits};
    const profile_format format = profile_format_of(file.bytes);
    if (format == profile_format::raw) return add_raw(file.bytes, options, rank, from.file->near_probes);
    if (format != profile_format::indexed || !alone) return add_profile(merger(shared_), file.bytes, options, 1, rank);
    // There is nothing to merge it with.
    COVKIT_ASSIGN(pool_.shared, table_of(llvm::indexed_reader(file.bytes, options)));
    return {};
  }

  /// All that can fail comes before the first addition, so that a bad file adds nothing.
  result<void> add_raw(std::string_view bytes, const read_options& options, std::size_t rank, bool near_probes) {
    COVKIT_ASSIGN(std::vector<raw_module> modules, llvm_profile::split_raw_profile(bytes, options.name));
    // That the binary is missing is said once, for all profiles.
    if (code_.layers.front().mappings.empty())
      std::erase_if(modules, [](const raw_module& m) { return m.needs_binary(); });
    COVKIT_TRY(correlate(modules, code_.code.host, options.name));
    std::vector<own_block> own;
    std::vector<raw_module> shared;
    std::vector<raw_module> strangers;
    for (const raw_module& each : modules) {
      COVKIT_ASSIGN(const pairing paired, pair(each, options, modules.size() == 1, near_probes));
      if (paired.to == fate::shared) shared.push_back(each);
      if (paired.to == fate::stranger) strangers.push_back(each);
      if (paired.to == fate::own) COVKIT_TRY(open_own(own, each, paired, options));
    }
    const auto merge = [&](std::optional<profile_merger>& into, const std::vector<raw_module>& some) -> result<void> {
      if (some.empty()) return {};
      return merger(into).add(block_reader(llvm_profile::open_raw_blocks(some, options)), {options.name, 1, rank});
    };
    COVKIT_TRY(merge(shared_, shared));
    COVKIT_TRY(merge(strangers_, strangers));
    for (const own_block& each : own) add_own(each);
    return {};
  }

  result<pairing> pair(const raw_module& from, const read_options& options, bool alone, bool near_probes) const {
    if (!host_only_) return pairing{};
    std::vector<std::string> ids;
    COVKIT_TRY(llvm_profile::read_binary_ids(from.read(from.binary_ids), ids, options.name));
    const auto has_id = [&](const binary_marks& marks) {
      return std::find(ids.begin(), ids.end(), marks.build_id) != ids.end();
    };
    const auto has_names = [&](const binary_marks& marks) { return has_marks(from, marks); };
    std::vector<std::size_t> owners = find_binaries(code_.code.host, has_id);
    // Copies of a binary share their id, and then the first stands for all. So do programs whose id was set by hand.
    if (owners.size() > 1) {
      std::erase_if(owners, [&](std::size_t i) { return !has_names(storage_of(code_.code.host[i]).marks); });
    }
    if (!owners.empty()) return pairing{fate::own, owners.front(), true};
    if (!find_binaries(code_.code.unmapped, has_id).empty()) return pairing{fate::dropped};

    COVKIT_ASSIGN(const fate otherwise, alone ? classify(from, options, near_probes) : fate::shared);
    if (!ids.empty() || otherwise == fate::dropped) return pairing{otherwise};
    owners = find_binaries(code_.code.host, has_names);
    const std::size_t useless = find_binaries(code_.code.unmapped, has_names).size();
    if (owners.size() == 1 && useless == 0) return pairing{fate::own, owners.front()};
    return pairing{owners.empty() && useless != 0 ? fate::dropped : otherwise};
  }

  template <class Fits>
  static std::vector<std::size_t> find_binaries(std::span<const llvm::mapping> binaries, const Fits& fits) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < binaries.size(); ++i) {
      if (fits(storage_of(binaries[i]).marks)) found.push_back(i);
    }
    return found;
  }

  /// Build systems compile and run small programs to probe the compiler, and those leave profiles too.
  result<fate> classify(const raw_module& from, const read_options& options, bool near_probes) const {
    constexpr std::size_t most_functions = 64;
    if (from.records.size() > most_functions * from.layout().stride) return fate::shared;
    block_reader functions(llvm_profile::open_raw_blocks({&from, 1}, {options.name, {}, options.limits}));
    bool has_main = false;
    bool is_probe = near_probes;
    for (;;) {
      COVKIT_ASSIGN(const profile_record* record, functions.next());
      if (record == nullptr) break;
      has_main |= record->name == "main";
      if (record->name != "main" && code_.knows(record->name_hash)) return fate::shared;
      is_probe |= base_name(record->name).starts_with("conftest.");  // A static function of Autoconf's.
    }
    return !has_main ? fate::shared : is_probe ? fate::dropped : fate::stranger;
  }

  result<void> open_own(std::vector<own_block>& into, const raw_module& from, const pairing& owner,
                        const read_options& options) const {
    COVKIT_ASSIGN(block_input input, llvm_profile::open_raw_blocks({&from, 1}, options));
    if (input.blocks.empty()) return {};
    const profile_block& block = *input.blocks.front();
    COVKIT_ASSIGN(auto layout, code_.layouts.get(owner.binary, block));
    if (layout->has_value_sites) {  // Coverage has no use for values, but a file may be cut inside them.
      COVKIT_ASSIGN(const block_layout functions, block.read_layout());
      COVKIT_TRY(block.read_values(functions));
    }
    into.push_back({owner, std::move(input), std::move(layout)});
    return {};
  }

  void add_own(const own_block& from) {
    const profile_block& block = *from.input.blocks.front();
    const std::lock_guard lock(mutex_);
    pool_.own.resize(code_.code.host.size());
    own_counts& own = pool_.own[from.owner.binary];
    own.proven |= from.owner.proven;
    for (counter_table& table : own.tables) {
      if (table.layout() != from.layout && block.compare(table.layout()->shape) == likeness::different) continue;
      saturated_ |= table.add(block.arrays());
      return;
    }
    own.tables.emplace_back(from.layout, block.arrays(), from.input.info);
  }

  profile_merger& merger(std::optional<profile_merger>& which) {
    const std::lock_guard lock(mutex_);
    return which ? *which : which.emplace(profile_merge_options{.on_warning = on_warning_});
  }

  result<void> finish(std::optional<profile_merger>& from, counter_table& into) {
    if (!from) return {};
    COVKIT_TRY(from->finish());
    COVKIT_ASSIGN(into, table_of(from->take().read()));
    return {};
  }

  /// A table has no names, so those of unknown functions come from a second reading.
  template <class Reader>
  result<counter_table> table_of(Reader from) {
    COVKIT_ASSIGN(counter_table table, counter_table::read(from));
    if (!host_only_ || knows_all_that_ran(table)) return table;
    for (;;) {
      COVKIT_ASSIGN(const profile_record* record, from.next());
      if (record == nullptr) return table;
      if (has_run(record->counters) && !code_.knows(record->name_hash)) unknown_.emplace(record->name);
    }
  }

  bool knows_all_that_ran(const counter_table& table) const {
    std::vector<std::uint64_t> names;
    table.for_each_that_ran([&](const table_entry& entry) { names.push_back(entry.name_hash); });
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (i + prefetch_lead < names.size()) code_.layers.front().index.look_ahead(names[i + prefetch_lead]);
      if (!code_.knows(names[i])) return false;
    }
    return true;
  }

  const prepared& code_;
  bool host_only_;
  warning_handler on_warning_;
  std::mutex mutex_;
  std::optional<profile_merger> shared_;
  std::optional<profile_merger> strangers_;
  pool pool_;
  bool saturated_ = false;
  std::set<std::string> unknown_;
};

}  // namespace covkit::detail::covmap
