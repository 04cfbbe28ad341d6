// A call profile as coverage: the lines and functions that ran, in a program that was never instrumented.
//
// A profile knows nothing of code that did not run, so every record is executed_only. A line's count
// is that of its busiest instruction if the profile has addresses and the event Ir, and otherwise 1.
// The reader keeps its graph alive. A record is valid until the following next().
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/calls/detail/names.hpp>
#include <covkit/calls/detail/sums.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/model/call_graph.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit {

struct executed_code_options {
  /// Keep "f'2" and "f'caller" as functions of their own, for names whose apostrophe is no suffix of Valgrind's.
  bool keep_suffixes = false;
};

namespace detail::calls {

/// Profilers put built-in and generated code in files that are none.
constexpr bool is_source_file(std::string_view path) noexcept {
  return !path.empty() && path != "php:internal" && path != "~" && !(path.starts_with('<') && path.ends_with('>'));
}

constexpr std::uint32_t source_line(std::uint64_t line) noexcept {
  return line > std::numeric_limits<std::uint32_t>::max() ? 0 : static_cast<std::uint32_t>(line);
}

/// How often an instruction ran. Address 0 stands for a line that ran an unknown number of times.
struct instruction_hits {
  std::uint32_t line = 0;
  std::uint32_t object = 0;
  std::uint64_t address = 0;
  std::uint64_t count = 0;
};

struct function_hits {
  std::string_view name = {};
  std::uint64_t calls = 0;
  std::uint64_t entry_line = 0;
  /// Stands in for the entry where no call gives one.
  std::uint64_t lowest_line = 0;
};

struct file_hits {
  std::string_view path = {};
  std::vector<instruction_hits> instructions = {};
  std::vector<function_hits> functions = {};
};

/// Sorts what ran by source file. Spellings of one path share an entry.
class hit_collector {
 public:
  hit_collector(string_arena& paths, bool keep_suffixes) : text_(paths), keep_suffixes_(keep_suffixes) {}

  void add(const call_record& record) {
    const std::size_t width = record.events.size();
    const std::size_t instructions = find_event(record.events, "Ir");
    const std::uint32_t object = number(objects_, record.function.object);
    function_hits own{record.function.name};
    bool ran = !record.calls.empty();
    for (std::size_t i = 0; i < record.positions.size(); ++i) {
      const code_position& at = record.positions[i];
      // Without Ir, as from Xdebug or pprof, a line is listed because it ran, whatever it cost.
      const std::uint64_t count = instructions < width ? record.self_costs[i * width + instructions] : 1;
      if (count == 0) continue;
      ran = true;
      add_line(at, {0, object, instructions < width ? at.address : 0, count});
      if (at.file == record.function.file) own.lowest_line = lowest_known(own.lowest_line, at.line);
    }
    if (ran) add_function(record.function.file, own);
    for (const call_site& site : record.calls) {
      if (instructions == width) add_line(site.from, {0, object, 0, 1});
      add_function(site.callee.file, {site.callee.name, site.count, site.target_line});
    }
  }

  std::vector<file_hits> take() {
    std::sort(files_.begin(), files_.end(), [](const file_hits& a, const file_hits& b) { return a.path < b.path; });
    return std::move(files_);
  }

 private:
  static std::uint32_t number(numbering<std::string_view>& texts, std::string_view text) {
    return texts.number(text, hash_bytes(text), [](std::string_view added) { return added; });
  }

  file_hits& file(std::string_view spelling) {
    const std::uint32_t at = number(spellings_, spelling);
    if (at == file_of_spelling_.size()) {
      const std::string_view path = text_.keep(fold_path(spelling, dot_dot::fold));
      file_of_spelling_.push_back(number(paths_, path));
      if (file_of_spelling_.back() == files_.size()) files_.push_back({path});
    }
    return files_[file_of_spelling_[at]];
  }

  void add_line(const code_position& at, instruction_hits hits) {
    hits.line = source_line(at.line);
    if (hits.line != 0 && is_source_file(at.file)) file(at.file).instructions.push_back(hits);
  }

  void add_function(std::string_view path, function_hits hits) {
    if (!keep_suffixes_) hits.name = without_suffixes(hits.name);
    if (hits.name != unknown_name && is_source_file(path)) file(path).functions.push_back(hits);
  }

  string_arena& text_;
  bool keep_suffixes_;
  numbering<std::string_view> objects_;
  numbering<std::string_view> spellings_;
  numbering<std::string_view> paths_;
  std::vector<std::uint32_t> file_of_spelling_;
  std::vector<file_hits> files_;
};

/// An instruction is listed once for each context that it ran in, and these add up.
inline void add_lines(std::vector<instruction_hits> all, file_builder& to) {
  const auto key = [](const instruction_hits& hits) { return std::tie(hits.line, hits.object, hits.address); };
  std::sort(all.begin(), all.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  std::uint64_t sum = 0;
  std::uint64_t busiest = 1;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i > 0 && key(all[i]) != key(all[i - 1])) sum = 0;
    if (all[i].address != 0) add_count(sum, all[i].count);
    busiest = std::max(busiest, sum);
    if (i + 1 == all.size() || all[i + 1].line != all[i].line) to.add_line(all[i].line, std::exchange(busiest, 1));
  }
}

inline void add_functions(std::vector<function_hits> all, file_builder& to) {
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  function_hits sum;
  for (std::size_t i = 0; i < all.size(); ++i) {
    add_count(sum.calls, all[i].calls);
    sum.entry_line = lowest_known(sum.entry_line, all[i].entry_line);
    sum.lowest_line = lowest_known(sum.lowest_line, all[i].lowest_line);
    if (i + 1 < all.size() && all[i + 1].name == all[i].name) continue;
    to.add(function{all[i].name, source_line(sum.entry_line != 0 ? sum.entry_line : sum.lowest_line)},
           std::max<std::uint64_t>(sum.calls, 1));
    sum = {};
  }
}

}  // namespace detail::calls

/// Yields a record for each source file, sorted by path. The graph must have kept its positions.
class executed_code {
 public:
  explicit executed_code(call_graph graph, executed_code_options options = {}) : graph_(std::move(graph)) {
    detail::calls::hit_collector hits(paths_, options.keep_suffixes);
    call_graph::reader records = graph_.read();
    while (const call_record* record = *records.next()) hits.add(*record);
    files_ = hits.take();
  }

  result<const file_view*> next() {
    if (next_ == files_.size()) return nullptr;
    detail::calls::file_hits& file = files_[next_++];
    builder_.start({.path = file.path, .executed_only = true});
    detail::calls::add_lines(std::move(file.instructions), builder_);
    detail::calls::add_functions(std::move(file.functions), builder_);
    return builder_.finish();
  }

 private:
  call_graph graph_;
  detail::string_arena paths_;
  std::vector<detail::calls::file_hits> files_;
  std::size_t next_ = 0;
  file_builder builder_;
};

}  // namespace covkit
