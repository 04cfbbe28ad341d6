// Compresses an output while it is written. It fails only if the writer or the output does.
#pragma once

#include <covkit/core/linkage.hpp>
#include <covkit/io/output_file.hpp>

namespace covkit {

/// `write_file("all.info.gz", gzipped(write))` makes a gzip file of what `write` writes.
COVKIT_API content_writer gzipped(content_writer write);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/save/detail/gzip_body.hpp>
#endif
