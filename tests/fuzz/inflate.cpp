#include <covkit/codec/inflate.hpp>

#include "fuzz/target.hpp"

namespace fuzz_inflate {

void run(std::string_view bytes) {
  const covkit::read_options options{.limits = fuzz::limits};
  const auto plain = covkit::detail::is_gzip(bytes) ? covkit::detail::gunzip(bytes, options)
                                                    : covkit::detail::inflate_zlib(bytes, 64, options);
  fuzz::require(!plain || plain->size() <= fuzz::limits.inflated_bytes);
}

const bool registered = fuzz::add({"inflate", {"inflate/*.gz", "inflate/*.zlib"}, run});

}  // namespace fuzz_inflate
