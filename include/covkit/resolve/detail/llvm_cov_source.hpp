// The text of `llvm-cov show`: source lines with their counts, and framed views of macros and instances between them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/llvm_cov_notes.hpp>
#include <covkit/resolve/detail/llvm_cov_text.hpp>

namespace covkit::detail::llvm_export {

/// Reads each source once, and cuts it into lines.
class source_lines {
 public:
  explicit source_lines(source_provider source) : source_(std::move(source)) {}

  /// Null if the file cannot be read.
  const std::vector<std::string_view>* of(std::string_view path) {
    const auto [at, is_new] = files_.try_emplace(path);
    entry& file = at->second;
    if (is_new && source_) file.text = source_(path);
    if (!file.text) return nullptr;
    for (std::string_view rest = is_new ? without_bom(*file.text) : ""; !rest.empty();) {
      std::string_view& line = file.lines.emplace_back(take_until(rest, '\n'));
      if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return &file.lines;
  }

  void warn_of_missing(const warning_handler& on_warning) const {
    warning missing{warning_kind::missing_source, "cannot read this source file, so it is not shown", {}, 0};
    for (const auto& [path, file] : files_) {
      if (!file.text && missing.count++ == 0) missing.where.file = path;
    }
    if (missing.count != 0 && on_warning) on_warning(missing);
  }

 private:
  struct entry {
    std::optional<std::string> text;
    std::vector<std::string_view> lines;
  };

  source_provider source_;
  std::map<std::string_view, entry> files_;
};

class source_printer {
 public:
  source_printer(const catalog& from, const llvm_cov::source_options& options, const llvm_cov::subject& of)
      : from_(from),
        texts_(from),
        options_(options),
        sources_(options.source),
        most_depth_(of.limits.nesting),
        binary_(options.binary_counts || from.is_single_byte()) {}

  /// Empty if the source is missing, or none of its functions is picked.
  result<std::string> text_of(std::uint32_t path, bool with_name) {
    out_.clear();
    if (options_.pick) {
      for (const solved_function* each : from_.listed_in(path)) {
        if (options_.pick(each->name, each->sum)) COVKIT_TRY(print_function(*each, 0));
      }
    } else if (sources_.of(from_.path(path)) != nullptr) {
      if (with_name) out_ += concat(printable(from_.path(path)), ":\n");
      COVKIT_TRY(print(texts_.whole_file(path), options_.instances ? instances_in(path) : instance_list(), true, 0));
    }
    if (!out_.empty()) out_ += '\n';
    return std::move(out_);
  }

  const source_lines& sources() const noexcept { return sources_; }

 private:
  template <class Item>
  using by_line = std::multimap<std::uint32_t, Item>;
  using instance_list = by_line<const solved_function*>;

  /// What stands below the lines of a text. Each run of branches or decisions has a frame of its own.
  struct insets {
    std::multimap<covmap::position, listed_expansion> expansions = {};
    instance_list instances = {};
    by_line<std::vector<std::string>> notes = {};
  };

  /// Each stands below its last line.
  instance_list instances_in(std::uint32_t path) const {
    instance_list all;
    for (const catalog::function_list& group : from_.groups_in(path)) {
      for (const solved_function* each : group) {
        if (group.size() < 2 || each->regions.empty()) continue;
        std::uint32_t last = 0;
        for (const listed_region& at : in_file(each->regions, each->regions.front().file))
          last = std::max(last, at.end_line);
        all.emplace(last, each);
      }
    }
    return all;
  }

  insets insets_of(const listed_text& text, instance_list instances) const {
    insets all{.instances = std::move(instances)};
    for (const listed_expansion& use : text.expansions) {
      if (options_.expansions) all.expansions.emplace(place_of(use.site->line, use.site->column), use);
    }
    auto run = all.notes.end();
    const auto add_note = [&](std::uint32_t line, std::string note) {
      if (run == all.notes.end() || run->first != line) run = all.notes.emplace(line, std::vector<std::string>());
      run->second.push_back(std::move(note));
    };
    for (const listed_region* each : text.branches) {
      if (options_.branches == llvm_cov::branch_display::none) break;
      add_note(each->line, branch_note(*each, options_.branches == llvm_cov::branch_display::percents, binary_));
    }
    run = all.notes.end();
    for (const listed_decision* each : text.decisions) {
      if (!options_.decisions) break;
      for (std::string& note : decision_notes(*each)) add_note(each->extent.end_line, std::move(note));
    }
    return all;
  }

  result<void> print_function(const solved_function& function, std::size_t depth) {
    if (sources_.of(function.files[function.main_file]) == nullptr) return {};
    out_ += concat(shown_name(function.name, options_.demangle), ":\n");
    listed_text text = texts_.part(function, function.main_file);
    for (const listed_decision& each : function.decisions) {
      if (each.extent.file == function.main_file) text.decisions.push_back(&each);
    }
    return print(text, {}, false, depth);
  }

  /// `text` is the one that was made last.
  result<void> print(const listed_text& text, instance_list instances, bool whole, std::size_t depth) {
    if (depth / 2 > most_depth_)
      return past_limit("the depth of macros", "nesting", most_depth_, {std::string(text.path)});
    const std::vector<std::string_view>* const lines = sources_.of(text.path);
    if (lines == nullptr || (text.segments.empty() && !whole)) return {};
    const std::size_t first = whole ? 1 : std::max(1U, text.segments.front().line);
    const std::size_t last = whole ? lines->size() : std::min<std::size_t>(lines->size(), text.segments.back().line);
    std::vector<std::optional<std::uint64_t>> counts(last + 1 - std::min(first, last + 1));
    covmap::for_each_line(texts_.last_segments(), [&](std::uint32_t line, covmap::wide_count count) {
      if (line >= first && line <= last) counts[line - first] = count.low;
    });
    const insets below = insets_of(text, std::move(instances));
    std::span<const listed_segment> unseen = text.segments;
    for (std::size_t line = first; line <= last; ++line) {
      const std::optional<std::uint64_t> count = counts[line - first];
      start_line(depth);
      out_ += right_aligned(concat(line), number_width) + '|';
      if (options_.line_counts) out_ += right_aligned(count ? shown(*count) : "", count_width) + '|';
      out_ += concat((*lines)[line - 1], '\n');
      std::size_t here = 0;
      while (here < unseen.size() && unseen[here].line <= line) ++here;
      if (options_.region_counts && here > 1) print_markers(unseen.first(here - 1), count.value_or(0), depth);
      unseen = unseen.subspan(here);
      COVKIT_TRY(print_insets(below, static_cast<std::uint32_t>(line), (*lines)[line - 1], depth));
    }
    return {};
  }

  void print_markers(std::span<const listed_segment> segments, std::uint64_t line_count, std::size_t depth) {
    const auto differs = [&](const listed_segment& each) { return each.entry && each.count != line_count; };
    if (std::none_of(segments.begin(), segments.end(), [&](const auto& each) { return each.counted && differs(each); }))
      return;
    start_line(depth);
    out_.append(margin(), ' ');
    // A damaged mapping can name any column.
    constexpr std::size_t longest_gap = std::size_t{1} << 16;
    std::size_t column = 1;
    for (const listed_segment& each : segments) {
      if (!differs(each)) continue;
      const std::string marker = '^' + short_count(each.count);
      if (each.column > column) out_.append(std::min(each.column - column, longest_gap), ' ');
      out_ += marker;
      column = each.column + marker.size();
    }
    out_ += '\n';
  }

  result<void> print_insets(const insets& all, std::uint32_t line, std::string_view source, std::size_t depth) {
    bool any = false;
    const auto print_rule = [&] {
      start_line(depth);
      out_ += concat("  ", std::string(margin() + 4, '-'), '\n');
      any = true;
    };
    for (auto at = all.expansions.lower_bound(place_of(line, 0));
         at != all.expansions.end() && covmap::line_at(at->first) == line; ++at) {
      const listed_expansion& use = at->second;
      if (sources_.of(use.function->files[use.site->expanded_file]) == nullptr) continue;
      // llvm-cov repeats the line for each further macro on it.
      if (any) {
        print_rule();
        start_line(depth);
        out_ += concat(std::string(margin() + (depth == 0 ? 0 : 1), ' '), source, '\n');
      }
      print_rule();
      COVKIT_TRY(print(texts_.part(*use.function, use.site->expanded_file), {}, false, depth + 2));
    }
    for (auto [at, end] = all.instances.equal_range(line); at != end; ++at) {
      print_rule();
      start_line(depth + 1);
      out_ += ' ';
      if (at->second->count != 0) {
        COVKIT_TRY(print_function(*at->second, depth + 1));
      } else {
        out_ += concat("Unexecuted instantiation: ", shown_name(at->second->name, options_.demangle), '\n');
      }
    }
    for (auto [at, end] = all.notes.equal_range(line); at != end; ++at) {
      print_rule();
      for (const std::string& note : at->second) {
        start_line(depth + 1);
        out_ += note + '\n';
      }
    }
    if (any) print_rule();
    return {};
  }

  void start_line(std::size_t depth) {
    for (; depth != 0; --depth) out_ += "  |";
  }

  std::string shown(std::uint64_t count) const { return short_count(binary_ && count != 0 ? 1 : count); }
  std::size_t margin() const noexcept { return number_width + 1 + (options_.line_counts ? count_width + 1 : 0); }

  static constexpr std::size_t number_width = 5;
  static constexpr std::size_t count_width = 7;

  const catalog& from_;
  text_maker texts_;
  const llvm_cov::source_options& options_;
  source_lines sources_;
  std::uint64_t most_depth_;
  bool binary_;
  std::string out_;
};

}  // namespace covkit::detail::llvm_export
