// Reads a unified diff: git's with any context and prefixes, `diff -u`, and bare "+++ path" lists.
//
// Text between files, such as a commit message, is skipped. The result owns its data. A diff that
// stops inside a hunk, a combined diff, and one that changes a file twice are errors.
#pragma once

#include <string_view>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/patch.hpp>

namespace covkit::unified_diff {

/// Empty text is a patch that changes nothing.
COVKIT_API result<patch> read(std::string_view text, const read_options& options = {});

}  // namespace covkit::unified_diff

#ifndef COVKIT_COMPILED
#include <covkit/format/unified_diff/detail/reader_body.hpp>
#endif
