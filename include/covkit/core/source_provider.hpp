// How algorithms and writers get at source text, since they open no files themselves.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace covkit {

/// Gives the text of a source file, by its path in the coverage. disk_sources() in io/sources.hpp makes one.
using source_provider = std::function<std::optional<std::string>(std::string_view path)>;

}  // namespace covkit
