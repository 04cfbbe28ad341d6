// What several reports take.
#pragma once

#include <cstdint>

#include <covkit/core/source_provider.hpp>
#include <covkit/model/call_report_options.hpp>  // Released from here.

namespace covkit {

enum class table_rows : std::uint8_t { files, folders, components };

enum class table_order : std::uint8_t {
  name,
  missed,  ///< The most missed lines first.
  rate,    ///< The lowest line rate first.
};

}  // namespace covkit
