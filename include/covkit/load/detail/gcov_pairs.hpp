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

  file_pairer(const std::vector<input_entry>& files, bool with_data) : here_(absolute_path(".")) {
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
    for (const input_entry* file : data) add_data(*file);
    for (const object_files& each : objects) {
      const std::string beside = concat(stem(each.notes.path), ".gcda");
      const bool searched = !each.notes.folder.empty();
      if (!searched && path_exists(beside)) add_data({beside});
    }
  }

 private:
  static std::string_view stem(std::string_view path) noexcept {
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
    by_name_[base_name(at->first)].push_back({at->first, objects.size()});
    objects.push_back({file, {}});
  }

  void find_notes_beside(const input_entry& data) {
    if (by_key_.contains(key_of(data.path))) return;
    if (const std::string notes = concat(stem(data.path), ".gcno"); path_exists(notes)) add_notes({notes});
  }

  void add_data(const input_entry& data) {
    if (!seen_data_.insert(join_path(here_, data.path)).second) return;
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
    std::optional<std::optional<std::uint32_t>> stamp = {};  // Read when first needed.
  };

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
    if (found->second.size() == 1) return found->second.front().object;
    return choose(data, key, found->second);
  }

  result<std::size_t> choose(const input_entry& data, std::string_view key, std::vector<candidate>& candidates) const {
    const std::optional<std::uint32_t> stamp = stamp_of(data);
    std::pair<bool, std::size_t> best;
    std::vector<std::size_t> winners;
    for (candidate& each : candidates) {
      if (!each.stamp) each.stamp.emplace(stamp_of(objects[each.object].notes));
      const std::pair<bool, std::size_t> fit(*each.stamp == stamp, common_folders(key, each.key));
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
  std::map<std::string_view, std::vector<candidate>> by_name_;
  std::set<std::string> seen_data_;
};

}  // namespace covkit::detail::gcov
