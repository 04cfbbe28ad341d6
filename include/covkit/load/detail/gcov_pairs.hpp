// Pairs data files (.gcda) with their notes (.gcno).
//
// Data normally lies beside its notes. GCOV_PREFIX and -fprofile-dir move it, but keep its base name and the end of its
// path, and it carries the stamp of its notes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/gcov/detail/records.hpp>
#include <covkit/load/detail/inputs.hpp>

namespace covkit::detail::gcov {

struct object_files {
  input_entry notes;
  std::vector<input_entry> data;
};

/// A file that is named twice, or found both ways, counts once.
class file_pairer {
 public:
  std::vector<object_files> objects;
  /// One for each data file that has no notes.
  std::vector<error> unpaired;

  /// One of `spare_notes` counts only if a data file needs it.
  file_pairer(const std::vector<input_entry>& files, bool with_data, const std::vector<input_entry>& spare_notes = {})
      : here_(absolute_path(".")) {
    std::vector<const input_entry*> data;
    for (const input_entry& file : files) {
      if (is_data(file)) {
        data.push_back(&file);
      } else {
        add_notes(file);
      }
    }
    for (const input_entry* file : data) find_notes_beside(*file);
    if (!with_data) return;
    const auto needed = static_cast<std::ptrdiff_t>(objects.size());
    for (const input_entry& file : spare_notes) add_notes(file);
    for (const input_entry* file : data) add_data(*file);
    for (const object_files& each : objects) {
      const std::string beside = concat(stem(each.notes.path), ".gcda");
      const bool named = each.notes.folder.empty() && !each.notes.in_memory;
      if (named && !seen_paths_.contains(join_path(here_, beside)) && path_exists(beside))
        add_data(each.notes.beside(beside));
    }
    const auto is_unused = [](const object_files& each) { return each.data.empty(); };
    objects.erase(std::remove_if(objects.begin() + needed, objects.end(), is_unused), objects.end());
  }

 private:
  static std::string_view stem(std::string_view path) noexcept {
    if (path.ends_with(".gz")) path = path.substr(0, path.rfind('.'));
    const std::size_t dot = base_name(path).rfind('.');
    return dot == std::string_view::npos ? path : path.substr(0, path.size() - base_name(path).size() + dot);
  }

  std::string key_of(std::string_view path) const { return join_path(here_, stem(path)); }

  static bool is_data(const input_entry& file) {
    if (file.path.ends_with(".gcda") || file.path.ends_with(".gcno")) return file.path.ends_with(".gcda");
    const result<input_file> opened = file.open(read_mode::map);
    return opened && has_magic(opened->bytes(), data_magic);
  }

  void add_notes(const input_entry& file) {
    const auto [at, fresh] = by_key_.emplace(key_of(file.path), objects.size());
    if (!fresh) return;
    by_name_[base_name(at->first)].all.push_back({at->first, objects.size()});
    objects.push_back({file, {}});
  }

  void find_notes_beside(const input_entry& data) {
    if (data.in_memory || by_key_.contains(key_of(data.path))) return;
    if (const std::string notes = concat(stem(data.path), ".gcno"); path_exists(notes)) add_notes(data.beside(notes));
  }

  void add_data(const input_entry& data) {
    const std::string path = join_path(here_, data.path);
    if (!data.in_memory && !seen_paths_[path].insert(data.test_name).second) return;
    const auto beside = by_key_.find(key_of(data.path));
    const result<std::size_t> object = beside != by_key_.end() ? beside->second : find_moved(data);
    if (object) {
      objects[*object].data.push_back(data);
    } else {
      unpaired.push_back(object.error());
    }
  }

  struct candidate {
    std::string_view key;
    std::size_t object;
    std::optional<std::uint32_t> stamp = {};
  };

  /// The notes of one base name.
  struct namesakes {
    std::vector<candidate> all;
    /// Their stamps are read when they are first needed.
    bool sorted = false;
  };

  /// By stamp, and then by path from its end, so that the best fits for a data file are its neighbours.
  static bool sorts_before(const candidate& a, const candidate& b) noexcept {
    if (a.stamp != b.stamp) return a.stamp < b.stamp;
    return std::lexicographical_compare(a.key.rbegin(), a.key.rend(), b.key.rbegin(), b.key.rend());
  }

  result<std::size_t> find_moved(const input_entry& data) {
    std::string key = key_of(data.path);
    // -fprofile-dir may flatten the path into the name, with "#" for "/".
    if (!by_name_.contains(base_name(key))) std::replace(key.begin(), key.end(), '#', '/');
    const auto found = by_name_.find(base_name(key));
    if (found == by_name_.end()) {
      return error{
          error_code::no_data,
          concat("found no ", base_name(key), ".gcno for it; if the data was moved, name the build folder too"),
          {data.name()}};
    }
    if (found->second.all.size() == 1) return found->second.all.front().object;
    return choose(data, key, found->second);
  }

  result<std::size_t> choose(const input_entry& data, std::string_view key, namesakes& notes) const {
    std::vector<candidate>& all = notes.all;
    if (!std::exchange(notes.sorted, true)) {
      for (candidate& each : all) each.stamp = stamp_of(objects[each.object].notes);
      std::sort(all.begin(), all.end(), sorts_before);
    }
    const std::optional<std::uint32_t> stamp = stamp_of(data);
    const auto place = static_cast<std::size_t>(
        std::lower_bound(all.begin(), all.end(), candidate{key, 0, stamp}, sorts_before) - all.begin());
    constexpr std::size_t reach = 2;  // One for the best fit on that side, and one to see a tie.
    std::pair<bool, std::size_t> best;
    std::vector<std::size_t> winners;
    for (std::size_t i = place - std::min(place, reach); i < std::min(place + reach, all.size()); ++i) {
      const candidate& each = all[i];
      const std::pair<bool, std::size_t> fit(each.stamp == stamp, common_folders(key, each.key));
      if (fit > best) winners.clear();
      if (fit >= best) winners.push_back(each.object);
      best = std::max(best, fit);
    }
    // With no equal stamp, reading the pair gives the better message.
    if (winners.size() == 1 || !best.first) return winners.front();
    return error{error_code::mismatch,
                 concat("fits both ", objects[winners[0]].notes.name(), " and ", objects[winners[1]].notes.name(),
                        "; name only the build folder that it belongs to"),
                 {data.name()}};
  }

  /// How many separators the two paths' common ending has.
  static std::size_t common_folders(std::string_view a, std::string_view b) noexcept {
    const auto end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first;
    return static_cast<std::size_t>(std::count(a.rbegin(), end, '/'));
  }

  static std::optional<std::uint32_t> stamp_of(const input_entry& file) {
    const result<input_file> opened = file.open(read_mode::map);
    if (!opened || opened->bytes().size() < 12) return std::nullopt;
    return load_word<std::uint32_t>(opened->bytes().data() + 8);
  }

  std::string here_;
  std::map<std::string, std::size_t> by_key_;  // By absolute path without the extension.
  std::map<std::string_view, namesakes> by_name_;
  std::map<std::string, std::set<std::string>> seen_paths_;  // Data files, with the test names they came under.
};

}  // namespace covkit::detail::gcov
