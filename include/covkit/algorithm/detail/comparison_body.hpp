// The definitions for comparison.hpp.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/detail/file_comparison.hpp>

namespace covkit {

COVKIT_API comparison::comparison(const coverage& data, std::string root) {
  namespace differential = detail::differential;
  const auto made = std::make_shared<detail::comparison_data>();
  // Two spellings whose checksums conflict are not one file after all, so they keep a row each.
  const result<coverage> united = differential::one_record_each(data, root);
  made->now = united ? *united : *differential::summed(data, {});
  made->files = std::vector<compared_file>(made->now.files().size());
  for (std::size_t i = 0; i < made->files.size(); ++i) {
    made->files[i] = differential::compare_file(made->now.files()[i], {}, root, [](auto&, auto&) {});
    made->counts += made->files[i].counts;
    detail::note_kinds(made->now.files()[i], made->kinds);
  }
  made->root = std::move(root);
  data_ = made;
}

}  // namespace covkit
