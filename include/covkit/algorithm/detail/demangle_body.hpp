// The definitions for demangle.hpp.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/test_sum.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit {
namespace detail {

/// The per-test index of `renamed`, which is `file` with these keys for its functions, sorted and folded.
inline test_marks follow_renaming(const file_view& file, std::span<const function> keys, const file_view& renamed) {
  test_sum ran;
  file_view others = file;
  others.functions = {};
  ran.add(others);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const file_view one{.functions = {keys.subspan(i, 1), file.functions.counts.subspan(i, 1)}};
    ran.add(one, file.tests->table, mark_at(file, function_points{}, i));
  }
  test_table_builder sets(file.tests->table->roster());
  return ran.finish(renamed, sets);
}

}  // namespace detail

COVKIT_API result<coverage> demangle_functions(const coverage& data, const warning_handler& on_warning) {
  merger renamed;
  file_builder functions;
  for (const file_view& file : data.files()) {
    detail::string_arena names;
    std::vector<function> keys(file.functions.keys.begin(), file.functions.keys.end());
    functions.start(file);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      keys[i].name = names.keep(detail::demangle(keys[i].name));
      functions.add(keys[i], file.functions.counts[i]);
    }
    COVKIT_ASSIGN(const file_view* folded, functions.finish(on_warning));
    file_view plain = file;
    plain.functions = folded->functions;
    std::optional<detail::test_marks> marks;
    if (file.tests != nullptr) plain.tests = marks.emplace(detail::follow_renaming(file, keys, plain)).index();
    COVKIT_TRY(renamed.put(plain));
  }
  return renamed.take();
}

}  // namespace covkit
