// The definitions for summing_writer.hpp.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/model/detail/summing_writer.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail {

struct summing_writer::state {
  struct sum {
    file_builder points;
    const file_view* view = nullptr;
    bool has_rate = false;
  };

  std::string root;
  warning_handler on_warning;
  printer print;
  std::map<std::string, sum> files = {};
  std::set<std::string, std::less<>> function_names = {};
};

COVKIT_API summing_writer::summing_writer(std::string root, warning_handler on_warning, printer print)
    : state_(new state{std::move(root), std::move(on_warning), std::move(print)}, [](state* own) { delete own; }) {}

COVKIT_API result<void> summing_writer::put(const file_view& file) {
  if (file.empty()) return {};
  const auto [at, fresh] = state_->files.try_emplace(shown_name(state_->root, file.path));
  state::sum& sum = at->second;
  if (fresh) sum.points.start({.path = at->first});
  sum.has_rate |= !file.executed_only;
  for_each_kind([&](auto kind) {
    const auto column = kind.of(file);
    for (std::size_t i = 0; i < column.size(); ++i) {
      auto key = column.keys[i];
      if constexpr (requires { key.name; }) key.name = *state_->function_names.emplace(key.name).first;
      if constexpr (requires { key.text; }) key.text = {};  // None of these formats has it.
      kind.of(builder_access::data(sum.points)).push(key, column.counts[i]);
    }
  });
  COVKIT_ASSIGN(sum.view, sum.points.finish(state_->on_warning));
  return {};
}

COVKIT_API result<void> summing_writer::finish() {
  std::vector<file_view> files;
  for (const auto& each : state_->files) {
    if (each.second.has_rate) files.push_back(*each.second.view);
  }
  return state_->print(files);
}

}  // namespace covkit::detail
