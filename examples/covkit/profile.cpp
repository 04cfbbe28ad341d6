#include "commands.hpp"

namespace cli {

covkit::result<int> run_profile(arguments /*given*/) {
  return covkit::error{covkit::error_code::unsupported, "this command is not built yet"};
}

}  // namespace cli
