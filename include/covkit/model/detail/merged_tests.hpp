// Keeps the per-test index of a running sum, and makes the rosters that lead to it.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/model/detail/merged_index.hpp>
#include <covkit/model/detail/test_sum.hpp>

namespace covkit::detail {

class merged_tests final : public merged_index {
 public:
  static std::unique_ptr<merged_index> make() { return std::make_unique<merged_tests>(); }

  void add_tests(const shared_roster& tests) override { rosters_.add(tests); }

  bool follows(std::size_t file) const override { return file < files_.size() && files_[file]; }

  void add(std::size_t file, const file_view& record) override {
    if (file >= files_.size()) files_.resize(file + 1);
    if (!files_[file]) files_[file] = std::make_unique<test_sum>();
    files_[file]->add(record);
  }

  void mark(coverage_storage& sums) const override {
    sums.tests = rosters_.united();
    test_table_builder sets(sums.tests);
    const auto marks = std::make_shared<std::vector<test_marks>>();
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (files_[i]) sums.files[i].tests = marks->emplace_back(files_[i]->finish(sums.files[i], sets)).index();
    }
    sums.marks = marks;
  }

 private:
  roster_union rosters_;
  std::vector<std::unique_ptr<test_sum>> files_;
};

inline shared_roster share_roster(test_roster tests) {
  tests.make_index = merged_tests::make;
  return std::make_shared<const test_roster>(std::move(tests));
}

inline shared_roster make_roster(std::vector<std::string_view> names,
                                 const std::vector<std::string_view>& incomplete = {}) {
  return share_roster(roster_of(std::move(names), incomplete));
}

/// The index of a record that is all of one test.
inline tested_points all_of_one_test(std::string_view name) {
  const auto table = std::make_shared<test_table>(make_roster({name}));
  const test_run only{0, 1};
  return {{}, table, mark_of_set(table->add({&only, 1}))};
}

}  // namespace covkit::detail
