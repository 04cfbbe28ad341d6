// What several reports take.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace covkit {

/// Gives the text of a source file, by its path in the coverage. Reports open no files themselves;
/// load/sources.hpp has one of these that does.
using source_provider = std::function<std::optional<std::string>(std::string_view path)>;

enum class table_rows : std::uint8_t { files, folders };

enum class table_order : std::uint8_t {
  name,
  missed,  ///< The most missed lines first.
  rate,    ///< The lowest line rate first.
};

}  // namespace covkit
