// Differential coverage: what a change gained and lost. A comparison is also what reports are written from.
//
// A comparison keeps its coverage alive and owes nothing to the base or the patch. Test names are summed, and go
// into the per-test index. Files that only the base has are in no category, as in lcov.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/changed_file.hpp>
#include <covkit/algorithm/component.hpp>
#include <covkit/algorithm/marker_options.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/model/category.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/patch.hpp>
#include <covkit/model/test_set.hpp>

namespace covkit {

/// Lines that lost their coverage, and the tests that ran them in the base.
struct lost_lines {
  std::vector<std::uint32_t> lines = {};
  /// Its numbers are those of the base's tests.
  test_set tests = {};
};

struct compared_file {
  file_view now = {};
  /// For people: relative to the root, if the file is below it.
  std::string name = {};
  /// The same for the file that it was compared with. Empty if there is none.
  std::string base_name = {};
  std::vector<edit> edits = {};
  /// One category for each point of `now`. Without a base, unchanged points are "included".
  std::vector<category> lines = {};
  std::vector<category> functions = {};
  std::vector<category> branches = {};
  std::vector<category> conditions = {};
  /// Without unreachable points. All zeros for a file that is executed_only.
  category_totals counts = {};
  std::vector<category> regions = {};
  /// Empty unless the base says which of several tests ran what.
  std::vector<lost_lines> former_tests = {};
  /// Kept so that reports need not group the function records again.
  detail::written_functions written = {};
};

struct compare_options {
  /// The coverage before the change.
  std::optional<coverage> base = {};
  /// Without one, `base` is another run of the same source.
  std::optional<covkit::patch> patch = {};
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Hears what diff() says of the patch, the doubts about changed files, warning_kind::no_common_base if no file has a
  /// base, and else warning_kind::only_in_base.
  warning_handler on_warning = {};

  /// Gives sources by their paths joined to the root. Without it, the diff's own text tells code from comments.
  source_provider source = {};
  /// Whether a changed file, by that same path, passes the patterns that the coverage went through.
  std::function<bool(std::string_view path)> is_selected = {};
  /// Code that markers exclude needs no data.
  bool markers = true;
  marker_options marker_names = {};
  /// If the coverage was cut down to the files that the patch touches, the paths of the others.
  std::vector<std::string> covered_paths = {};
  /// Keep only the points on added lines, as diff() does. Unlike a coverage that diff() has cut, the whole one still
  /// shows which changed files are measured. It needs a patch, and no base.
  bool changed_points_only = false;
  /// The coverage before noise filters, if any ran. Code that they took out does not count as lacking data.
  std::optional<coverage> unfiltered = {};
  std::vector<component> components = {};
  /// 0 is one per processor.
  std::size_t threads = 1;
  covkit::executor executor = {};
};

class comparison;

/// Follows renames. Functions pair by name; one that starts on an added line is new.
/// Without a patch, a file whose checksums or version differ from the base's is an error.
COVKIT_API result<comparison> compare(const coverage& now, const compare_options& options);

class comparison {
 public:
  COVKIT_API comparison();

  /// A coverage by itself, with no base and no patch. So every report takes a coverage too.
  COVKIT_API comparison(const coverage& data, std::string root = {});

  // These are not inline, since each would compile the code of a dozen containers into the caller.
  COVKIT_API comparison(const comparison& other);
  COVKIT_API comparison(comparison&& other) noexcept;
  COVKIT_API comparison& operator=(const comparison& other);
  COVKIT_API comparison& operator=(comparison&& other) noexcept;
  COVKIT_API ~comparison();

  /// Every file of the current coverage, sorted by path.
  std::span<const compared_file> files() const noexcept { return files_; }
  const category_totals& counts() const noexcept { return counts_; }
  /// Every file of the patch, in its order.
  std::span<const changed_file> changed_files() const noexcept { return changed_files_; }
  /// Of the whole base. counts() leaves out the files that only the base has, and these totals do not.
  const totals& base_totals() const noexcept { return base_totals_; }
  /// In the order of compare_options::components.
  std::span<const compared_component> components() const noexcept { return components_; }
  /// The kinds of point that the coverage has, changed or not.
  const std::set<point_kind>& kinds() const noexcept { return kinds_; }
  /// The tests of the current coverage, which tests_of() a file's `now` refers to. Empty if it names none.
  std::span<const std::string> tests() const noexcept { return now_.tests(); }
  const std::string& root() const noexcept { return root_; }
  bool has_base() const noexcept { return has_base_; }
  bool has_patch() const noexcept { return has_patch_; }

 private:
  friend result<comparison> compare(const coverage& now, const compare_options& options);

  COVKIT_API void add(compared_file file);

  coverage now_;
  std::string root_;
  std::vector<compared_file> files_;
  category_totals counts_;
  std::vector<changed_file> changed_files_;
  totals base_totals_;
  std::vector<compared_component> components_;
  std::set<point_kind> kinds_;
  /// What compared_file::former_tests borrow from.
  detail::shared_table base_tests_;
  bool has_base_ = false;
  bool has_patch_ = false;
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/compare_body.hpp>
#endif
