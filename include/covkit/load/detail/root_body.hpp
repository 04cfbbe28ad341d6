// The definitions for root.hpp.
#pragma once

#include <string>

#include <covkit/io/detail/folder.hpp>
#include <covkit/load/detail/repository.hpp>
#include <covkit/load/root.hpp>

namespace covkit {

COVKIT_API std::string find_root(const std::string& chosen) {
  return chosen.empty() ? detail::repository_of(detail::absolute_path(".")) : detail::absolute_path(chosen);
}

}  // namespace covkit
