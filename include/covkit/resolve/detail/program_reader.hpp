// Reads a set of binaries into a program, side by side, and checks that they have what was asked for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/hip/detail/recognition.hpp>
#include <covkit/resolve/detail/hip_images.hpp>
#include <covkit/resolve/detail/work.hpp>

namespace covkit::detail::covmap {

/// Where two inputs conflict the first one wins, which must not depend on the order they were given in.
inline std::vector<std::size_t> order_by_name(std::span<const lazy_input> inputs) {
  std::vector<std::size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  sort_stably(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return inputs[a].name < inputs[b].name; });
  return order;
}

class program_reader {
 public:
  program_reader(const llvm::resolver_options& options, const crew& workers) : options_(options), workers_(workers) {}

  result<program> read(std::span<const lazy_input> binaries, const runner& work) const {
    const std::vector<std::size_t> order = order_by_name(binaries);
    std::vector<std::optional<program>> parts(order.size());
    // With many inputs all threads are busy anyway.
    const crew each = order.size() <= workers_.threads ? workers_ : crew();
    unit_name_cache names;
    COVKIT_TRY(work.run("reading", order.size(), [&](std::size_t i, const warning_handler& on_warning) -> result<void> {
      const lazy_input& input = binaries[order[i]];
      COVKIT_ASSIGN(const held_bytes file, input.open());
      const read_options reading{input.name, on_warning, options_.limits};
      const parse_setup setup{.workers = each,
                              .base_folder = input.base_folder,
                              .input = order[i],
                              .defers_checks = work.stops_at_any_fault,
                              .names = order.size() > 1 ? &names : nullptr};
      COVKIT_ASSIGN(parts[i], read_one(file, reading, setup));
      return {};
    }));

    program all;
    std::vector<error> lacking;
    std::set<std::uint64_t> digests;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!parts[i]) continue;
      const lazy_input& input = binaries[order[i]];
      if (!has_mapping(*parts[i]) && !input.found && !is_narrowed(*parts[i])) {
        lacking.push_back(no_mapping(*parts[i], input.name));
      }
      join(all, *parts[i], digests);
    }
    if (std::none_of(parts.begin(), parts.end(), [](const auto& part) { return part.has_value(); })) return all;
    if (!has_mapping(all) && !lacking.empty() && options_.architectures.empty()) return lacking.front();
    COVKIT_TRY(check_selection(all));
    for (const error& cause : lacking) {
      warn(work.on_warning, warning_kind::no_mapping, "left out: " + cause.message, cause.where);
    }
    return all;
  }

 private:
  static bool has_mapping(const program& code) noexcept { return !code.host.empty() || !code.images.empty(); }

  /// Whether the options may be why nothing of a HIP binary is left.
  bool is_narrowed(const program& part) const noexcept {
    return options_.side == side::host || (!options_.architectures.empty() && !part.targets.empty());
  }

  /// The host's mapping is read for either side, since it tells which functions the two share.
  result<program> read_one(const held_bytes& file, const read_options& reading, parse_setup setup) const {
    const std::string_view bytes = file.bytes;
    if (amdgpu::is_bitcode(bytes)) return only_bitcode(reading.name);
    std::vector<object_file> objects;
    if (!is_hip_input(bytes)) {
      COVKIT_ASSIGN(objects, read_objects(bytes, reading.name));
    }
    program found;
    const bool has_images = is_hip_input(bytes) || std::any_of(objects.begin(), objects.end(), has_device_code);
    if (has_images && options_.side != side::host) {
      COVKIT_TRY(read_images(found, bytes, reading, options_.architectures, setup));
    }
    if (file.mapped) setup.binary = file.owner;  // Not before, since device images may be unpacked copies.
    std::erase_if(objects, [](const object_file& object) { return amdgpu::is_code_object(object.bytes); });
    for (const object_file& object : objects) {
      if (!object.architecture.empty()) found.architectures.emplace(object.architecture);
    }
    if (!mach_o::is_universal(bytes)) {
      COVKIT_TRY(read_host(found, objects, bytes.size(), reading, setup));
      return found;
    }
    for (const std::string& architecture : found.architectures) {
      if (!wants_slice(architecture)) continue;
      std::vector<object_file> slice;
      std::copy_if(objects.begin(), objects.end(), std::back_inserter(slice),
                   [&](const object_file& object) { return object.architecture == architecture; });
      parse_setup for_slice = setup;
      for_slice.slice = architecture;
      COVKIT_TRY(read_host(found, slice, bytes.size(), reading, for_slice));
    }
    return found;
  }

  static result<void> read_host(program& into, std::span<const object_file> objects, std::uint64_t file_size,
                                const read_options& reading, const parse_setup& setup) {
    COVKIT_ASSIGN(llvm::mapping mapping, read_mapping(objects, file_size, reading, setup));
    std::vector<llvm::mapping>& list = mapping.empty() ? into.unmapped : into.host;
    list.push_back(std::move(mapping));
    return {};
  }

  /// The name of a GPU says nothing about slices.
  bool wants_slice(const std::string& architecture) const {
    const std::vector<std::string>& wanted = options_.architectures;
    return std::find(wanted.begin(), wanted.end(), architecture) != wanted.end() ||
           std::all_of(wanted.begin(), wanted.end(), [](const std::string& each) { return each.starts_with("gfx"); });
  }

  static error no_mapping(const program& part, const std::string& name) {
    std::string message;
    if (!part.targets.empty()) {
      message = concat("the binary has no coverage mapping for the host or a device; compile and link it with ",
                       coverage_flags);
    } else if (part.unmapped.empty() && !part.architectures.empty()) {
      message = concat("the binary has slices only for ", some_of(part.architectures));
    } else {
      message = concat("the binary has no coverage mapping; compile and link it with ", coverage_flags,
                       ", and pass it unstripped, with -flto the linked program. For a build with --coverage, pass the "
                       "folder of its .gcno and .gcda files instead");
    }
    return {error_code::no_data, std::move(message), {name}};
  }

  static void join(program& all, program& part, std::set<std::uint64_t>& digests) {
    all.host.insert(all.host.end(), part.host.begin(), part.host.end());
    all.unmapped.insert(all.unmapped.end(), part.unmapped.begin(), part.unmapped.end());
    all.targets.merge(part.targets);
    all.architectures.merge(part.architectures);
    for (device_image& image : part.images) {
      if (digests.insert(image.digest).second) all.images.push_back(std::move(image));
    }
  }

  result<void> check_selection(const program& code) const {
    for (const std::string& wanted : options_.architectures) {
      const bool moot = options_.side == side::host && wanted.starts_with("gfx");
      if (moot || any_agrees(code.targets, wanted) || code.architectures.contains(wanted)) continue;
      std::set<std::string> known = code.targets;
      known.insert(code.architectures.begin(), code.architectures.end());
      return error{error_code::argument,
                   concat("no binary has code for ", excerpt(wanted), "; ",
                          known.empty() ? "none has device code or slices" : "there is code for ", some_of(known))};
    }
    if ((options_.side != side::device && !code.host.empty()) || !code.images.empty()) return {};
    const bool about_devices = options_.side == side::device || (options_.side != side::host && !code.targets.empty());
    return error{error_code::no_data,
                 about_devices
                     ? concat("no binary has a coverage mapping for device code; ", device_advice)
                     : concat("no binary has a coverage mapping for host code; compile it with ", coverage_flags)};
  }

  const llvm::resolver_options& options_;
  const crew& workers_;
};

}  // namespace covkit::detail::covmap
