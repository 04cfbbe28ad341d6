// What a merger holds: a running sum for each source file and test name, their text, and their revisions.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_file.hpp>
#include <covkit/algorithm/detail/revision_register.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/model/detail/coverage_storage.hpp>
#include <covkit/model/detail/function_order.hpp>
#include <covkit/model/detail/merged_index.hpp>

namespace covkit::detail {

class merged_files {
 public:
  bool empty() const noexcept { return files_.empty(); }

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
    if (file.tests != nullptr && file.test_name.empty() && !tests_->follows(*at)) {
      tests_->add(*at, files_[*at].so_far(on_warning));  // That ran outside any test.
    }
    if (tests_ && tests_->follows(*at)) tests_->add(*at, file);
    files_[*at].add(file, text_, on_warning);
    return {};
  }

  /// Also those that ran nothing.
  void add_tests(const shared_roster& tests) {
    if (!tests) return;
    if (!tests_) tests_ = tests->make_index();
    tests_->add_tests(tests);
  }

  /// Adds all or nothing.
  result<void> absorb(merged_files other, const warning_handler& on_warning) {
    for (const merged_file& file : other.files_) COVKIT_TRY(check(file.about()));
    return put_sums(std::move(other.files_), other.tests_.get(), on_warning);
  }

  /// With text of its own.
  merged_files copy() const {
    merged_files twin;
    static_cast<void>(twin.put_sums(files_, tests_.get(), {}));  // These agree on revisions.
    return twin;
  }

  /// `twins[i]`, if there is one, is added to file i first. Its text must be in this object's pool.
  coverage take(const crew& workers, const warning_handler& on_warning, std::span<merged_file* const> twins = {}) && {
    auto storage = std::make_shared<coverage_storage>();
    storage->data.resize(files_.size());
    storage->files.resize(files_.size());
    const std::vector<std::size_t> order =
        largest_first(files_.size(), [&](std::size_t i) { return files_[i].function_count(); });
    parallel_for(order.size(), workers, [&](std::size_t turn, std::size_t) {
      const std::size_t i = order[turn];
      merged_file file = std::move(files_[i]);
      if (i < twins.size() && twins[i] != nullptr) {
        const file_view about = twins[i]->about();
        text_pool owned = text_pool::borrowing();
        file.add(std::move(*twins[i]).take(on_warning).view(about), owned, on_warning);
      }
      const file_view about = file.about();
      storage->data[i] = std::move(file).take(on_warning);
      function_sorter().sort(storage->data[i].functions);
      if (storage->data[i].functions.fold_neighbours()) warn_saturated(on_warning, about.path);
      storage->files[i] = storage->data[i].view(about);
    });
    if (tests_) tests_->mark(*storage);
    storage->sort_files();
    storage->text = std::move(text_).release();
    return coverage(std::move(storage));
  }

  /// As absorb() and take(), but in parallel and with no copy of any text.
  result<coverage> take_with(merged_files other, const crew& workers, const warning_handler& on_warning) && {
    if (tests_ || other.tests_) {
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
  /// `tests` is the index of the object that the files were in, if it had one.
  result<void> put_sums(std::vector<merged_file> files, const merged_index* tests, const warning_handler& on_warning) {
    coverage_storage sums;
    for (merged_file& file : files) {
      const file_view about = file.about();
      sums.files.push_back(sums.data.emplace_back(std::move(file).take(on_warning)).view(about));
    }
    if (tests != nullptr) tests->mark(sums);
    add_tests(sums.tests);
    for (std::size_t i = 0; i < sums.files.size(); ++i) {
      COVKIT_TRY(put(sums.files[i], on_warning));
      sums.data[i] = {};
    }
    return {};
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
    return index_.find_or_insert(hash, files_.size(), [&](std::size_t i) { return files_[i].is_sum_of(file); });
  }

  std::vector<merged_file> files_;
  hash_index index_;
  text_pool text_;
  revision_register revisions_;
  std::unique_ptr<merged_index> tests_;
};

}  // namespace covkit::detail
