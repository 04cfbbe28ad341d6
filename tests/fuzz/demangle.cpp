// The input is names, one to a field. However a name repeats its parts, the result stays in proportion to it.
#include <algorithm>

#include <covkit/core/detail/demangle.hpp>

#include "fuzz/target.hpp"

namespace demangle_fuzz {

void run(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view name = bytes.substr(0, bytes.find_first_of("\t\n"));
    fuzz::require(covkit::detail::demangle(name).size() <= (covkit::detail::most_demangled_growth + 1) * name.size());
    bytes.remove_prefix(std::min(name.size() + 1, bytes.size()));
  }
}

const bool registered = fuzz::add({"demangle", {"demangle/*.txt", "demangle/*.tsv"}, run});

}  // namespace demangle_fuzz
