// The definitions for written_functions.hpp.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/model/detail/itanium_names.hpp>
#include <covkit/model/detail/plain_names.hpp>
#include <covkit/model/detail/rust_names.hpp>
#include <covkit/model/detail/written_functions.hpp>

namespace covkit::detail {
namespace names {

inline parts split(std::string_view name) {
  const std::string_view whole = name;
  name = without_file_prefix(name);
  const std::string_view prefix = whole.substr(0, whole.size() - name.size());
  if (name.starts_with("__Z") || name.starts_with("__R")) name.remove_prefix(1);  // As in Mach-O files.
  if (name.size() > 2 && name[2] >= 'A' && name[2] <= 'Z' && consume(name, "_R")) return rust_splitter(name).split();
  if (!consume(name, "_Z")) return split_plain(name);
  parts found = itanium_splitter(name).split();
  if (contains(found.signature, "$_")) found.add_instance(prefix);
  return found;
}

/// The "f" of "_Z1fi" or "_ZL1fi", which is what C calls that function. Empty for any other kind of name.
inline std::string_view name_in_c(std::string_view name) noexcept {
  name = without_file_prefix(name);
  if (!consume(name, "_Z") && !consume(name, "__Z")) return {};
  symbol_cursor in(name);
  in.skip("L");
  const std::string_view identifier = in.take(in.number());
  return in.peek() == 'I' ? std::string_view() : identifier;
}

/// Finds the functions among the records of one line.
class line_grouper {
 public:
  /// Gives the records at `positions` the labels from `next_label` on, the same for those of one function.
  void label(std::span<const function> keys, std::span<const std::size_t> positions, std::vector<std::size_t>& labels,
             std::size_t& next_label) {
    const bool has_columns =
        std::all_of(positions.begin(), positions.end(), [&](std::size_t at) { return keys[at].start_column != 0; });
    records_.clear();
    first_positions in_cpp;  // A header that both C and C++ include gives a function two names.
    const bool has_c_name =
        std::any_of(positions.begin(), positions.end(), [&](std::size_t at) { return !contains(keys[at].name, "_Z"); });
    for (const std::size_t at : has_c_name ? positions : positions.first(0)) {
      const std::string_view plain = name_in_c(keys[at].name);
      if (!plain.empty()) in_cpp.add(plain, at);
    }
    for (const std::size_t at : positions) {
      const std::size_t named = in_cpp.empty() ? at : in_cpp.find(without_file_prefix(keys[at].name)).value_or(at);
      records_.push_back({has_columns ? keys[at].start_column : 0, split(keys[named].name), at});
      // For clang a constructor starts in its first initializer, at a column that depends on the member's type.
      if (records_.back().name.is_constructor) records_.back().column = 0;
    }
    std::sort(records_.data(), records_.data() + records_.size(), [](const record& a, const record& b) {
      if (a.column != b.column) return a.column < b.column;
      if (a.name.stem != b.name.stem) return a.name.stem < b.name.stem;
      return same_instance(a, b) ? a.name.signature < b.name.signature : a.name.instance < b.name.instance;
    });
    for (std::span<const record> rest = records_; !rest.empty();) {
      next_label += label_overloads(take_run(rest, same_stem), labels, next_label);
    }
  }

 private:
  struct record {
    std::uint32_t column;
    parts name;
    std::size_t position;
  };
  using signatures = std::vector<std::string_view>;

  static bool same_stem(const record& a, const record& b) { return a.column == b.column && a.name.stem == b.name.stem; }
  static bool same_instance(const record& a, const record& b) { return a.name.instance == b.name.instance; }

  static std::span<const record> take_run(std::span<const record>& rest, bool (*same)(const record&, const record&)) {
    std::size_t size = 1;
    while (size < rest.size() && same(rest[0], rest[size])) ++size;
    return std::exchange(rest, rest.subspan(size)).first(size);
  }

  static void list_signatures(std::span<const record> instance, signatures& into) {
    into.clear();
    for (const record& each : instance) {
      if (into.empty() || into.back() != each.name.signature) into.push_back(each.name.signature);
    }
  }

  /// The position of the signature that starts most like `wanted`.
  static std::size_t nearest(const signatures& all, std::string_view wanted) {
    const auto shared = [&](std::size_t at) {
      return std::mismatch(wanted.begin(), wanted.end(), all[at].begin(), all[at].end()).first - wanted.begin();
    };
    const auto at = static_cast<std::size_t>(std::lower_bound(all.begin(), all.end(), wanted) - all.begin());
    return at == all.size() || (at != 0 && all[at] != wanted && shared(at - 1) > shared(at)) ? at - 1 : at;
  }

  /// Signatures change with a template's arguments, so only those of one instance can be told apart. The instance that
  /// has the most shows how many overloads there are, and this returns that number.
  std::size_t label_overloads(std::span<const record> stem, std::vector<std::size_t>& labels, std::size_t first_label) {
    fullest_.clear();
    for (std::span<const record> rest = stem; !rest.empty();) {
      list_signatures(take_run(rest, same_instance), own_);
      if (own_.size() > fullest_.size() || (own_.size() == fullest_.size() && own_ < fullest_)) fullest_.swap(own_);
    }
    for (std::span<const record> rest = stem; !rest.empty();) {
      const std::span<const record> instance = take_run(rest, same_instance);
      list_signatures(instance, own_);
      const signatures& overloads = own_.size() == fullest_.size() ? own_ : fullest_;
      for (const record& each : instance) labels[each.position] = first_label + nearest(overloads, each.name.signature);
    }
    return fullest_.size();
  }

  std::vector<record> records_;
  signatures own_;
  signatures fullest_;
};

/// clang puts its file before the name of a static function, and starts it at its brace. GCC does neither, so data of
/// both has the function twice. This gives the keys with clang's record in the place of GCC's, or none if none moves.
inline std::vector<function> beside_twins(std::span<const function> keys) {
  const auto has_prefix = [](const function& key) { return without_file_prefix(key.name).size() != key.name.size(); };
  std::vector<function> moved;
  const auto first = static_cast<std::size_t>(std::find_if(keys.begin(), keys.end(), has_prefix) - keys.begin());
  if (first == keys.size()) return moved;
  hash_index by_name;
  by_name.reset(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) by_name.insert(hash_bytes(keys[i].name), i);
  for (std::size_t i = first; i < keys.size(); ++i) {
    const std::string_view name = without_file_prefix(keys[i].name);
    if (keys[i].start_line == 0 || name.size() == keys[i].name.size()) continue;
    const auto twin = by_name.find(hash_bytes(name), [&](std::size_t at) { return keys[at].name == name; });
    // The brace follows the head closely. A namesake that is further off is in another arm of an #if.
    constexpr std::uint32_t longest_head = 16;
    if (!twin || keys[i].start_line - keys[*twin].start_line > longest_head) continue;
    if (moved.empty()) moved.assign(keys.begin(), keys.end());
    moved[i].start_line = keys[*twin].start_line;
    moved[i].start_column = keys[*twin].start_column;
  }
  return moved;
}

}  // namespace names

COVKIT_API written_functions group_functions(column_view<function> records) {
  const std::vector<function> moved = names::beside_twins(records.keys);
  if (!moved.empty()) records.keys = moved;
  std::vector<std::size_t> order = sorted_order(
      records.size(), [&](std::size_t a, std::size_t b) { return precedes(records.keys[a], records.keys[b]); });
  std::size_t* const end = order.data() + order.size();

  std::vector<std::size_t> labels(records.size());
  std::size_t label_count = 0;
  names::line_grouper grouper;
  for (std::size_t *first = order.data(), *last = first; first != end; first = last) {
    const std::uint32_t line = records.keys[*last++].start_line;
    while (line != 0 && last != end && records.keys[*last].start_line == line) ++last;
    if (last - first == 1) {
      labels[*first] = label_count++;
    } else {
      grouper.label(records.keys, {first, last}, labels, label_count);
    }
  }

  written_functions written{.functions = {}, .position_of = std::vector<std::size_t>(records.size())};
  const std::size_t unseen = records.size();
  std::vector<std::size_t> position_of_label(label_count, unseen);
  for (const std::size_t record : order) {
    std::size_t& position = position_of_label[labels[record]];
    if (position == unseen) {
      position = written.functions.size();
      written.functions.push(records.keys[record], 0);
    }
    unite(written.functions.keys[position], records.keys[record]);
    add_count(written.functions.counts[position], records.counts[record]);
    written.position_of[record] = position;
  }
  return written;
}

COVKIT_API written_functions group_functions_like(column_view<function> records, column_view<function> records_now,
                                                  const written_functions& now) {
  written_functions before = group_functions(records);
  if (records.empty()) return before;
  hash_index by_name;
  by_name.reset(records_now.size());
  for (std::size_t i = 0; i < records_now.size(); ++i) by_name.insert(hash_bytes(records_now.keys[i].name), i);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::string_view name = records.keys[i].name;
    const auto same = by_name.find(hash_bytes(name), [&](std::size_t at) { return records_now.keys[at].name == name; });
    if (same) before.functions.keys[before.position_of[i]].name = now.functions.keys[now.position_of[*same]].name;
  }
  return before;
}

}  // namespace covkit::detail
