// What several reports take.
#pragma once

#include <cstdint>

#include <covkit/core/source_provider.hpp>
#include <covkit/model/call_report_options.hpp>  // Released from here.

namespace covkit {

enum class table_rows : std::uint8_t {
  files,
  folders,  ///< Each with its subfolders added up.
  components,
  functions,  ///< As they are written in the source, with their complexity and risk.
};

enum class table_order : std::uint8_t {
  name,
  missed,  ///< The most missed lines first.
  rate,    ///< The lowest line rate first.
  risk,    ///< The highest source_function::risk() first. A file or folder has that of its worst function.
};

}  // namespace covkit
