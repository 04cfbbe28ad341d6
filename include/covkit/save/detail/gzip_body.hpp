// The definition for gzip.hpp.
#pragma once

#include <utility>

#include <covkit/codec/deflate.hpp>
#include <covkit/save/gzip.hpp>

namespace covkit {

COVKIT_API content_writer gzipped(content_writer write) {
  return [write = std::move(write)](output_ref out) -> result<void> {
    detail::gzip_writer packer(out);
    COVKIT_TRY(write(packer));
    return packer.finish();
  };
}

}  // namespace covkit
