// What several reports take.
#pragma once

#include <cstddef>
#include <cstdint>

#include <covkit/core/source_provider.hpp>

namespace covkit {

enum class table_rows : std::uint8_t { files, folders };

enum class table_order : std::uint8_t {
  name,
  missed,  ///< The most missed lines first.
  rate,    ///< The lowest line rate first.
};

struct call_report_options {
  /// The most rows to show, from the top. 0 for all.
  std::size_t limit = 0;
};

}  // namespace covkit
