// Reads the device code that a HIP build embeds, one image per call to next().
//
// The input is a program, library, object or archive, a bare offload bundle (plain or compressed), an
// OffloadBinary, or a code object by itself. A binary without device code has no images. The caller
// keeps the input alive. An image is valid until the following next(), so only one bundle at a time
// is held decompressed. Once next() has failed it keeps returning the same error.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <covkit/codec/objects.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/hip/detail/amdgpu.hpp>
#include <covkit/format/hip/detail/containers.hpp>

namespace covkit::hip {

enum class image_kind : std::uint8_t {
  host,         ///< A bundle's entry for the host, which is empty as a rule.
  code_object,  ///< ELF for an AMD GPU.
  bitcode,      ///< LLVM bitcode, as in the object files of a -fgpu-rdc build.
  other,        ///< Such as SPIR-V, or code for another maker's GPU.
};

struct image_view {
  image_kind kind = image_kind::other;
  /// Which bundle of the input holds it, from 0.
  std::size_t bundle = 0;
  /// "hip-amdgcn-amd-amdhsa--gfx90a:xnack-"
  std::string_view id = {};
  /// "gfx90a:xnack-"; empty for the host.
  std::string_view target = {};
  /// NAME.BUNDLE.ID, as llvm-objdump calls the file, where NAME is the last part of read_options::name.
  /// It never leads to another folder, and no two images of an input share one.
  std::string_view file_name = {};
  std::string_view bytes = {};
};

class image_reader {
 public:
  explicit image_reader(std::string_view bytes, read_options options = {})
      : bytes_(bytes), options_(std::move(options)) {}
  explicit image_reader(std::string&&, read_options = {}) = delete;

  result<const image_view*> next() {
    while (status_ && next_entry_ == entries_.size()) {
      if (started_ && next_place_ == places_.size()) return nullptr;
      status_ = std::exchange(started_, true) ? advance() : find_places();
    }
    COVKIT_TRY(status_);
    const entry& found = entries_[next_entry_++];
    std::string_view triple = found.id;
    const bool is_host = detail::take_until(triple, '-') == "host";
    image_ = {.kind = is_host ? image_kind::host : kind_of(found.bytes),
              .bundle = bundles_ - 1,
              .id = found.id,
              .target = is_host ? std::string_view{} : detail::amdgpu::target_after_triple(triple),
              .file_name = take_file_name(found.id),
              .bytes = found.bytes};
    return &image_;
  }

 private:
  using entry = detail::offload::entry;

  /// Either a run of containers, or the entries of one bundle that has no container.
  struct place {
    detail::cursor containers{{}};
    std::vector<entry> loose = {};
  };

  static image_kind kind_of(std::string_view bytes) noexcept {
    if (detail::amdgpu::is_code_object(bytes)) return image_kind::code_object;
    return detail::amdgpu::is_bitcode(bytes) ? image_kind::bitcode : image_kind::other;
  }

  result<void> find_places() {
    if (!detail::is_binary(bytes_)) {
      if (!detail::offload::is_container(bytes_)) return unknown_content(detail::cursor(bytes_), "a binary or ");
      places_.push_back({.containers = detail::cursor(bytes_)});
      return {};
    }
    COVKIT_ASSIGN(const auto objects, detail::read_objects(bytes_, options_.name));
    for (const detail::object_file& object : objects) {
      if (detail::amdgpu::is_code_object(object.bytes)) {
        const std::string id = detail::concat("hip-amdgcn-amd-amdhsa--", detail::amdgpu::target_of(object));
        places_.push_back({.loose = {{id, object.bytes}}});
      } else {
        COVKIT_TRY(find_sections(object));
      }
    }
    return {};
  }

  result<void> find_sections(const detail::object_file& object) {
    place old_driver;
    std::uint64_t claimed = 0;
    for (const detail::section& each : object.sections) {
      if (std::string_view id = each.name; detail::consume(id, detail::offload::bundle_magic)) {
        old_driver.loose.push_back({std::string(id), each.bytes});
      } else if (detail::offload::holds_containers(each.name)) {
        places_.push_back({.containers = detail::cursor(each.bytes, std::endian::little, each.file_offset)});
      } else {
        continue;
      }
      claimed += each.bytes.size();
      if (claimed > object.bytes.size()) return detail::offload::overlapping(options_, each.file_offset);
    }
    if (!old_driver.loose.empty()) places_.push_back(std::move(old_driver));
    return {};
  }

  /// Moves on to the next bundle, or else to the next place.
  result<void> advance() {
    place& current = places_[next_place_];
    detail::cursor& from = current.containers;
    from.skip(std::min(from.rest().find_first_not_of('\0'), from.remaining()));
    entries_ = std::exchange(current.loose, {});
    next_entry_ = 0;
    file_names_ = decltype(file_names_)();  // clear() would visit all buckets again for every later bundle.
    expanded_.reset();
    if (entries_.empty() && from.at_end()) {
      ++next_place_;
      return {};
    }
    ++bundles_;
    if (entries_.empty()) {
      COVKIT_ASSIGN(entries_, read_container(from));
    }
    return {};
  }

  result<std::vector<entry>> read_container(detail::cursor& from) {
    namespace offload = detail::offload;
    if (from.rest().starts_with(offload::bundle_magic)) return offload::read_bundle(from, options_);
    if (from.rest().starts_with(offload::binary_magic)) return offload::read_binary(from, options_);
    if (!from.rest().starts_with(offload::compressed_magic)) return unknown_content(from, "");
    COVKIT_ASSIGN(std::string plain, offload::expand_bundle(from, options_));
    expanded_ = std::make_unique<const std::string>(std::move(plain));
    detail::cursor inner(*expanded_);
    return offload::read_bundle(inner,
                                {.name = detail::concat(options_.name, " (bundle ", bundles_ - 1, " expanded)")});
  }

  error unknown_content(const detail::cursor& at, std::string_view alternative) const {
    namespace offload = detail::offload;
    bool cut = false;
    for (const std::string_view magic : {offload::bundle_magic, offload::compressed_magic, offload::binary_magic}) {
      cut = cut || magic.starts_with(at.rest());
    }
    return offload::bad_container(cut ? error_code::truncated : error_code::malformed,
                                  detail::concat(cut ? "truncated: " : "", "expected ", alternative,
                                                 "an offload bundle, found ", detail::excerpt(at.rest().substr(0, 24))),
                                  options_, at.file_offset());
  }

  std::string_view take_file_name(std::string_view id) {
#ifdef _WIN32
    constexpr std::string_view forbidden = "/\\:*?\"<>|";
#else
    constexpr std::string_view forbidden = "/\\";
#endif
    std::string name = detail::concat(detail::base_name(options_.name), '.', bundles_ - 1, '.', id);
    for (char& c : name) {
      if (static_cast<unsigned char>(c) < 0x20 || forbidden.find(c) != std::string_view::npos) c = '_';
    }
    while (file_names_.contains(name)) name += detail::concat('.', next_entry_ - 1);
    return *file_names_.insert(std::move(name)).first;
  }

  std::string_view bytes_;
  read_options options_;
  result<void> status_;
  bool started_ = false;
  std::vector<place> places_;
  std::size_t next_place_ = 0;
  std::size_t bundles_ = 0;

  // Of the current bundle.
  std::unique_ptr<const std::string> expanded_;
  std::vector<entry> entries_;
  std::size_t next_entry_ = 0;
  std::unordered_set<std::string> file_names_;
  image_view image_;
};

}  // namespace covkit::hip
