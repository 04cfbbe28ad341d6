// What reports are written from: a coverage by itself, or as compare() has set it against a base and a patch.
//
// A comparison keeps its coverage alive and owes nothing to the base or the patch.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <covkit/algorithm/changed_file.hpp>
#include <covkit/algorithm/component.hpp>
#include <covkit/core/linkage.hpp>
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

namespace detail {

struct comparison_data {
  coverage now;
  std::vector<compared_file> files;
  category_totals counts;
  std::vector<changed_file> changed_files;
  totals base_totals;
  std::vector<compared_component> components;
  point_kind_set kinds;
  /// What compared_file::former_tests borrow from.
  shared_table base_tests;
  std::string root;
  bool has_base = false;
  bool has_patch = false;
};

}  // namespace detail

/// It never changes, so copies share their data.
class comparison {
 public:
  comparison() : comparison(coverage()) {}

  /// A coverage by itself, with no base and no patch. So every report takes a coverage too. Test names are summed:
  /// to keep them as tests, give it index_tests() of the coverage.
  COVKIT_API comparison(const coverage& data, std::string root = {});

  explicit comparison(std::shared_ptr<const detail::comparison_data> data) noexcept : data_(std::move(data)) {}

  // A move copies, so that what was moved from can still be read.
  comparison(const comparison&) = default;
  comparison& operator=(const comparison&) = default;
  ~comparison() = default;

  /// Every file of the current coverage, sorted by path.
  std::span<const compared_file> files() const noexcept { return data_->files; }
  const category_totals& counts() const noexcept { return data_->counts; }
  /// Every file of the patch, in its order.
  std::span<const changed_file> changed_files() const noexcept { return data_->changed_files; }
  /// Of the whole base. counts() leaves out the files that only the base has, and these totals do not.
  const totals& base_totals() const noexcept { return data_->base_totals; }
  /// In the order of compare_options::components.
  std::span<const compared_component> components() const noexcept { return data_->components; }
  /// The kinds of point that the coverage has, changed or not.
  point_kind_set kinds() const noexcept { return data_->kinds; }
  /// The tests of the current coverage, which tests_of() a file's `now` refers to. Empty if it has no per-test index.
  std::span<const std::string> tests() const noexcept { return data_->now.tests(); }
  const std::string& root() const noexcept { return data_->root; }
  bool has_base() const noexcept { return data_->has_base; }
  bool has_patch() const noexcept { return data_->has_patch; }

 private:
  std::shared_ptr<const detail::comparison_data> data_;
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/comparison_body.hpp>
#endif

#ifndef COVKIT_LEAN_INCLUDES
#include <covkit/algorithm/compare.hpp>  // Released with every report.
#endif
