// What a merger holds: a running sum for each source file and test name, their text, and their revisions.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_file.hpp>
#include <covkit/algorithm/detail/revision_register.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/model/detail/coverage_storage.hpp>
#include <covkit/model/detail/function_order.hpp>

namespace covkit::detail {

class merged_files {
 public:
  /// Whether the record is of the revision that the sum has.
  result<void> check(const file_view& file) const { return revisions_.compare(file); }

  result<void> put(const file_view& file, const warning_handler& on_warning) {
    COVKIT_TRY(check_sizes(file));
    if (!file.empty()) COVKIT_TRY(revisions_.check(file));
    if (file.tests != nullptr) add_tests(file.tests->table->roster());
    if (file.empty()) return {};
    auto at = find_or_note(file);
    if (!at) {
      at = files_.size();
      files_.emplace_back(file, text_);
    }
    files_[*at].add(file, text_, on_warning);
    return {};
  }

  /// Also those that ran nothing.
  void add_tests(const shared_roster& tests) { rosters_.add(tests); }

  /// Adds all or nothing.
  result<void> absorb(merged_files other, const warning_handler& on_warning) {
    for (const merged_file& file : other.files_) COVKIT_TRY(check(file.about()));
    std::optional<test_table_builder> sets = other.start_sets();
    rosters_.add(other.rosters_);
    for (merged_file& file : other.files_) COVKIT_TRY(put_sum(std::move(file), sets, on_warning));
    return {};
  }

  /// With text of its own.
  merged_files copy() const {
    merged_files twin;
    twin.rosters_ = rosters_;
    std::optional<test_table_builder> sets = start_sets();
    for (const merged_file& file : files_)
      static_cast<void>(twin.put_sum(file, sets, {}));  // These agree on revisions.
    return twin;
  }

  /// `twins[i]`, if there is one, is added to file i first. Its text must be in this object's pool.
  coverage take(const crew& workers, const warning_handler& on_warning, std::span<merged_file* const> twins = {}) && {
    auto storage = std::make_shared<coverage_storage>();
    storage->data.resize(files_.size());
    storage->files.resize(files_.size());
    std::vector<std::shared_ptr<test_sum>> indexes;
    indexes.reserve(files_.size());
    for (const merged_file& file : files_) indexes.push_back(file.tests());
    // The largest go first, so that no thread is left with one at the end.
    std::vector<std::pair<std::size_t, std::size_t>> by_size(files_.size());
    for (std::size_t i = 0; i < by_size.size(); ++i) by_size[i] = {files_[i].function_count(), i};
    std::sort(by_size.rbegin(), by_size.rend());
    std::vector<function_sorter> sorters(workers.threads);
    parallel_for(by_size.size(), workers, [&](std::size_t turn, std::size_t worker) {
      const std::size_t i = by_size[turn].second;
      merged_file file = std::move(files_[i]);
      if (i < twins.size() && twins[i] != nullptr) {
        const file_view about = twins[i]->about();
        text_pool owned = text_pool::borrowing();
        file.add(std::move(*twins[i]).take(on_warning).view(about), owned, on_warning);
      }
      const file_view about = file.about();
      storage->data[i] = std::move(file).take(on_warning);
      sorters[worker].sort(storage->data[i].functions);
      if (storage->data[i].functions.fold_neighbours()) warn_saturated(on_warning, about.path);
      storage->files[i] = storage->data[i].view(about);
    });
    if (std::optional<test_table_builder> sets = start_sets()) {
      storage->tests = sets->table()->roster();
      for (std::size_t i = 0; i < indexes.size(); ++i) {
        if (!indexes[i]) continue;
        file_view& file = storage->files[i];
        file.tests = storage->marks.emplace_back(std::exchange(indexes[i], {})->finish(file, *sets)).index();
      }
    }
    std::sort(storage->files.begin(), storage->files.end(), [](const file_view& a, const file_view& b) {
      return std::tie(a.path, a.test_name) < std::tie(b.path, b.test_name);
    });
    storage->text = std::move(text_).release();
    return coverage(std::move(storage));
  }

  /// As absorb() and take(), but in parallel and with no copy of any text.
  result<coverage> take_with(merged_files other, const crew& workers, const warning_handler& on_warning) && {
    if (!rosters_.empty() || !other.rosters_.empty()) {
      COVKIT_TRY(absorb(std::move(other), on_warning));
      return std::move(*this).take(workers, on_warning);
    }
    text_.adopt(std::move(other.text_));
    std::vector<merged_file*> twins(files_.size());
    for (merged_file& file : other.files_) {
      const file_view about = file.about();
      COVKIT_TRY(check(about));
      if (const auto at = find_or_note(about)) {
        twins[*at] = &file;
      } else {
        files_.push_back(std::move(file));
      }
    }
    return std::move(*this).take(workers, on_warning, twins);
  }

 private:
  /// Nothing if there is no per-test index.
  std::optional<test_table_builder> start_sets() const {
    if (rosters_.empty()) return std::nullopt;
    return test_table_builder(rosters_.united());
  }

  /// `sets` is from the object that the file was in.
  result<void> put_sum(merged_file file, std::optional<test_table_builder>& sets, const warning_handler& on_warning) {
    const file_view about = file.about();
    const std::shared_ptr<test_sum> tests = file.tests();
    const columns sums = std::move(file).take(on_warning);
    file_view whole = sums.view(about);
    std::optional<test_marks> marks;
    if (tests) whole.tests = marks.emplace(tests->finish(whole, *sets)).index();
    return put(whole, on_warning);
  }

  static result<void> check_sizes(const file_view& file) {
    std::string_view uneven;
    for_each_kind([&](auto kind) {
      if (kind.of(file).keys.size() != kind.of(file).counts.size()) uneven = kind.singular;
    });
    if (uneven.empty()) return {};
    return error{error_code::argument, concat("the record of ", file.path, " needs one count for each ", uneven)};
  }

  /// A file that is not found must be appended next.
  std::optional<std::size_t> find_or_note(const file_view& file) {
    const std::uint64_t hash = hash_bytes(file.path) + 31 * hash_bytes(file.test_name);
    const auto at = index_.find(hash, [&](std::size_t i) { return files_[i].is_sum_of(file); });
    if (!at) index_.insert(hash, files_.size());
    return at;
  }

  std::vector<merged_file> files_;
  hash_index index_;
  text_pool text_;
  revision_register revisions_;
  roster_union rosters_;
};

}  // namespace covkit::detail
