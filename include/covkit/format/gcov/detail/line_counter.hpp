// Turns one solved function into its shares of lines, by the rules of the gcov that goes with its compiler.
//
// A block mentions lines, and is attached to some of them. Its branches are reported where it is attached.
//
//                  attached to                     a line's count
//   GCC 8 and up   the highest line of each run    visits of the attached blocks; without any, the sum of mentions
//   GCC up to 7    the last line it lists          the sum of mentions
//   clang          every line it lists             visits of the attached blocks
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <covkit/format/gcov/detail/line_table.hpp>
#include <covkit/format/gcov/detail/line_visits.hpp>

namespace covkit::detail::gcov {

/// A function and what the reader has looked up for it. Files go by number, with `none` for one that is not wanted.
struct function_input {
  std::uint32_t file = none;
  /// One for each run of lines.
  std::vector<std::uint32_t> run_files;
  /// Empty if all are zero.
  std::span<const std::uint64_t> arc_counters;
  std::span<const std::uint64_t> condition_counters;
};

class line_counter {
 public:
  /// All three must outlive the counter.
  line_counter(const notes_reader& notes, const read_options& options, line_table& table)
      : header_(notes.header()),
        producer_(notes.producer()),
        declared_(notes.declared()),
        options_(options),
        table_(table) {
    attachments_.reserve(usual_blocks);
    lists_.reserve(usual_blocks);
  }

  result<void> add(function_notes& function, const function_input& input) {
    function_ = &function;
    input_ = &input;
    if (!graph_.solve(function, input.arc_counters, producer_, header_)) {
      warn(options_.on_warning, warning_kind::unsolvable_graph,
           concat("the counters of ", excerpt(function.name), " do not determine all its arcs; those count as 0"),
           place());
    }
    add_function();
    attach_blocks();
    index_decisions();
    const bool as_found = producer_ == producer::clang && header_.since(4, 7);
    visits_.start(graph_, as_found ? loop_order::as_found : loop_order::by_lowest_block, options_.limits.graph_steps);
    for (std::uint32_t share = first_share_; share < table_.share_count(); ++share) {
      if (!count_share(share)) {
        return declared_.refusal(concat("the number of branches that ", excerpt(function.name), " repeats"), place());
      }
    }
    if (!visits_.ran_out_of_steps()) return {};
    return past_limit(concat("the search for loops in ", excerpt(function.name)), "graph_steps",
                      options_.limits.graph_steps, place());
  }

 private:
  struct attachment {
    std::uint32_t block = 0;
    std::uint32_t next = none;
    bool has_branches = false;
  };

  struct attachment_list {
    std::uint32_t first = none;
    std::uint32_t last = none;
  };

  location place() const { return {options_.name, 0, function_->offset}; }

  void add_function() {
    first_share_ = table_.share_count();
    start_ = none;
    allowance_ += function_->arcs.size() + std::size_t{2} * most_terms * function_->decisions.size();
    // llvm-cov does not list the initialisers of globals, which have no line, but it counts their lines.
    if (input_->file == none || (producer_ == producer::clang && function_->start_line == 0)) return;
    const function key{.name = function_->name,
                       .start_line = function_->start_line,
                       .end_line = function_->end_line,
                       .start_column = function_->start_column};
    table_.add_function(input_->file, key, graph_.count(0));
    if (producer_ != producer::gcc) return;
    start_ = table_.find_line(input_->file, function_->start_line);
    table_.mark_start(start_);
  }

  void attach_blocks() {
    attachments_.clear();
    lists_.clear();
    last_key_ = 0;
    if (producer_ == producer::gcc) {
      attach_as_gcc();
    } else if (producer_ == producer::clang) {
      attach_as_clang();
    } else {
      attach_as_old_gcc();
    }
  }

  // gcov means to leave out the exit, but still takes it for the last block, as it was before GCC 4.8.
  bool may_attach(std::uint32_t block) const noexcept { return block != 0 && block + 1 != graph_.block_count(); }

  [[gnu::flatten]] void attach_as_gcc() {
    const std::vector<line_run>& runs = function_->runs;
    std::uint32_t target = none;  // An empty run attaches the block to the previous run's line again.
    for (std::size_t r = 0; r < runs.size(); ++r) {
      if (r != 0 && runs[r - 1].block != runs[r].block) target = none;
      std::uint32_t highest = 0;
      for (std::size_t at = 0; at < runs[r].words.size(); at += 4) {
        const std::uint32_t line = line_at(runs[r], at);
        const std::uint32_t share = mention(runs[r].block, input_->run_files[r], line);
        if (line > highest) target = share;
        highest = std::max(highest, line);
      }
      if (may_attach(runs[r].block)) attach(runs[r].block, target, true);
    }
  }

  void attach_as_old_gcc() {
    const std::vector<line_run>& runs = function_->runs;
    std::uint32_t target = none;  // A block without lines goes with the one before it.
    std::size_t r = 0;
    for (std::uint32_t block = 0; block < graph_.block_count(); ++block) {
      for (; r < runs.size() && runs[r].block == block; ++r) {
        for (std::size_t at = 0; at < runs[r].words.size(); at += 4) {
          target = mention(block, input_->run_files[r], line_at(runs[r], at));
        }
      }
      if (may_attach(block)) attach(block, target, true);
    }
  }

  void attach_as_clang() {
    const std::vector<line_run>& runs = function_->runs;
    for (std::size_t r = 0, end = 0; r < runs.size();) {
      const std::uint32_t block = runs[r].block;
      std::uint32_t last_line = 0;
      for (; end < runs.size() && runs[end].block == block; ++end) {
        if (!runs[end].words.empty()) last_line = line_at(runs[end], runs[end].words.size() - 4);
      }
      for (; r < end; ++r) {
        for (std::size_t at = 0; at < runs[r].words.size(); at += 4) {
          const std::uint32_t line = line_at(runs[r], at);
          attach(block, mention(block, input_->run_files[r], line), line == last_line);
        }
      }
    }
  }

  std::uint32_t line_at(const line_run& run, std::size_t at) const noexcept {
    return load_word<std::uint32_t>(run.words.data() + at, header_.order);
  }

  /// Returns the function's share of the line.
  std::uint32_t mention(std::uint32_t block, std::uint32_t file, std::uint32_t line) {
    if (file == none) return none;
    // Most blocks are on the line of the one before.
    if (const std::uint64_t key = std::uint64_t{file} << 32 | line; key != last_key_) {
      last_key_ = key;
      last_share_ = table_.find_share(table_.find_line(file, line), first_share_);
      if (last_share_ - first_share_ == lists_.size()) lists_.emplace_back();
      if (file == input_->file && line >= function_->start_line && line <= function_->end_line) {
        table_.share(last_share_).function_start = start_;
      }
    }
    line_share& share = table_.share(last_share_);
    share.count += graph_.count(block);
    share.has_unexecuted_block |= graph_.count(block) == 0 && !graph_.is_exceptional(block);
    return last_share_;
  }

  void attach(std::uint32_t block, std::uint32_t share, bool has_branches) {
    if (share == none) return;
    attachment_list& list = lists_[share - first_share_];
    const auto added = static_cast<std::uint32_t>(attachments_.size());
    (list.last == none ? list.first : attachments_[list.last].next) = added;
    list.last = added;
    attachments_.push_back({block, none, has_branches});
  }

  void index_decisions() {
    decision_of_.assign(function_->decisions.empty() ? 0 : graph_.block_count(), none);
    for (std::uint32_t i = 0; i < function_->decisions.size(); ++i) decision_of_[function_->decisions[i].block] = i;
  }

  /// Returns false if the object repeats too many branches.
  bool count_share(std::uint32_t index) {
    line_share& share = table_.share(index);
    blocks_.clear();
    for (std::uint32_t at = lists_[index - first_share_].first; at != none; at = attachments_[at].next) {
      const attachment& each = attachments_[at];
      blocks_.push_back(each.block);
      if (each.has_branches) add_branches(share, each.block);
      if (!decision_of_.empty() && decision_of_[each.block] != none) add_decision(share, decision_of_[each.block]);
      // A block reports its branches once for each attachment, which could square the size of the notes.
      if (reported_ > allowance_ && reported_ - allowance_ > declared_.most()) return false;
    }
    if (blocks_.empty() || producer_ == producer::gcc_before_8) return true;
    share.attached = true;
    share.count = input_->arc_counters.empty() ? 0 : visits_.count(blocks_);
    if (producer_ == producer::clang) share.has_unexecuted_block = true;  // To llvm-cov, any line at 0 is unreached.
    return true;
  }

  void add_branches(line_share& share, std::uint32_t block) {
    if (!graph_.branches(block)) return;
    const std::span<const arc> out = graph_.successors(block);
    reported_ += out.size();
    for (const arc& each : out) {
      const branch_kind other = each.falls_through ? branch_kind::fallthrough : branch_kind::plain;
      if (!each.fake) table_.add_branch(share, each.count, each.throws ? branch_kind::exception : other);
    }
  }

  void add_decision(const line_share& share, std::size_t index) {
    const std::span<const std::uint64_t> bits = input_->condition_counters;
    const std::uint32_t terms = function_->decisions[index].terms;
    reported_ += std::size_t{2} * terms;
    table_.add_decision(share.line,
                        {terms, bits.empty() ? 0 : bits[2 * index], bits.empty() ? 0 : bits[2 * index + 1]});
  }

  const header& header_;
  producer producer_;
  declared_budget declared_;
  const read_options& options_;
  line_table& table_;
  std::uint64_t reported_ = 0;
  std::uint64_t allowance_ = 0;

  // The current function.
  const function_notes* function_ = nullptr;
  const function_input* input_ = nullptr;
  flow_graph graph_;
  line_visits visits_;
  std::uint32_t first_share_ = 0;
  std::uint32_t start_ = none;
  std::uint64_t last_key_ = 0;  // No line has the number 0.
  std::uint32_t last_share_ = none;
  std::vector<attachment> attachments_;
  std::vector<attachment_list> lists_;  // By share.
  std::vector<std::uint32_t> decision_of_;
  std::vector<std::uint32_t> blocks_;
};

}  // namespace covkit::detail::gcov
