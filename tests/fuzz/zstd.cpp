#include <covkit/codec/zstd.hpp>

#include "fuzz/target.hpp"

namespace fuzz_zstd {

void run(std::string_view bytes) {
  // The size of the seeds' content, and one that small inputs can reach.
  for (const std::uint64_t size : {30480U, 64U}) {
    std::size_t consumed = 0;
    const auto plain = covkit::detail::decompress_zstd(bytes, size, {.limits = fuzz::limits}, &consumed);
    fuzz::require(!plain || (plain->size() == size && consumed <= bytes.size()));
  }
}

const bool registered = fuzz::add({"zstd", {"hip/zstd/*.zst"}, run});

}  // namespace fuzz_zstd
