// The man page, made from the option tables.
#pragma once

#include <string>

namespace cli {

/// In roff, for section 1.
std::string man_page();

}  // namespace cli
