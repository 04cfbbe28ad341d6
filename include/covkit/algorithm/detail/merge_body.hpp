// The definitions for merge.hpp.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_files.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/warning_log.hpp>

namespace covkit {
namespace detail {

/// It shares the points of `data`.
inline coverage without_tests(const coverage& data) {
  if (!coverage_access::roster(data)) return data;
  struct storage : coverage_records {
    coverage points;
  };
  const auto made = std::make_shared<storage>();
  made->points = data;
  for (file_view file : data.files()) {
    file.tests = nullptr;
    made->files.push_back(file);
  }
  return coverage(made);
}

}  // namespace detail

COVKIT_API void merger::disposer::operator()(detail::merged_files* files) const noexcept { delete files; }

COVKIT_API detail::merged_files& merger::files() {
  if (!files_) files_.reset(new detail::merged_files);
  return *files_;
}

COVKIT_API result<void> merger::put(const file_view& file) { return files().put(file, on_warning_); }

COVKIT_API result<void> merger::add(const coverage& input) {
  for (const file_view& file : input.files()) COVKIT_TRY(files().check(file));
  files().add_tests(detail::coverage_access::roster(input));
  return feed(input.read(), *this);
}

COVKIT_API result<void> merger::absorb(merger& other) {
  auto from = std::move(other.files_);
  if (!from) return {};
  if (files_) return files_->absorb(std::move(*from), on_warning_);
  files_ = std::move(from);
  return {};
}

COVKIT_API coverage merger::sum_so_far() const { return files_ ? files_->copy().take({}, {}) : coverage(); }

COVKIT_API coverage merger::take() {
  const auto from = std::move(files_);
  return from ? std::move(*from).take({}, on_warning_) : coverage();
}

COVKIT_API result<coverage> detail::merger_access::take_all(std::span<merger* const> parts, const crew& workers) {
  if (parts.empty()) return coverage();
  std::size_t gap = 1;
  for (; 2 * gap < parts.size(); gap *= 2) {
    std::vector<result<void>> outcomes((parts.size() + gap - 1) / (2 * gap));
    parallel_for(outcomes.size(), workers, [&](std::size_t pair, std::size_t) {
      outcomes[pair] = parts[2 * gap * pair]->absorb(*parts[2 * gap * pair + gap]);
    });
    for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
  }
  const auto emptied = [](merger& part) {
    const auto files = std::move(part.files_);
    return files ? std::move(*files) : merged_files();
  };
  merged_files second = parts.size() == 1 ? merged_files() : emptied(*parts[gap]);
  return emptied(*parts[0]).take_with(std::move(second), workers, parts[0]->on_warning_);
}

COVKIT_API result<coverage> merge(std::span<const coverage> parts, const merge_options& options) {
  detail::warning_log warnings;
  const detail::crew workers = detail::crew(options.threads, options.executor).at_most(parts.size());
  std::vector<merger> sums;
  sums.reserve(workers.threads);
  for (std::size_t i = 0; i < workers.threads; ++i) sums.emplace_back(warnings.handler());
  std::vector<result<void>> outcomes(parts.size());
  detail::parallel_for(parts.size(), workers,
                       [&](std::size_t part, std::size_t worker) { outcomes[part] = sums[worker].add(parts[part]); });
  for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
  std::vector<merger*> all(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) all[i] = &sums[i];
  result<coverage> merged = detail::merger_access::take_all(all, workers);
  warnings.flush(options.on_warning);
  return merged;
}

COVKIT_API coverage with_test_name(const coverage& data, std::string_view name, const warning_handler& on_warning) {
  const auto files = data.files();
  if (std::all_of(files.begin(), files.end(), [&](const file_view& file) { return file.test_name == name; })) {
    return detail::without_tests(data);
  }
  merger sum(on_warning);
  for (file_view file : files) {
    file.test_name = name;
    file.tests = nullptr;
    static_cast<void>(sum.put(file));  // The records of one coverage agree on revisions.
  }
  return sum.take();
}

COVKIT_API coverage forget_test_names(const coverage& data) { return with_test_name(data, {}); }

}  // namespace covkit
