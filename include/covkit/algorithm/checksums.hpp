// Gives each line the checksum of its source text, so that a merge with another revision fails.
// The checksum is lcov's: the MD5 of the line without its end, in base64 without padding.
#pragma once

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// `source` gives the text of a source file. Files for which it gives nothing stay as they are, with one warning
/// for all.
COVKIT_API result<coverage> add_checksums(const coverage& data, const source_provider& source,
                                          const warning_handler& on_warning = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/checksums_body.hpp>
#endif
