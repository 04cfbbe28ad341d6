// The definition for load/call_graph.hpp.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/load/call_graph.hpp>
#include <covkit/load/detail/call_inputs.hpp>
#include <covkit/load/detail/input_search.hpp>

namespace covkit {

namespace detail::calls {

/// Files are read side by side, but added in the order given, since that is the order of the events.
class graph_loader {
 public:
  explicit graph_loader(const call_load_options& options)
      : options_(options), batch_(batch_options(options)), sum_({options.drop_positions, batch_.on_shared_warning()}) {}

  result<call_graph> run(const std::vector<std::string>& names) { return batch_.finish(read_all(names)); }

 private:
  result<call_graph> read_all(const std::vector<std::string>& names) {
    std::vector<input_entry> named;
    named.reserve(names.size());
    for (const std::string& name : names) named.push_back({name});
    COVKIT_ASSIGN(files_, find_inputs(batch_, {{}, "; name the profiles in it"}, std::move(named)));
    COVKIT_TRY(batch_.run("reading", files_.size(), [this](std::size_t index, batch_task& task) -> result<void> {
      const result<call_graph> part =
          read_call_profile(files_[index], options_.mode, options_.drop_positions, task.reading(files_[index].name()));
      add_in_turn(index, part ? *part : call_graph());
      COVKIT_TRY(part);
      return {};
    }));
    COVKIT_TRY(conflict_);
    call_graph graph = files_.size() == 1 ? waiting_.begin()->second : sum_.take();
    if (!graph.empty()) return graph;
    return batch_.first_skipped_or(
        {error_code::no_data, "the profile holds no costs", {names.size() == 1 ? names[0] : ""}});
  }

  void add_in_turn(std::size_t index, call_graph part) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(index, std::move(part));
    if (files_.size() == 1) return;
    for (; !waiting_.empty() && waiting_.begin()->first == added_; ++added_) {
      const call_graph next = std::move(waiting_.extract(waiting_.begin()).mapped());
      if (conflict_) conflict_ = naming_file(feed(next.read(), sum_), files_[added_].name());
    }
  }

  const call_load_options& options_;
  batch batch_;
  std::vector<input_entry> files_;
  std::mutex mutex_;
  std::map<std::size_t, call_graph> waiting_;
  std::size_t added_ = 0;
  call_merger sum_;
  result<void> conflict_;
};

}  // namespace detail::calls

COVKIT_API result<call_graph> load_call_graph(const std::vector<std::string>& inputs,
                                              const call_load_options& options) {
  return detail::calls::graph_loader(options).run(inputs);
}

}  // namespace covkit
