// The definitions for reader.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/format/coveragepy/detail/summary_fit.hpp>
#include <covkit/format/coveragepy/reader.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::coveragepy_json {

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options, source_provider source)
      : json_(text, std::move(options)), entries_(json_), source_(std::move(source)) {}

  result<const file_view*> next(const path_test& wanted) override {
    if (!std::exchange(opened_, true)) {
      json_.open_object();
      json_.find_member("files", "the JSON of coverage.py");
      json_.open_object();
    }
    while (given_ < file_.contexts.size()) {
      const context& test = file_.contexts[given_++];
      if (!test.name.empty() && wanted(path_)) return build_test(test);
    }
    while (const auto key = json_.next_key()) {
      path_ = fold_path(*key);
      json_.forget_strings();
      passed(json_.position());
      if (path_.empty()) json_.lacks("the path of a source file");
      if (json_.ok() && wanted(path_)) return read_file();
      json_.skip();
    }
    json_.close_object();
    COVKIT_TRY(json_.finish());
    return nullptr;
  }

 private:
  /// What is known of a line that ran.
  struct statement {
    bool in_test = false;
    bool outside_tests = false;
    /// Its function's position in functions_, plus 1.
    std::size_t owner = 0;
  };

  result<const file_view*> read_file() {
    file_ = entries_.read();
    given_ = 0;
    COVKIT_TRY(json_.status());
    if (const std::uint64_t guessed = fit_lines(file_, path_, source_); guessed != 0) {
      json_.note(warning_kind::totals_differ,
                 concat(path_, " lists ", counted(guessed, "line"), " that coverage.py does not count, such as ",
                        "docstrings, and its source does not show which; the first that ran are left out"));
    }
    if (!fit_branches(file_)) {
      json_.note(warning_kind::totals_differ,
                 concat(path_, " does not list the branches that its summary counts, so their totals differ"));
    }
    describe_statements();

    builder_.start({.path = path_});
    std::vector<bool> entered(functions_.size());
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      const bool counts_here = statements_[i].outside_tests || !statements_[i].in_test;
      builder_.add_line(file_.executed[i], counts_here ? 1 : 0);
      if (counts_here && statements_[i].owner != 0) entered[statements_[i].owner - 1] = true;
    }
    for (const std::uint32_t line : file_.missing) builder_.add_line(line, 0);
    for (std::size_t i = 0; i < functions_.size(); ++i) builder_.add(functions_[i], entered[i] ? 1 : 0);
    add_branches();
    return builder_.finish(json_.options().on_warning);
  }

  /// Null for a line that is no statement, or did not run. Contexts name such lines too.
  statement* find(std::uint32_t line) noexcept {
    const std::uint32_t* const first = file_.executed.data();
    const auto at = static_cast<std::size_t>(std::lower_bound(first, first + statements_.size(), line) - first);
    return at < statements_.size() && first[at] == line ? &statements_[at] : nullptr;
  }

  void describe_statements() {
    statements_.assign(file_.executed.size(), {});
    for (const context& test : file_.contexts) {
      for (const std::uint32_t line : test.lines) {
        if (statement* const found = find(line)) (test.name.empty() ? found->outside_tests : found->in_test) = true;
      }
    }
    functions_.clear();
    for (const named_function& each : file_.functions) {
      if (each.name.empty()) continue;  // That is the module.
      std::uint32_t first = each.missing.empty() ? UINT32_MAX : each.missing.front();
      std::uint32_t last = each.missing.empty() ? 0 : each.missing.back();
      for (const std::uint32_t line : each.executed) {
        statement* const found = find(line);
        if (found == nullptr) continue;
        found->owner = functions_.size() + 1;
        first = std::min(first, line);
        last = std::max(last, line);
      }
      if (last != 0) functions_.push_back({each.name, each.start_line != 0 ? each.start_line : first, last});
    }
    last_test_.assign(functions_.size(), nullptr);
  }

  void add_branches() {
    texts_ = {};
    branch key;
    for (const arc& each : file_.arcs) {
      key = {.line = each.from,
             .id = each.from == key.line ? key.id + 1 : 0,
             .evaluated = each.taken || has_line(file_.executed, each.from)};
      key.text = each.to <= 0              ? "to exit"
                 : each.to == unlisted_end ? "no branch"
                                           : texts_.keep(concat("to line ", each.to));
      builder_.add(key, each.taken ? 1 : 0);
    }
  }

  result<const file_view*> build_test(const context& test) {
    builder_.start({.path = path_, .test_name = test.name});
    for (const std::uint32_t line : test.lines) {
      const statement* const found = find(line);
      if (found == nullptr) continue;
      builder_.add_line(line, 1);
      if (found->owner != 0 && std::exchange(last_test_[found->owner - 1], &test) != &test) {
        builder_.add(functions_[found->owner - 1], 1);
      }
    }
    return builder_.finish(json_.options().on_warning);
  }

  json_report json_;
  entry_reader entries_;
  source_provider source_;
  bool opened_ = false;
  std::string path_;
  entry file_;
  /// How many of the file's contexts have had their record.
  std::size_t given_ = 0;
  /// One for each of the executed lines.
  std::vector<statement> statements_;
  std::vector<function> functions_;
  /// For each function, the last context that entered it.
  std::vector<const context*> last_test_;
  string_arena texts_;
  file_builder builder_;
};

}  // namespace covkit::detail::coveragepy_json

COVKIT_API covkit::coveragepy::reader::reader(std::string_view text, read_options options, source_provider source)
    : report_reader(std::make_unique<detail::coveragepy_json::parser>(text, std::move(options), std::move(source))) {}
