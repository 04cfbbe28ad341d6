#include "commands.hpp"

namespace cli {

covkit::result<int> run_calls(arguments /*given*/) {
  return covkit::error{covkit::error_code::unsupported, "this command is not built yet"};
}

}  // namespace cli
