#include <optional>
#include <string>

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/resolve/detail/profile_inputs.hpp>

#include "fuzz/target.hpp"

namespace fuzz_llvm_profile {

std::optional<covkit::profile> merge(std::string_view bytes, std::uint64_t times, const covkit::limits& limits = {}) {
  covkit::profile_merger merger;
  for (std::uint64_t rank = 0; rank < times; ++rank) {
    if (!covkit::detail::add_profile(merger, bytes, {.limits = limits}, 1 + rank, rank)) return std::nullopt;
  }
  if (!merger.finish()) return std::nullopt;
  return merger.take();
}

// The second copy takes the same-shape path. Whatever a writer accepts must read back.
void run(std::string_view bytes) {
  const std::optional<covkit::profile> data = merge(bytes, 2, fuzz::limits);
  if (!data) return;
  std::string indexed;
  if (covkit::llvm::write_indexed(*data, indexed)) {
    const auto again = merge(indexed, 1);
    fuzz::require(again && again->functions().size() == data->functions().size());
  }
  std::string text;
  if (covkit::llvm::write_text(*data, text)) {
    covkit::profile_merger merger;
    static_cast<void>(merger.add(covkit::llvm::text_reader(text)));
  }
  std::string raw;
  if (covkit::llvm::write_raw(*data, raw)) merge(raw, 1);
}

void run_raw(std::string_view bytes) {
  covkit::llvm::raw_reader from(bytes, {.limits = fuzz::limits});
  covkit::profile_merger merger;
  if (copy(from, merger) && !merger.take().empty()) fuzz::require(merge(bytes, 1, fuzz::limits).has_value());
  run(bytes);
}

void run_indexed(std::string_view bytes) {
  covkit::llvm::indexed_reader from(bytes, {.limits = fuzz::limits});
  for (const char* name : {"main", "checksum", "absent"}) static_cast<void>(from.find(name));
  run(bytes);
}

const bool registered =
    fuzz::add({"profraw", {"profiles/*/run1.profraw", "hip/mcdc/*.profraw", "hip/uniformity/*.profraw"}, run_raw}) &&
    fuzz::add({"profdata", {"profiles/*.profdata", "hip/rdc/expected.profdata"}, run_indexed}) &&
    fuzz::add({"proftext", {"profiles/*.proftext", "profiles/other/sample.txt"}, run});

}  // namespace fuzz_llvm_profile
