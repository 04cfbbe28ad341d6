// Joins coverage mappings with a profile, and yields lines, functions, branches, MC/DC conditions and regions,
// one source file per call to next() or next_if(), in the order of the paths. To ask more than once, or to pair raw
// profiles with their programs, use llvm::resolver.
//
// The reader keeps what it needs of the mappings and the profile. A record is valid until the following next().
// The counts are those of llvm-cov's lcov export, but never negative or cut to 32 bits. A function that
// the profile lacks counts as never run, so an empty profile gives a zero baseline.
#pragma once

#include <span>
#include <utility>

#include <covkit/format/llvm/mapping.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/profile.hpp>
#include <covkit/resolve/detail/work.hpp>
#include <covkit/resolve/resolver.hpp>

namespace covkit::llvm {

class coverage_reader : public file_reader {
 public:
  /// A function that several mappings share counts once, as the first of them that fits the profile has it.
  coverage_reader(std::span<const mapping> mappings, const profile& counts, resolve_options options = {})
      : file_reader(detail::covmap::resolver_access::read_all(mappings, counts, std::move(options))) {}
  coverage_reader(const mapping& only, const profile& counts, resolve_options options = {})
      : coverage_reader(std::span(&only, 1), counts, std::move(options)) {}
};

}  // namespace covkit::llvm
