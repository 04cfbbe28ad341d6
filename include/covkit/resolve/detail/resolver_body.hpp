// The functions that resolve/resolver.hpp and work.hpp declare.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/file_stream.hpp>
#include <covkit/resolve/detail/function_runs.hpp>
#include <covkit/resolve/detail/in_memory.hpp>
#include <covkit/resolve/detail/measurer.hpp>
#include <covkit/resolve/resolver.hpp>

namespace covkit::detail::covmap {

COVKIT_API result<llvm::resolver> resolver_access::prepare(std::span<const lazy_input> binaries,
                                                           const llvm::resolver_options& options, const runner& work) {
  const crew workers(options.threads, options.executor);
  COVKIT_ASSIGN(program code, program_reader(options, workers).read(binaries, work));
  return llvm::resolver(std::make_shared<const prepared>(std::move(code), options, workers, work.place));
}

COVKIT_API result<llvm::measurement> resolver_access::measure(const llvm::resolver& from,
                                                              std::span<const lazy_input> profiles,
                                                              const runner& work) {
  COVKIT_ASSIGN(auto counts, measurer(from.code_, work).measure(profiles));
  return wrap(std::move(counts));
}

COVKIT_API void resolver_access::expect_repeats(const llvm::resolver& of) { of.code_->layouts.expect_repeats(); }

COVKIT_API std::optional<function_runs> resolver_access::split(const llvm::measurement& from) {
  if (from.counts_->rules) return std::nullopt;
  return split_into_runs(*from.counts_);
}

COVKIT_API llvm::measurement resolver_access::join(const llvm::resolver& of, std::span<const std::string_view> runs) {
  return wrap(join_runs(of.code_, runs));
}

COVKIT_API result<solved_files> resolver_access::solve(const llvm::measurement& from,
                                                       const std::function<bool(std::string_view path)>& wanted,
                                                       const std::function<result<void>()>& go_on,
                                                       const warning_handler& on_warning) {
  const prepared& code = *from.counts_->code;
  const std::vector<group_ref> groups = all_groups(code);
  question asked{.groups = groups, .go_on = go_on};
  std::vector<bool>& marked = asked.paths.marked;
  for (const std::string_view path : code.paths) marked.push_back(wanted(path));
  if (std::find(marked.begin(), marked.end(), false) == marked.end()) marked.clear();
  COVKIT_ASSIGN(const std::shared_ptr<const answer> solved, answer::to(asked, *from.counts_));
  report(solved->findings(), on_warning);

  solved_files files;
  for (std::size_t i = 0; i < solved->size(); ++i) files.inputs.push_back(solved->input(i));
  const auto finishers = std::make_shared<std::vector<file_finisher>>(code.workers.threads);
  files.finish = [keep_alive = from, solved, finishers](std::size_t file, std::size_t worker,
                                                        const warning_handler& on_file_warning) {
    return solved->finish(file, (*finishers)[worker], on_file_warning);
  };
  return files;
}

COVKIT_API llvm::file_reader resolver_access::read_all(std::span<const llvm::mapping> mappings, const profile& counts,
                                                       llvm::resolve_options options) {
  return wrap(measure_plainly(mappings, counts, std::move(options))).all();
}

COVKIT_API llvm::file_reader resolver_access::wrap(std::unique_ptr<file_stream> stream) {
  return llvm::file_reader(std::move(stream));
}

COVKIT_API llvm::measurement resolver_access::wrap(std::shared_ptr<const measured> counts) {
  return llvm::measurement(std::move(counts));
}

}  // namespace covkit::detail::covmap

namespace covkit::llvm {

COVKIT_API file_reader::file_reader(std::unique_ptr<detail::covmap::file_stream> stream) noexcept
    : stream_(std::move(stream)) {}
COVKIT_API file_reader::file_reader(file_reader&& other) noexcept = default;
COVKIT_API file_reader& file_reader::operator=(file_reader&& other) noexcept = default;
COVKIT_API file_reader::~file_reader() = default;

COVKIT_API result<const file_view*> file_reader::next_if(const std::function<bool(std::string_view path)>& wanted) {
  return stream_->next_if(wanted);
}

COVKIT_API file_reader measurement::all() const {
  using detail::covmap::file_stream;
  return detail::covmap::resolver_access::wrap(std::make_unique<file_stream>(counts_, file_stream::scope::all));
}

COVKIT_API file_reader measurement::file(std::string_view path) const {
  using detail::covmap::file_stream;
  return detail::covmap::resolver_access::wrap(
      std::make_unique<file_stream>(counts_, file_stream::scope::one_file, counts_->code->find_path(path)));
}

COVKIT_API file_reader measurement::executed() const {
  using detail::covmap::file_stream;
  return detail::covmap::resolver_access::wrap(std::make_unique<file_stream>(counts_, file_stream::scope::executed));
}

COVKIT_API result<resolver> resolver::prepare(const std::vector<input_view>& binaries,
                                              const resolver_options& options) {
  if (binaries.empty()) return error{error_code::no_data, "expected at least one binary, found none"};
  const auto job = [&](auto inputs, const auto& work) {
    return detail::covmap::resolver_access::prepare(inputs, options, work);
  };
  return detail::covmap::run_in_memory(binaries, {options.threads, options.executor}, options.on_warning, job);
}

COVKIT_API std::vector<std::string> resolver::paths() const { return {code_->paths.begin(), code_->paths.end()}; }

COVKIT_API result<measurement> resolver::measure(const std::vector<input_view>& profiles) const {
  const auto job = [&](auto inputs, const auto& work) {
    return detail::covmap::resolver_access::measure(*this, inputs, work);
  };
  return detail::covmap::run_in_memory(profiles, code_->workers, code_->options.on_warning, job);
}

COVKIT_API result<measurement> resolver::measure_merged(const profile& counts) const {
  const detail::covmap::runner work{.on_warning = code_->options.on_warning};
  COVKIT_ASSIGN(auto done, detail::covmap::measurer(code_, work).measure(counts));
  return detail::covmap::resolver_access::wrap(std::move(done));
}

}  // namespace covkit::llvm
