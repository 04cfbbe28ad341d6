// Gathers the segments, branches and macro uses of a file, or of one function in it. A text borrows from the catalog.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <covkit/resolve/detail/llvm_cov_catalog.hpp>
#include <covkit/resolve/detail/range_sums.hpp>

namespace covkit::detail::llvm_export {

/// One for each thread.
class text_maker {
 public:
  explicit text_maker(const catalog& from) : from_(from) {}

  listed_text whole_file(std::uint32_t index) {
    listed_text text{from_.path(index)};
    // The instances of a template repeat its regions, and adding those up first leaves far fewer to sort.
    covmap::range_sums sums;
    for (const solved_function* function : from_.touching(index)) {
      const bool is_home = function->paths[function->main_file] == index;
      gather(*function, is_home ? function->main_file : covmap::none, text,
             [&](std::uint32_t file) { return function->paths[file] == index; });
      sums.add(run_);
    }
    for (const covmap::counted_range& each : sums.ranges()) flattener_.add(each);
    flatten(text);
    return text;
  }

  /// One of a function's files: its body, or what a macro in it expands to.
  listed_text part(const listed_function& function, std::uint32_t file) {
    listed_text text{function.files[file]};
    for (const listed_region& each : in_file(function.regions, file)) {
      flattener_.add(range_of(each));
      if (each.kind == listed_kind::expansion) text.expansions.push_back({&function, &each});
    }
    for (const listed_region& each : in_file(function.branches, file)) text.branches.push_back(&each);
    flatten(text);
    return text;
  }

  /// The segments of the text that was made last, in the form that for_each_line() takes.
  std::span<const covmap::segment> last_segments() const noexcept { return segments_; }

 private:
  template <class Belongs>
  void gather(const solved_function& function, std::uint32_t main_file, listed_text& into, const Belongs& belongs) {
    run_.clear();
    for (const listed_region& each : function.regions) {
      if (!belongs(each.file)) continue;
      run_.push_back(range_of(each));
      if (each.kind == listed_kind::expansion && each.file == main_file) into.expansions.push_back({&function, &each});
    }
    for (const listed_region& each : function.branches) {
      if (belongs(each.file)) into.branches.push_back(&each);
    }
    for (const listed_decision& each : function.decisions) {
      if (belongs(each.extent.file)) into.decisions.push_back(&each);
    }
  }

  void flatten(listed_text& text) {
    segments_ = flattener_.take();
    text.segments.reserve(segments_.size());
    for (const covmap::segment& each : segments_) {
      text.segments.push_back({each.line, each.column, each.count.low, each.counted, each.entry, each.gap});
    }
  }

  const catalog& from_;
  /// The ranges of the function that was gathered last.
  std::vector<covmap::counted_range> run_;
  region_flattener flattener_;
  std::span<const covmap::segment> segments_;
};

}  // namespace covkit::detail::llvm_export
