// Differential coverage: what a change gained and lost. A comparison is also what reports are written from.
//
// A comparison keeps its coverage alive and owes nothing to the base or the patch. Test names are summed.
// Files that only the base has are in no count, as in lcov.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/categorize.hpp>

namespace covkit {

struct compared_file {
  file_view now = {};
  /// For people: relative to the root, if the file is below it.
  std::string name = {};
  /// The same for the file that it was compared with. Empty if there is none.
  std::string base_name = {};
  std::vector<edit> edits = {};
  /// One category for each point of `now`. Without a base, unchanged points are "included".
  std::vector<category> lines = {};
  std::vector<category> functions = {};
  std::vector<category> branches = {};
  std::vector<category> conditions = {};
  /// Without unreachable points. All zeros for a file that is executed_only.
  category_totals counts = {};
};

struct compare_options {
  /// The coverage before the change.
  std::optional<coverage> base = {};
  /// Without one, `base` is another run of the same source.
  std::optional<covkit::patch> patch = {};
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Hears what diff() says of the patch, warning_kind::no_common_base if no file has a base, and else
  /// warning_kind::only_in_base.
  warning_handler on_warning = {};
};

namespace detail::differential {

inline compared_file compare_file(const file_view& now, const file_view& base, const file_patch& change,
                                  std::string_view root) {
  compared_file file{now, shown_name(root, now.path), base.path.empty() ? "" : shown_name(root, base.path),
                     change.edits};
  file.lines = categorize(now.lines, base.lines, change, file.counts.lines);
  file.functions = categorize(now.functions, base.functions, change, file.counts.functions);
  file.branches = categorize(now.branches, base.branches, change, file.counts.branches);
  file.conditions = categorize(now.conditions, base.conditions, change, file.counts.conditions);
  if (now.executed_only) file.counts = {};
  return file;
}

/// One record per source file, also where two tools spell its path in two ways.
inline result<coverage> one_record_each(const coverage& data, std::string_view root) {
  std::map<std::string, std::string_view> spellings;
  for (const file_view& file : data.files()) spellings.emplace(comparable_path(root, file.path), file.path);
  if (spellings.size() == data.files().size()) return forget_test_names(data);
  merger sum;
  for (file_view file : data.files()) {
    file.path = spellings.at(comparable_path(root, file.path));
    file.test_name = {};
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
                  " and the base has ", example, ". If they should match, set --map"));
    } else if (!left_.empty()) {
      handler({warning_kind::only_in_base, concat(example, " is in the base only, and in no count"), {}, left_.size()});
    }
  }

 private:
  std::string_view root_;
  std::map<std::string, const file_view*> left_;
};

}  // namespace detail::differential

class comparison {
 public:
  comparison() = default;

  /// A coverage by itself, with no base and no patch. So every report takes a coverage too.
  comparison(const coverage& data, std::string root = {}) : now_(forget_test_names(data)), root_(std::move(root)) {
    for (const file_view& file : now_.files()) add(detail::differential::compare_file(file, {}, {}, root_));
  }

  /// Every file of the current coverage, sorted by path.
  std::span<const compared_file> files() const noexcept { return files_; }
  const category_totals& counts() const noexcept { return counts_; }
  const std::string& root() const noexcept { return root_; }
  bool has_base() const noexcept { return has_base_; }
  bool has_patch() const noexcept { return has_patch_; }

 private:
  friend result<comparison> compare(const coverage& now, const compare_options& options);

  void add(compared_file file) {
    counts_ += file.counts;
    files_.push_back(std::move(file));
  }

  coverage now_;
  std::string root_;
  std::vector<compared_file> files_;
  category_totals counts_;
  bool has_base_ = false;
  bool has_patch_ = false;
};

/// Follows renames. Functions pair by name; one that starts on an added line is new.
/// Without a patch, a file whose checksums or version differ from the base's is an error.
inline result<comparison> compare(const coverage& now, const compare_options& options) {
  namespace differential = detail::differential;
  comparison compared;
  compared.root_ = options.root;
  compared.has_base_ = options.base.has_value();
  compared.has_patch_ = options.patch.has_value();
  COVKIT_ASSIGN(compared.now_, differential::one_record_each(now, options.root));
  COVKIT_ASSIGN(const coverage base, differential::one_record_each(options.base.value_or(coverage()), options.root));

  const patch no_patch;
  const patch& change = options.patch ? *options.patch : no_patch;
  const file_patch untouched;
  detail::patch_scope scope(change, options.root);
  differential::base_files bases(base, options.root);
  for (const file_view& file : compared.now_.files()) {
    const file_patch* const edited = scope.visit(file.path);
    const std::string_view old_path = edited ? std::string_view(edited->old_path) : file.path;
    const file_view before = old_path.empty() || file.executed_only ? file_view{} : bases.take(old_path);
    if (!options.patch) COVKIT_TRY(differential::check_same_source(file, before));
    compared.add(differential::compare_file(file, before, edited ? *edited : untouched, options.root));
  }
  for (const file_patch& file : change.files) {
    if (file.new_path.empty()) bases.take(file.old_path);
  }
  scope.explain(options.on_warning);
  if (options.base) bases.explain(compared.files(), options.on_warning);
  return compared;
}

}  // namespace covkit
