// What genhtml is asked for, besides what it shares with lcov.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "../lcov/request.hpp"

namespace cli::genhtml {

struct request {
  lcov::request shared;
  std::string title;
  std::vector<std::string> prefixes;
  std::vector<std::string> baselines;
  std::string diff;
  std::size_t decimals = 1;
  bool writes_pages = true;
};

/// After --help and --version, the shared request's operation is not `pages`.
covkit::result<void> read_request(arguments given, request& call);

}  // namespace cli::genhtml
