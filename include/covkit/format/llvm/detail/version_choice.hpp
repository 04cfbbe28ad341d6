// Picks the version in which to write a profile.
//
// The indexed version is more than a layout. Clang picks its front-end hash function and counter
// layout by it, and llvm-cov its MC/DC numbering, so a wrong version loses data without a word.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/llvm/detail/profile_format.hpp>
#include <covkit/format/llvm/write_options.hpp>
#include <covkit/model/profile.hpp>

namespace covkit::detail::llvm_profile {

struct release {
  unsigned number;
  std::uint32_t raw;
  std::uint32_t indexed;
};

inline constexpr release releases[] = {{9, 4, 5},    {10, 5, 5},   {11, 5, 6},   {12, 5, 7},   {13, 7, 7},
                                       {14, 8, 7},   {15, 8, 8},   {16, 8, 9},   {17, 8, 10},  {18, 9, 11},
                                       {19, 10, 12}, {20, 10, 12}, {21, 10, 12}, {22, 10, 13}, {23, 11, 14}};

/// Later releases than the table knows count as its last: they read older indexed versions.
inline result<release> find_release(unsigned number) {
  if (number < releases[0].number) {
    return error{error_code::argument,
                 concat("expected an LLVM release from ", releases[0].number, " on, found ", number)};
  }
  return releases[std::min<std::size_t>(number - releases[0].number, std::size(releases) - 1)];
}

/// Clang's hash of a short function is a list of six-bit statement kinds, the same in versions 7 to 14.
/// That of a longer one is an MD5, of which version 13 clears the top four bits.
constexpr bool is_list_of_kinds(std::uint64_t hash) noexcept {
  constexpr std::uint64_t last_kind = 32;
  for (; hash != 0; hash >>= 6) {
    if ((hash & 63U) == 0 || (hash & 63U) > last_kind) return false;
  }
  return true;
}

class version_chooser {
 public:
  version_chooser(const profile& data, const llvm::write_options& options) : info_(&data.info()), options_(&options) {
    for (const profile_record& record : data.functions()) {
      bitmaps_ |= !record.bitmap.empty();
      vtables_ |= record.value_sites[2] != 0;
      uniformity_ |= !record.uniformity.empty();
      if (has(profile_flag::ir)) continue;
      full_hashes_ |= record.hash >> 60 != 0;
      cleared_hashes_ += is_list_of_kinds(record.hash) ? 0U : 1U;
    }
    if (full_hashes_) cleared_hashes_ = 0;
    if (has(profile_flag::ir) || data.empty()) return;
    first_ = info_->version >= 13 ? 13 : std::clamp<std::uint32_t>(info_->version, 4, 7);
    if (info_->last_version != 0) last_ = info_->last_version;
    if (full_hashes_) last_ = std::min<std::uint32_t>(last_, 12);
  }

  result<std::uint32_t> indexed_version() const {
    std::uint32_t version = oldest_version();
    if (options_->for_llvm != 0) {
      COVKIT_ASSIGN(const release wanted, find_release(options_->for_llvm));
      COVKIT_ASSIGN(version, version_for(wanted));
    }
    warn_of_losses(version);
    return version;
  }

  /// A release reads one raw version only, and takes the data to be of its own kind.
  result<std::uint32_t> raw_version() const {
    if (options_->for_llvm == 0) {
      const std::uint32_t version =
          old_bitmaps() ? 11 : std::max(oldest_version(), info_->version == 0 ? 12 : info_->version);
      const std::uint32_t raw = version <= 5 && info_->last_version <= 5 ? 4
                                : version <= 6                           ? 5
                                : version <= 10                          ? 8
                                : version == 11                          ? 9
                                : version <= 13                          ? 10
                                                                         : 11;
      warn_of_losses(version);
      return raw;
    }
    COVKIT_ASSIGN(const release wanted, find_release(options_->for_llvm));
    if (wanted.number != options_->for_llvm) return refusal("its raw version is unknown");
    COVKIT_ASSIGN(const std::uint32_t version, version_for(wanted));
    if (old_bitmaps() && wanted.raw != 9) return refusal("its raw version numbers MC/DC test vectors in another way");
    // Raw version 10 stands for both ways of hashing.
    if (last_version_like(version) != last_version_like(wanted.raw == 10 && version == 12 ? 12 : wanted.indexed)) {
      return refusal("its raw version stands for other function hashes; write an indexed profile");
    }
    warn_of_losses(version);
    return wanted.raw;
  }

 private:
  struct feature {
    std::string_view name;
    unsigned release;
    std::uint32_t version;
  };

  bool has(std::uint64_t flags) const noexcept { return (info_->flags & flags) != 0; }
  bool old_bitmaps() const noexcept { return bitmaps_ && info_->bitmap_version == 11; }
  bool mixed() const noexcept { return first_ > last_; }
  /// Raw version 10 and text do not tell LLVM 22 from earlier releases, but the hashes do.
  bool looks_like_22() const noexcept { return cleared_hashes_ != 0 && last_ >= 13 && first_ < 13; }

  std::vector<feature> features() const {
    std::vector<feature> found;
    if (has(profile_flag::context_sensitive)) found.push_back({"context-sensitive counts", 9, 5});
    if (has(profile_flag::entry_first)) found.push_back({"counters that start with the entry block", 12, 7});
    if (has(profile_flag::single_byte | profile_flag::entry_only)) found.push_back({"single-byte counters", 14, 7});
    if (has(profile_flag::temporal)) found.push_back({"temporal traces", 17, 10});
    if (bitmaps_) found.push_back({"MC/DC bitmaps", 18, 11});
    if (bitmaps_ && info_->bitmap_version >= 12) found.push_back({"MC/DC bitmaps in a later numbering", 19, 12});
    if (vtables_) found.push_back({"vtable profiles", 19, 12});
    if (has(profile_flag::loop_entries)) found.push_back({"counters on loop entries", 20, 12});
    return found;
  }

  std::uint32_t with_features(std::uint32_t version) const {
    for (const feature& each : features()) version = std::max(version, each.version);
    return old_bitmaps() ? 11 : version;
  }

  std::uint32_t oldest_version() const {
    std::uint32_t version = std::max(first_, info_->version == 0 ? 7 : std::clamp<std::uint32_t>(info_->version, 4, 7));
    if (looks_like_22()) version = 13;
    if (full_hashes_) version = std::min<std::uint32_t>(version, 12);
    // Ids are no part of the meaning, so they must not put the file out of its own compiler's reach.
    if (!info_->binary_ids.empty() && info_->version >= 9) version = std::max<std::uint32_t>(version, 9);
    if (bitmaps_) version = std::max<std::uint32_t>(version, 12);
    return with_features(uniformity_ ? 14 : version);
  }

  error refusal(std::string_view reason) const {
    return {error_code::unsupported, concat("cannot write this profile for LLVM ", options_->for_llvm, ": ", reason)};
  }

  result<std::uint32_t> version_for(const release& wanted) const {
    for (const feature& each : features()) {
      if (wanted.number < each.release) {
        return refusal(concat("it has ", each.name, ", which need LLVM ", each.release));
      }
    }
    const std::uint32_t least = mixed() ? std::min<std::uint32_t>(last_, 7) : first_;
    // A release that writes raw version 10 itself may be the one that made the data.
    const bool surely_22 = looks_like_22() && info_->version == 12 && wanted.raw < 10;
    if (wanted.indexed < least || surely_22) {
      const std::uint32_t needed = surely_22 ? 13 : least;
      const auto* first =
          std::find_if(std::begin(releases), std::end(releases), [&](const release& r) { return r.indexed >= needed; });
      return refusal(concat("its function hashes and counters are those of LLVM ", first->number,
                            " or later, and would not match"));
    }
    const std::uint32_t most = !mixed() ? last_ : first_ == 13 ? newest_indexed_version : last_version_like(first_);
    return with_features(std::min(wanted.indexed, most));
  }

  void warn_of_losses(std::uint32_t version) const {
    const auto doubt = [&](std::string_view why) {
      warn(options_->on_warning, warning_kind::profile_version,
           concat(why,
                  "; coverage is not affected, but -fprofile-instr-use may ignore functions (name the release with "
                  "--for-llvm)"));
    };
    const unsigned release = options_->for_llvm;
    if (mixed() && (last_ < 12 || full_hashes_ || version < 13)) {
      doubt("the inputs come from compilers that hash functions in different ways, and a file suits only one");
    } else if (first_ == 5 && last_ == 7 && (release < 10 || release > 12)) {
      doubt("raw version 5 may come from clang 10, 11 or 12, which hash functions in different ways");
    } else if (looks_like_22() && cleared_hashes_ > 1 && version < 13) {
      doubt("the function hashes look like those of clang 22");
    }
    if (uniformity_ && version < 14) {
      warn(options_->on_warning, warning_kind::profile_data_dropped,
           "the uniformity of device counters is left out: it needs LLVM 23");
    }
  }

  const profile_info* info_;
  const llvm::write_options* options_;
  bool bitmaps_ = false;
  bool vtables_ = false;
  bool uniformity_ = false;
  /// Some front-end hash has one of its top four bits set.
  bool full_hashes_ = false;
  /// Or else, how many are MD5s.
  std::size_t cleared_hashes_ = 0;
  /// The versions under which the hashes keep their meaning. None, if the inputs disagree.
  std::uint32_t first_ = 4;
  std::uint32_t last_ = newest_indexed_version;
};

}  // namespace covkit::detail::llvm_profile
