// Joins coverage mappings with a profile, and yields lines, functions, branches and MC/DC conditions,
// one source file per call to next(), in the order of the paths.
//
// The reader keeps what it needs of the mappings and the profile. A record is valid until the following next().
// The counts are those of llvm-cov's lcov export, but never negative or cut to 32 bits. A function that
// the profile lacks counts as never run, so an empty profile gives a zero baseline.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include <covkit/resolve/detail/resolver.hpp>

namespace covkit::llvm {

class coverage_reader {
 public:
  /// A function that several mappings share counts once, as the first of them has it.
  coverage_reader(std::span<const mapping> mappings, const profile& counts, resolve_options options = {})
      : resolver_(detail::covmap::without_sides(mappings), counts, {std::move(options)}) {}
  coverage_reader(const mapping& only, const profile& counts, resolve_options options = {})
      : coverage_reader(std::span(&only, 1), counts, std::move(options)) {}

  result<const file_view*> next() {
    if (!outcome_) outcome_ = resolver_.run();
    COVKIT_TRY(*outcome_);
    while (position_ < resolver_.sources().size()) {
      COVKIT_ASSIGN(const file_view* file,
                    finisher_.finish(*resolver_.sources()[position_++], resolver_.options().on_warning));
      if (!file->empty()) return file;
    }
    return nullptr;
  }

 private:
  detail::covmap::resolver resolver_;
  detail::covmap::source_finisher finisher_;
  std::optional<result<void>> outcome_;
  std::size_t position_ = 0;
};

}  // namespace covkit::llvm
