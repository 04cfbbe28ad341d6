// The tracefile of `llvm-cov export -format=lcov`. Its totals are the catalog's, and so do not count its records.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/resolve/detail/llvm_cov_text.hpp>

namespace covkit::detail::llvm_export {

/// One for each thread.
class section_printer {
 public:
  section_printer(const catalog& from, const llvm_cov::export_options& options)
      : from_(from), texts_(from), options_(options) {}

  std::string section_of(std::uint32_t path) {
    print_file(path);
    [[maybe_unused]] const result<void> in_memory = out_.flush();
    return std::exchange(section_, {});
  }

 private:
  /// A branch is known by its own start, or by the starts of the macro uses that lead to it.
  struct keyed_branch {
    std::size_t first_place = 0;
    std::size_t places = 0;
    /// llvm-cov cuts these to 32 bits.
    std::uint32_t count = 0;
    std::uint32_t false_count = 0;
  };

  void print_file(std::uint32_t path) {
    const totals sum = from_.totals_of(path);
    out_ << "SF:" << printable(from_.path(path), escaped::ascii_controls) << '\n';
    if (!options_.summary_only && options_.functions) print_functions(from_.listed_in(path));
    out_ << "FNF:" << sum.functions.found << "\nFNH:" << sum.functions.hit << '\n';
    if (!options_.summary_only) {
      const listed_text text = texts_.whole_file(path);
      covmap::for_each_line(texts_.last_segments(), [this](std::uint32_t line, covmap::wide_count count) {
        out_ << "DA:" << line << ',' << count.low << '\n';
      });
      if (options_.branches) print_branches(text);
    }
    if (options_.branches) out_ << "BRF:" << sum.branches.found << "\nBRH:" << sum.branches.hit << '\n';
    out_ << "LF:" << sum.lines.found << "\nLH:" << sum.lines.hit << "\nend_of_record\n";
  }

  void print_name(std::string_view name) {
    if (contains(name, "\n")) {
      out_ << ',' << printable(name, escaped::ascii_controls) << '\n';
    } else {
      out_ << ',' << name << '\n';
    }
  }

  void print_functions(const catalog::function_list& functions) {
    for (const solved_function* each : functions) {
      out_ << "FN:" << (each->regions.empty() ? 0 : each->regions.front().line);
      print_name(each->name);
    }
    for (const solved_function* each : functions) {
      out_ << "FNDA:" << each->count;
      print_name(each->name);
    }
  }

  std::span<const covmap::position> key_of(const keyed_branch& branch) const noexcept {
    return std::span(places_).subspan(branch.first_place, branch.places);
  }

  void collect_branches(const listed_text& text) {
    places_.clear();
    branches_.clear();
    const auto add = [this](const listed_region& branch, std::size_t places) {
      branches_.push_back({places_.size() - places, places, static_cast<std::uint32_t>(branch.count),
                           static_cast<std::uint32_t>(branch.false_count)});
    };
    for (const listed_region* each : text.branches) {
      if (!is_exported(*each)) continue;
      places_.push_back(place_of(each->line, each->column));
      add(*each, 1);
    }
    for (const listed_expansion& use : text.expansions) {
      walker_.for_each_branch(use, [&](const listed_region& branch, auto route) {
        for (const auto& level : route) places_.push_back(place_of(level.site->line, level.site->column));
        add(branch, route.size());
      });
    }
    sort_stably(branches_.begin(), branches_.end(), [this](const keyed_branch& a, const keyed_branch& b) {
      const auto left = key_of(a);
      const auto right = key_of(b);
      return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
    });
  }

  void print_branches(const listed_text& text) {
    collect_branches(text);
    std::uint32_t line = 0;
    std::uint64_t block = 0;
    for (std::size_t i = 0; i < branches_.size(); ++block) {
      keyed_branch sum = branches_[i];
      const auto key = key_of(sum);
      for (++i; i < branches_.size() && options_.unify_instances; ++i) {
        const auto other = key_of(branches_[i]);
        if (!std::equal(key.begin(), key.end(), other.begin(), other.end())) break;
        sum.count += branches_[i].count;
        sum.false_count += branches_[i].false_count;
      }
      if (std::exchange(line, covmap::line_at(key.front())) != covmap::line_at(key.front())) block = 0;
      for (const unsigned way : {0U, 1U}) {
        out_ << "BRDA:" << line << ',' << block << ',' << 2 * block + way << ',';
        if (sum.count == 0 && sum.false_count == 0) {
          out_ << "-\n";
        } else {
          out_ << (way == 0 ? sum.count : sum.false_count) << '\n';
        }
      }
    }
  }

  const catalog& from_;
  text_maker texts_;
  std::string section_;
  output_buffer out_{section_};
  const llvm_cov::export_options& options_;
  expansion_walker walker_;
  std::vector<covmap::position> places_;
  std::vector<keyed_branch> branches_;
};

inline result<void> print_tracefile(const catalog& from, output_ref to, const llvm_cov::export_options& options) {
  std::vector<std::string> sections(from.chosen().size());
  const crew workers = from.workers().at_most(sections.size());
  std::deque<section_printer> printers;
  for (std::size_t i = 0; i < workers.threads; ++i) printers.emplace_back(from, options);
  parallel_for(sections.size(), workers, [&](std::size_t index, std::size_t worker) {
    sections[index] = printers[worker].section_of(from.chosen()[index]);
  });
  output_buffer out(to);
  for (const std::string& section : sections) out << section;
  return out.flush();
}

}  // namespace covkit::detail::llvm_export
