// Writes an HTML report to a folder.
//
// Nothing is ever deleted, and no link inside the folder is followed. Each page appears whole or not at all,
// and the index comes last.
#pragma once

#include <string>

#include <covkit/report/html.hpp>

namespace covkit::html {

/// Makes the folder if need be. Sources come from report_sources unless `options` has a provider.
/// An index that covkit did not write is an error, and stays.
COVKIT_API result<void> write_folder(const comparison& data, const std::string& folder, write_options options = {});

}  // namespace covkit::html

#ifndef COVKIT_COMPILED
#include <covkit/save/detail/html_files_body.hpp>
#endif
