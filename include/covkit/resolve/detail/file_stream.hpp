// What is behind a file_reader. It solves nothing until it is read.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/answer.hpp>

namespace covkit::detail::covmap {

class file_stream {
 public:
  using path_filter = std::function<bool(std::string_view path)>;
  enum class scope : std::uint8_t { all, one_file, executed };

  /// `path` is for scope::one_file, and may be `none`.
  file_stream(std::shared_ptr<const measured> counts, scope asked, std::uint32_t path = none)
      : counts_(std::move(counts)),
        code_(*counts_->code),
        scope_(asked),
        next_path_(asked == scope::one_file ? path : 0),
        end_path_(asked != scope::one_file ? static_cast<std::uint32_t>(code_.paths.size())
                  : path == none           ? none
                                           : path + 1) {}

  result<const file_view*> next_if(const path_filter& wanted) {
    COVKIT_TRY(status_);
    result<const file_view*> file = advance(wanted);
    if (!file) status_ = file.error();
    return file;
  }

 private:
  result<const file_view*> advance(const path_filter& wanted) {
    while (next_path_ < end_path_) {
      // A function is solved again for each file that it reaches into, so in the end one pass over all is cheaper.
      const bool at_once = scope_ == scope::all && (!wanted || solved_ > code_.group_count());
      if (!whole_ && (at_once || scope_ == scope::executed)) COVKIT_TRY(solve_whole());
      if (whole_) {
        while (next_file_ < answer_->size() && answer_->path(next_file_) < next_path_) ++next_file_;
        if (next_file_ == answer_->size()) break;
        next_path_ = answer_->path(next_file_);
      }
      const std::uint32_t path = next_path_++;
      if (wanted && !wanted(code_.paths[path])) continue;
      if (!whole_) COVKIT_TRY(solve_one(path));
      if (answer_->size() == 0) continue;
      COVKIT_ASSIGN(const file_view* file, answer_->finish(next_file_, finisher_, code_.options.on_warning));
      if (!file->empty()) return file;
    }
    report(std::exchange(findings_, {}), code_.options.on_warning);
    return nullptr;
  }

  result<void> solve_whole() {
    COVKIT_ASSIGN(answer_, scope_ == scope::executed ? answer_executed(*counts_) : answer_all());
    whole_ = true;
    findings_ = {};
    report(answer_->findings(), code_.options.on_warning);
    return {};
  }

  result<std::unique_ptr<answer>> answer_all() const {
    const std::vector<group_ref> groups = all_groups(code_);
    return answer::to({groups}, *counts_);
  }

  result<void> solve_one(std::uint32_t path) {
    const std::span<const group_ref> groups = code_.groups_in(path);
    solved_ += groups.size();
    COVKIT_ASSIGN(answer_, answer::to({groups, {path}}, *counts_));
    absorb(findings_, answer_->findings());
    // Whoever asks for one file has no reason to read on to the end.
    if (scope_ == scope::one_file) report(std::exchange(findings_, {}), code_.options.on_warning);
    return {};
  }

  std::shared_ptr<const measured> counts_;
  const prepared& code_;
  scope scope_;
  std::uint32_t next_path_;
  std::uint32_t end_path_;
  result<void> status_;

  std::unique_ptr<answer> answer_;
  /// The answer is for all files of the scope, and not just for the latest one.
  bool whole_ = false;
  std::size_t next_file_ = 0;
  /// Of the files that were solved one by one: how many functions that took, and what is yet to be reported.
  std::size_t solved_ = 0;
  match_findings findings_;
  file_finisher finisher_;
};

}  // namespace covkit::detail::covmap
