#pragma once

#include <string>
#include <vector>

#include "fuzz/target.hpp"
#include "support/files.hpp"

namespace fuzz {

/// The target's seeds, and the inputs that once broke it.
inline std::vector<std::string> seed_files(const target& of) {
  std::vector<std::string> files = testing::data_files(covkit::detail::concat("fuzz/", of.name, "/*"));
  for (const std::string_view pattern : of.seeds) {
    for (std::string& file : testing::data_files(pattern)) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace fuzz
