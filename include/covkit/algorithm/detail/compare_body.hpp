// The definitions for compare.hpp.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/algorithm/detail/base_pairing.hpp>
#include <covkit/algorithm/detail/change_account.hpp>
#include <covkit/algorithm/detail/component_tally.hpp>
#include <covkit/algorithm/detail/file_comparison.hpp>
#include <covkit/algorithm/detail/patch_scope.hpp>
#include <covkit/algorithm/test_index.hpp>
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

struct file_pair {
  const file_view* now;
  file_view base;
  const file_patch* change;
};

inline void set_against_base(compared_file& file, std::vector<category>& written, const file_pair& pair,
                             std::string_view root) {
  const file_view& base = pair.base;
  if (!base.path.empty()) file.base_name = shown_name(root, base.path);
  for_each_kind([&](auto kind) {
    pair_points(kind.of(file.now), kind.of(base), *pair.change, kind.of(file), counts_of_records(kind, file));
  });
  const written_functions before = group_functions_like(base.functions, file.now.functions, file.written);
  pair_points(file.written.view(), before.view(), *pair.change, written, file.counts.functions);
  file.former_tests = former_tests_of(file, base, *pair.change);
}

inline std::vector<compared_file> compare_files(std::span<const file_pair> pairs, const compare_options& options) {
  // Grouping functions is most of the work.
  const std::vector<std::size_t> order =
      largest_first(pairs.size(), [&](std::size_t i) { return pairs[i].now->functions.size(); });
  std::vector<compared_file> files(pairs.size());
  const crew workers = crew(options.threads, options.executor).at_most(pairs.size());
  parallel_for(pairs.size(), workers, [&](std::size_t turn, std::size_t) {
    const file_pair& pair = pairs[order[turn]];
    files[order[turn]] = compare_file(*pair.now, *pair.change, options.root, [&](compared_file& file, auto& written) {
      set_against_base(file, written, pair, options.root);
    });
  });
  return files;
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

COVKIT_API result<comparison> compare(const coverage& now, const compare_options& options) {
  namespace differential = detail::differential;
  const auto made = std::make_shared<detail::comparison_data>();
  detail::comparison_data& compared = *made;
  compared.root = options.root;
  compared.has_base = options.base.has_value();
  compared.has_patch = options.patch.has_value();
  COVKIT_ASSIGN(compared.now, differential::one_record_each(index_tests(now), options.root));
  COVKIT_ASSIGN(const coverage base,
                differential::one_record_each(index_tests(options.base.value_or(coverage())), options.root));

  for (const file_view& file : compared.now.files()) detail::note_kinds(file, compared.kinds);
  detail::component_tally components(options);
  components.add_measured(compared.now);

  const patch no_patch;
  const patch& change = options.patch ? *options.patch : no_patch;
  const file_patch untouched;
  detail::patch_scope scope(change, options.root);
  if (options.patch) {
    COVKIT_ASSIGN(compared.changed_files, differential::account_for(compared.now, options));
    for (const std::string& path : options.covered_paths) scope.visit(path);
  }
  if (options.changed_points_only) {
    if (!options.patch || options.base)
      return error{error_code::argument, "changed_points_only needs a patch, and no base"};
    COVKIT_ASSIGN(compared.now, detail::changed_coverage(compared.now, scope, {}));
  }
  for (const file_view& file : base.files()) {
    const totals figures = summarize(file);
    compared.base_totals += figures;
    components.add_base(file.path, figures);
    if (file.tests != nullptr) compared.base_tests = file.tests->table;
  }
  differential::base_files bases(base, options.root);
  std::vector<differential::file_pair> pairs;
  for (const file_view& file : compared.now.files()) {
    const file_patch* const edited = scope.visit(file.path);
    const std::string_view old_path = edited ? std::string_view(edited->old_path) : file.path;
    const file_view before = old_path.empty() || file.executed_only ? file_view{} : bases.take(old_path);
    if (!options.patch) COVKIT_TRY(differential::check_same_source(file, before));
    pairs.push_back({&file, before, edited ? edited : &untouched});
  }
  compared.files = differential::compare_files(pairs, options);
  for (const compared_file& file : compared.files) compared.counts += file.counts;
  for (const file_patch& file : change.files) {
    if (file.new_path.empty()) bases.take(file.old_path);
  }
  compared.components = components.finish(compared.files, compared.changed_files);
  differential::explain_pairing(scope, compared.changed_files, options.on_warning);
  if (options.base) bases.explain(compared.files, options.on_warning);
  return comparison(made);
}

}  // namespace covkit
