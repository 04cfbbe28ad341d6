// Takes a measurement apart into the runs of single functions, and makes one of such runs again.
//
// A run is some bytes with all that the profiles have for one name, so equal runs give equal points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/measured.hpp>

namespace covkit::detail::covmap {

/// Which table of a pool a record is from.
struct table_place {
  /// `none` for the tables that count for all binaries, which are the shared one and that of the strangers.
  std::uint32_t binary = none;
  std::uint32_t table = 0;
  std::uint32_t bitmap_version = 0;

  friend auto operator<=>(const table_place&, const table_place&) = default;
};

/// The counters and the bitmap follow it.
struct run_record {
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  std::uint32_t counter_count = 0;
  std::uint32_t bitmap_size = 0;
  table_place place = {};
  std::uint32_t no_padding = 0;
};

/// `counts` has one pool.
inline function_runs split_into_runs(const measured& counts) {
  std::vector<std::tuple<std::uint64_t, table_place, const counter_table*, const table_entry*>> ran;
  const auto add = [&](const counter_table& table, std::uint32_t binary, std::uint32_t number) {
    table.for_each_that_ran([&](const table_entry& entry) {
      ran.emplace_back(entry.name_hash, table_place{binary, number, table.bitmap_version()}, &table, &entry);
    });
  };
  const pool& from = counts.pools.front();
  for (std::uint32_t binary = 0; binary < from.own.size(); ++binary) {
    for (std::uint32_t i = 0; i < from.own[binary].tables.size(); ++i) add(from.own[binary].tables[i], binary, i);
  }
  add(from.shared, none, 0);
  add(from.strangers, none, 1);
  std::sort(ran.begin(), ran.end());

  function_runs runs;
  for (std::size_t i = 0; i < ran.size(); ++i) {
    const auto& [name_hash, place, table, entry] = ran[i];
    const run_record head{name_hash, entry->hash, entry->counter_count, entry->bitmap_size, place};
    runs.bytes.append(reinterpret_cast<const char*>(&head), sizeof head);
    runs.bytes.append(table->counters_of(*entry).bytes()).append(table->bitmap_of(*entry));
    if (i + 1 == ran.size() || std::get<0>(ran[i + 1]) != name_hash) runs.ends.push_back(runs.bytes.size());
  }
  return runs;
}

/// Some measurement had all of these runs.
inline std::shared_ptr<const measured> join_runs(const std::shared_ptr<const prepared>& code,
                                                 std::span<const std::string_view> runs) {
  std::map<table_place, counter_table::maker> tables;
  for (const std::string_view run : runs) {
    for (cursor rest(run); !rest.at_end();) {
      run_record head;
      std::memcpy(&head, rest.bytes(sizeof head).data(), sizeof head);
      profile_record record{.name_hash = head.name_hash, .hash = head.hash};
      record.counters = counters_view(rest.bytes(sizeof(std::uint64_t) * head.counter_count));
      record.bitmap = rest.bytes(head.bitmap_size);
      tables[head.place].add(record);
    }
  }
  const std::shared_ptr<measured> counts = measure_nothing(code);
  pool& into = counts->pools.front();
  into.own.resize(code->code.host.size());
  for (auto& [place, made] : tables) {
    counter_table& table = place.binary != none ? into.own[place.binary].tables.emplace_back()
                           : place.table == 0   ? into.shared
                                                : into.strangers;
    table = std::move(made).finish(0, place.bitmap_version);
  }
  return counts;
}

}  // namespace covkit::detail::covmap
