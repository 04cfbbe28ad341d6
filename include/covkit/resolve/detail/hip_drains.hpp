// The profiles of a HIP program: which side and device wrote each, and which records the runtime wrote twice.
//
// A device file is known by its uniform counters. Its name is the only record of its device and its
// run: DEVICE.RUN, or DEVICE.N.RUN if the run left several, where RUN is the name of the host's file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/profile_inputs.hpp>
#include <covkit/resolve/detail/program.hpp>
#include <covkit/resolve/detail/work.hpp>

namespace covkit::detail::covmap {

struct byte_run {
  std::size_t offset = 0;
  std::size_t size = 0;
  /// What those bytes hold for code that never ran.
  char blank = '\0';
};

struct profile_file {
  const lazy_input* file = nullptr;
  /// `both` if it may be a merge of the two.
  covkit::side side = covkit::side::both;
  /// "gfx90a:xnack-"; empty if the name does not say.
  std::string device = {};
  /// The counters that are to be left out, because another file has them too.
  std::vector<byte_run> repeats = {};
};

inline const profile_file* first_of(std::span<const profile_file> files, covkit::side wanted) noexcept {
  const auto at =
      std::find_if(files.begin(), files.end(), [=](const profile_file& file) { return file.side == wanted; });
  return at == files.end() ? nullptr : &*at;
}

inline bool has_device_prefix(std::string_view path) noexcept {
  const std::string_view name = base_name(path);
  return name.starts_with("amdgpu.") || (name.size() > 3 && name.starts_with("gfx") && is_digit(name[3]));
}

inline std::string device_of(std::string_view path) {
  std::string_view name = base_name(path);
  if (!has_device_prefix(name) || !name.starts_with("gfx")) return {};
  std::string device(take_until(name, '.'));
  // Windows and many artifact stores allow no colon in a name.
  std::replace(device.begin(), device.end(), '_', ':');
  return device;
}

/// A damaged file passes for the host's or a device's, and gets its error when it is merged.
inline profile_file identify(const lazy_input& file, std::string_view bytes) {
  if (!bytes.empty() && profile_format_of(bytes) != profile_format::raw) return {&file};
  const auto modules = llvm_profile::split_raw_profile(bytes, {});
  if (!modules || modules->empty()) {
    return {&file, has_device_prefix(file.name) ? side::device : side::host, device_of(file.name)};
  }
  const auto on_device = [](const llvm_profile::raw_sections& module) { return !module.uniform_counters.empty(); };
  if (std::all_of(modules->begin(), modules->end(), on_device)) return {&file, side::device, device_of(file.name)};
  return {&file, std::any_of(modules->begin(), modules->end(), on_device) ? side::both : side::host};
}

/// What the numbered files of one run on one device have in common; empty for any other file. The
/// files of the HSA walk (DEVICE.hsaN.RUN) are no such files: that route writes each image once.
inline std::string series_of(const std::string& path, const runner& work) {
  std::string_view name = base_name(path);
  const std::string_view folder = std::string_view(path).substr(0, path.size() - name.size());
  const std::string_view device = take_until(name, '.');
  const std::string_view unnumbered_run = name;
  if (!has_device_prefix(path) || !parse_number(take_until(name, '.'))) return {};
  // With %p.profraw the number is a part of RUN, and tells two processes apart.
  if (!contains(name, ".") || work.exists(concat(folder, unnumbered_run))) return {};
  return concat(folder, device, "..", name);
}

/// Series of more than one file.
inline std::vector<std::vector<profile_file*>> find_series(std::span<profile_file> files, const runner& work) {
  std::map<std::string, std::vector<profile_file*>> by_name;
  for (profile_file& each : files) {
    if (each.side != side::device) continue;
    if (const std::string name = series_of(each.file->name, work); !name.empty()) by_name[name].push_back(&each);
  }
  std::vector<std::vector<profile_file*>> all;
  for (auto& named : by_name) {
    if (named.second.size() > 1) all.push_back(std::move(named.second));
  }
  return all;
}

/// Finds the images that a raw profile can have been drained from, by its name table.
class image_index {
 public:
  explicit image_index(std::span<const device_image> images) {
    for (const device_image& image : images) {
      for (const std::uint64_t table : image.name_tables) by_table_[table].push_back(&image);
    }
  }

  /// All of one target: the device's, if there are any.
  std::vector<const device_image*> find(std::uint64_t table, std::string_view device) const {
    const auto at = by_table_.find(table);
    if (at == by_table_.end()) return {};
    std::vector<const device_image*> found = at->second;
    const auto own = std::find_if(found.begin(), found.end(), [&](const device_image* image) {
      return amdgpu::targets_agree(image->target, device);
    });
    const std::string& target = (own != found.end() ? *own : found.front())->target;
    std::erase_if(found, [&](const device_image* image) { return image->target != target; });
    return found;
  }

 private:
  std::unordered_map<std::uint64_t, std::vector<const device_image*>> by_table_;
};

/// Equal records from one run and one image are one measurement. Without -fgpu-rdc each unit is an
/// image with counters of its own, so a kernel that two units share may well have equal counts in both.
class repeat_finder {
 public:
  repeat_finder(const image_index& images, const llvm::resolver_options& options)
      : images_(&images), options_(&options) {}

  /// Takes the files of one series in turn. One that cannot be read is passed over.
  void add(profile_file& from) {
    const auto file = from.file->open();
    if (!file) return;
    const auto modules = llvm_profile::split_raw_profile(file->bytes, {});
    if (!modules || modules->size() != 1) return;
    const llvm_profile::raw_sections& module = modules->front();
    const std::uint64_t table = hash_bytes(module.names);
    const std::vector<const device_image*> candidates = images_->find(table, from.device);
    if (candidates.empty()) return;
    const auto layout = llvm_profile::raw_block(module, {.limits = options_->limits}).read_layout();
    if (!layout) return;
    // Units with the same names are taken to be drained one after the other.
    const device_image* const image = candidates[files_by_table_[table]++ % candidates.size()];
    for (const block_function& function : layout->functions) add(from, module, function, image);
  }

  void report(const warning_handler& on_warning) const {
    if (repeated_.empty()) return;
    std::set<std::string_view> names;
    for (const auto& [image, name_hashes] : repeated_) {
      for (const mapped_function& function : functions_of(image->mapping)) {
        if (name_hashes.contains(function.name_hash)) names.insert(function.name);
      }
    }
    warn(on_warning, warning_kind::drained_twice,
         concat("the runtime wrote the counters of ", counted(names.size(), "device function"),
                " more than once in one run, so the counts are too high: ", some_of(names),
                "; they can be counted once on request"),
         {first_repeat_->file->name});
  }

 private:
  void add(profile_file& from, const llvm_profile::raw_sections& module, const block_function& function,
           const device_image* image) {
    const std::size_t size = module.has(profile_flag::single_byte) ? 1 : 8;
    const char blank = size == 1 ? '\xff' : '\0';
    const std::string_view counts =
        module.counters.substr(function.first_counter * size, function.counter_count * size);
    if (counts.find_first_not_of(blank) == std::string_view::npos) return;
    const std::string_view uniform =
        function.first_uniform == block_function::absent
            ? std::string_view{}
            : module.uniform_counters.substr(function.first_uniform * 8, std::size_t{function.counter_count} * 8);
    const measurement key{image->digest, function.name_hash, function.hash, hash_bytes(counts), hash_bytes(uniform)};
    if (first_file_.try_emplace(key, &from).first->second->file->name == from.file->name) return;

    repeated_[image].insert(function.name_hash);
    if (first_repeat_ == nullptr) first_repeat_ = &from;
    if (!options_->count_drains_once) return;
    // Coverage has no use for the uniform counters, so they may stay.
    const auto offset = static_cast<std::size_t>(counts.data() - module.file.data());
    if (!from.repeats.empty() && from.repeats.back().offset + from.repeats.back().size == offset) {
      from.repeats.back().size += counts.size();
    } else {
      from.repeats.push_back({offset, counts.size(), blank});
    }
  }

  using measurement = std::array<std::uint64_t, 5>;

  const image_index* images_;
  const llvm::resolver_options* options_;
  std::unordered_map<std::uint64_t, std::size_t> files_by_table_;
  std::map<measurement, const profile_file*> first_file_;
  std::map<const device_image*, std::set<std::uint64_t>> repeated_;
  const profile_file* first_repeat_ = nullptr;
};

/// Warns of the records that were written twice, or marks them to be left out.
inline result<void> find_repeats(std::span<profile_file> files, const program& code,
                                 const llvm::resolver_options& options, const runner& work) {
  const auto series = find_series(files, work);
  const image_index images(code.images);
  return work.run("comparing device profiles", series.size(), [&](std::size_t i, const warning_handler& on_warning) {
    repeat_finder finder(images, options);
    for (profile_file* each : series[i]) finder.add(*each);
    if (!options.count_drains_once) finder.report(on_warning);
    return result<void>();
  });
}

inline result<held_bytes> open_without_repeats(const profile_file& from) {
  COVKIT_ASSIGN(held_bytes file, from.file->open());
  if (from.repeats.empty()) return file;
  const auto bytes = std::make_shared<std::string>(file.bytes);
  for (const byte_run& run : from.repeats) {
    if (slice(*bytes, run.offset, run.size)) bytes->replace(run.offset, run.size, run.size, run.blank);
  }
  return held_bytes{*bytes, bytes};
}

}  // namespace covkit::detail::covmap
