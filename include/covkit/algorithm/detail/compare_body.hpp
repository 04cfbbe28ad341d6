// The definitions for compare.hpp.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/detail/categorize.hpp>
#include <covkit/algorithm/detail/change_account.hpp>
#include <covkit/algorithm/detail/component_tally.hpp>
#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit {
namespace detail::differential {

/// Lines that the same tests ran are one entry.
inline std::vector<lost_lines> former_tests_of(const compared_file& file, const file_view& base,
                                               const file_patch& change) {
  std::vector<lost_lines> found;
  // A tracefile often has one name for a whole suite, which tells nothing.
  if (base.tests == nullptr || base.tests->table->roster()->names.size() < 2) return found;
  std::map<std::size_t, std::size_t> by_set;
  const partners now_at = find_partners(file.now.lines, base.lines, change);
  for (std::size_t i = 0; i < now_at.size(); ++i) {
    const std::optional<std::size_t> at = now_at[i];
    const test_set tests = tests_of(base, point_kind::lines, i);
    if (!at || file.lines[*at] != category::lost || tests.empty()) continue;
    const auto [entry, fresh] = by_set.try_emplace(tests.id(), found.size());
    if (fresh) found.push_back({{}, tests});
    found[entry->second].lines.push_back(file.now.lines.keys[*at]);
  }
  return found;
}

inline compared_file compare_file(const file_view& now, const file_view& base, const file_patch& change,
                                  std::string_view root) {
  compared_file file{now, shown_name(root, now.path), base.path.empty() ? "" : shown_name(root, base.path),
                     change.edits};
  for_each_kind(
      [&](auto kind) { kind.of(file) = categorize(kind.of(now), kind.of(base), change, kind.of(file.counts)); });
  file.counts.instances = std::exchange(file.counts.functions, {});
  const written_functions& written = file.written = group_functions(now.functions);
  categorize(written.view(), group_functions_like(base.functions, now.functions, written).view(), change,
             file.counts.functions);
  if (now.executed_only) file.counts = {};
  file.former_tests = former_tests_of(file, base, change);
  return file;
}

struct file_pair {
  const file_view* now;
  file_view base;
  const file_patch* change;
};

inline std::vector<compared_file> compare_files(std::span<const file_pair> pairs, const compare_options& options) {
  // Grouping functions is most of the work.
  const std::vector<std::size_t> order =
      largest_first(pairs.size(), [&](std::size_t i) { return pairs[i].now->functions.size(); });
  std::vector<compared_file> files(pairs.size());
  const crew workers = crew(options.threads, options.executor).at_most(pairs.size());
  parallel_for(pairs.size(), workers, [&](std::size_t turn, std::size_t) {
    const file_pair& pair = pairs[order[turn]];
    files[order[turn]] = compare_file(*pair.now, pair.base, *pair.change, options.root);
  });
  return files;
}

/// One record per source file, also where two tools spell its path in two ways.
inline result<coverage> one_record_each(const coverage& data, std::string_view root) {
  std::map<std::string, std::string_view> spellings;
  for (const file_view& file : data.files()) spellings.emplace(comparable_path(root, file.path), file.path);
  coverage indexed = index_tests(data);
  if (spellings.size() == indexed.files().size()) return indexed;
  merger sum;
  for (file_view file : indexed.files()) {
    file.path = spellings.at(comparable_path(root, file.path));
    COVKIT_TRY(sum.put(file));
  }
  return sum.take();
}

inline result<void> check_same_source(const file_view& now, const file_view& base) {
  bool differ = !now.version.empty() && !base.version.empty() && now.version != base.version;
  auto old = base.checksums.begin();
  for (const line_checksum& checksum : now.checksums) {
    while (old != base.checksums.end() && old->line < checksum.line) ++old;
    differ |= old != base.checksums.end() && old->line == checksum.line && old->text != checksum.text;
  }
  if (!differ) return {};
  return error{error_code::mismatch,
               concat("the base has another revision of ", now.path, "; give the change between the two as a patch")};
}

/// The files of a base, and which of them are accounted for.
class base_files {
 public:
  base_files(const coverage& base, std::string_view root) : root_(root) {
    for (const file_view& file : base.files()) {
      if (!file.executed_only) left_.emplace(comparable_path(root, file.path), &file);
    }
  }

  /// An empty view if the base has no such file.
  file_view take(std::string_view path) {
    const auto found = left_.extract(comparable_path(root_, path));
    return found ? *found.mapped() : file_view{};
  }

  void explain(std::span<const compared_file> files, const warning_handler& handler) const {
    if (!handler || files.empty()) return;
    const std::string_view example = left_.empty() ? "no other file with a rate" : left_.begin()->second->path;
    if (std::all_of(files.begin(), files.end(), [](const compared_file& file) { return file.base_name.empty(); })) {
      warn(handler, warning_kind::no_common_base,
           concat("no file can be compared with the base: the coverage has ", files.front().now.path,
                  " and the base has ", example));
    } else if (!left_.empty()) {
      handler({warning_kind::only_in_base, concat(example, " is in the base only, and in no count"), {}, left_.size()});
    }
  }

 private:
  std::string_view root_;
  std::map<std::string, const file_view*> left_;
};

/// A file that noise filters have emptied is excluded.
inline result<std::vector<changed_file>> account_for(const coverage& now, const compare_options& options) {
  COVKIT_ASSIGN(const coverage measured,
                options.unfiltered ? one_record_each(*options.unfiltered, options.root) : result<coverage>(now));
  std::set<std::string> left;
  for (const file_view& file : now.files()) {
    if (options.unfiltered) left.insert(comparable_path(options.root, file.path));
  }
  const change_account account(measured, options);
  std::vector<changed_file> files;
  for (const file_patch& change : options.patch->files) {
    changed_file& file = files.emplace_back(account.of(change));
    const bool emptied = options.unfiltered && !left.contains(comparable_path(options.root, file.name));
    if (emptied && file.status == change_status::measured) file.status = change_status::excluded;
  }
  return files;
}

/// The account of the changed files knows more than their paths, so it has the last word.
inline void explain_pairing(const patch_scope& scope, std::span<const changed_file> files,
                            const warning_handler& handler) {
  if (!handler) return;
  const bool lacks_data = std::any_of(
      files.begin(), files.end(), [](const changed_file& file) { return file.status == change_status::unmeasured; });
  bool root_is_wrong = false;
  scope.explain([&](const warning& note) {
    root_is_wrong = note.kind == warning_kind::wrong_root;
    if (root_is_wrong || (note.kind == warning_kind::no_common_path && lacks_data)) handler(note);
  });
  if (!root_is_wrong) warn_of_doubts(files, handler);
}

}  // namespace detail::differential

COVKIT_API comparison::comparison() = default;
COVKIT_API comparison::comparison(const comparison&) = default;
COVKIT_API comparison::comparison(comparison&&) noexcept = default;
COVKIT_API comparison& comparison::operator=(const comparison&) = default;
COVKIT_API comparison& comparison::operator=(comparison&&) noexcept = default;
COVKIT_API comparison::~comparison() = default;

COVKIT_API comparison::comparison(const coverage& data, std::string root) : root_(std::move(root)) {
  // Two spellings whose checksums conflict are not one file after all, so they keep a row each.
  const result<coverage> united = detail::differential::one_record_each(data, root_);
  now_ = united ? *united : index_tests(data);
  for (const file_view& file : now_.files()) add(detail::differential::compare_file(file, {}, {}, root_));
  for (const file_view& file : now_.files()) detail::note_kinds(file, kinds_);
}

COVKIT_API void comparison::add(compared_file file) {
  counts_ += file.counts;
  files_.push_back(std::move(file));
}

COVKIT_API result<comparison> compare(const coverage& now, const compare_options& options) {
  namespace differential = detail::differential;
  comparison compared;
  compared.root_ = options.root;
  compared.has_base_ = options.base.has_value();
  compared.has_patch_ = options.patch.has_value();
  COVKIT_ASSIGN(compared.now_, differential::one_record_each(now, options.root));
  COVKIT_ASSIGN(const coverage base, differential::one_record_each(options.base.value_or(coverage()), options.root));

  for (const file_view& file : compared.now_.files()) detail::note_kinds(file, compared.kinds_);
  detail::component_tally components(options);
  components.add_measured(compared.now_);

  const patch no_patch;
  const patch& change = options.patch ? *options.patch : no_patch;
  const file_patch untouched;
  detail::patch_scope scope(change, options.root);
  if (options.patch) {
    COVKIT_ASSIGN(compared.changed_files_, differential::account_for(compared.now_, options));
    for (const std::string& path : options.covered_paths) scope.visit(path);
  }
  if (options.changed_points_only) {
    if (!options.patch || options.base)
      return error{error_code::argument, "changed_points_only needs a patch, and no base"};
    COVKIT_ASSIGN(compared.now_, detail::changed_coverage(compared.now_, scope, {}));
  }
  for (const file_view& file : base.files()) {
    const totals figures = summarize(file);
    compared.base_totals_ += figures;
    components.add_base(file.path, figures);
    if (file.tests != nullptr) compared.base_tests_ = file.tests->table;
  }
  differential::base_files bases(base, options.root);
  std::vector<differential::file_pair> pairs;
  for (const file_view& file : compared.now_.files()) {
    const file_patch* const edited = scope.visit(file.path);
    const std::string_view old_path = edited ? std::string_view(edited->old_path) : file.path;
    const file_view before = old_path.empty() || file.executed_only ? file_view{} : bases.take(old_path);
    if (!options.patch) COVKIT_TRY(differential::check_same_source(file, before));
    pairs.push_back({&file, before, edited ? edited : &untouched});
  }
  for (compared_file& file : differential::compare_files(pairs, options)) compared.add(std::move(file));
  for (const file_patch& file : change.files) {
    if (file.new_path.empty()) bases.take(file.old_path);
  }
  compared.components_ = components.finish(compared.files_, compared.changed_files_);
  differential::explain_pairing(scope, compared.changed_files_, options.on_warning);
  if (options.base) bases.explain(compared.files(), options.on_warning);
  return compared;
}

}  // namespace covkit
