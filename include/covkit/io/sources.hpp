// Source text from the disk, for exclusion markers and the reports that show it.
#pragma once

#include <string>

#include <covkit/core/source_provider.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit {

/// A relative path is looked for in `root`, and then in the current folder.
/// Only regular files are read, since a coverage file could name a pipe or a device.
COVKIT_API source_provider disk_sources(std::string root = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/sources_body.hpp>
#endif
