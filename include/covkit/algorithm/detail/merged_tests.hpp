// Keeps the per-test index of a running sum: who ran each point of each file.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <covkit/algorithm/detail/merged_index.hpp>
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

}  // namespace covkit::detail
