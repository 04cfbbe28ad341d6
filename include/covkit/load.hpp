// Reads any mix of inputs into one coverage, in parallel. This is the one place that knows every format.
//
// An input is a file, a folder, "-" for standard input, or "@FILE" for a list. Files are recognised by
// content. A folder is searched for compiler output only, so that an old report in it is not counted twice.
// The result is the same for any order of the inputs and any number of threads.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/diff.hpp>
#include <covkit/codec/inflate.hpp>
#include <covkit/load/detail/callgrind_inputs.hpp>
#include <covkit/load/detail/cobertura_inputs.hpp>
#include <covkit/load/detail/gcov_inputs.hpp>
#include <covkit/load/detail/llvm_inputs.hpp>
#include <covkit/load/detail/marker_step.hpp>
#include <covkit/load/detail/tracefile_inputs.hpp>
#include <covkit/load/options.hpp>

namespace covkit {
namespace detail {

class loader {
 public:
  explicit loader(const load_options& options) : options_(options), context_(options) {}

  result<coverage> run(const std::vector<std::string>& names) {
    result<coverage> loaded = read_all(names);
    context_.flush_warnings();
    if (loaded) context_.rules().warn_unused();
    return loaded;
  }

 private:
  /// These make sense only together with other inputs, so they wait for a second pass.
  enum class family : std::uint8_t { none, gcov, llvm, callgrind };

  static family family_by_name(std::string_view name) noexcept {
    if (name.ends_with(".gcno") || name.ends_with(".gcda")) return family::gcov;
    return name.ends_with(".profraw") ? family::llvm : family::none;
  }

  /// The name decides last, so that a damaged file gets its error from the right reader.
  static family family_of(std::string_view bytes, std::string_view name) {
    if (is_gcov_file(bytes)) return family::gcov;
    if (is_callgrind(bytes)) return family::callgrind;
    return is_llvm_input(bytes) ? family::llvm : family_by_name(name);
  }

  result<coverage> read_all(const std::vector<std::string>& names) {
    COVKIT_TRY(find_inputs(names));
    families_.resize(inputs_.size());
    pieces_.resize(inputs_.size());
    COVKIT_TRY(
        context_.run("reading", inputs_.size(), [this](std::size_t i, load_task& task) { return read(i, task); }));
    COVKIT_TRY(read_pieces());
    if (const auto files = members(family::gcov); !files.empty()) COVKIT_TRY(load_gcov(context_, files));
    if (const auto files = members(family::llvm); !files.empty()) COVKIT_TRY(load_llvm(context_, files));
    COVKIT_ASSIGN(coverage all, join());
    if (const auto files = members(family::callgrind); !files.empty()) {
      COVKIT_TRY(load_callgrind(context_, files, all));
      COVKIT_ASSIGN(const coverage executed, join());
      COVKIT_ASSIGN(all, both(all, executed));
    }
    if (!context_.rules().saw_path() && !options_.allow_empty) {
      return error{error_code::no_data, "the input holds no coverage data", {names.size() == 1 ? names[0] : ""}};
    }
    return options_.exception_branches ? all : drop_exception_branches(all);
  }

  result<void> find_inputs(const std::vector<std::string>& names) {
    const auto compiler_output = [](std::string_view name) { return family_by_name(name) != family::none; };
    COVKIT_ASSIGN(expanded_inputs found,
                  expand_inputs(names, compiler_output, {options_.subfolders, options_.follow_links}));
    for (const std::string& folder : found.empty_folders) {
      const error nothing{
          error_code::no_data,
          "the folder holds no .gcno, .gcda or .profraw file; name reports such as tracefiles one by one",
          {folder}};
      if (options_.allow_empty) {
        warn(context_.on_warning(), warning_kind::empty_input, nothing.message, nothing.where);
      } else {
        COVKIT_TRY(context_.skip(nothing));
      }
    }
    inputs_ = std::move(found.files);
    return {};
  }

  result<void> read(std::size_t index, load_task& task) {
    input_entry& from = inputs_[index];
    if (!from.folder.empty()) {
      families_[index] = family_by_name(from.path);
      return {};
    }
    COVKIT_ASSIGN(input_file file, from.open(options_.mode));
    const bool compressed = is_gzip(file.bytes());
    if (compressed) {
      COVKIT_ASSIGN(std::string plain, gunzip(file.bytes(), task.reading(from.name())));
      file = input_file(std::move(plain));
    }
    COVKIT_ASSIGN(file, decode_text(file, from.name()));
    const std::string_view bytes = file.bytes();
    if (is_tracefile(bytes)) return read_or_cut(index, task, file);
    if (is_cobertura(bytes)) return read_cobertura(task, from, bytes);
    if (is_gcov_text(bytes)) return read_gcov_text(task, from, bytes);
    families_[index] = family_of(bytes, from.path);
    if (families_[index] != family::none) {
      if (compressed || from.path == "-" || !is_regular_file(from.path)) from.content = file;
      return {};
    }
    if (trim(without_bom(bytes)).empty()) {
      warn(task.reading({}).on_warning, warning_kind::empty_input, "the file is empty; was its test killed?",
           {from.name()});
    }
    return read_tracefile(task, {from.name(), file, bytes});
  }

  /// With few inputs, only pieces keep all threads busy. With keep_going a file must fail as a whole.
  result<void> read_or_cut(std::size_t index, load_task& task, const input_file& file) {
    const std::size_t threads = context_.threads();
    const bool whole = inputs_.size() >= 2 * threads || options_.keep_going;
    const std::size_t share = std::max<std::size_t>(threads / inputs_.size(), 1);
    std::vector<tracefile_piece> pieces = cut_tracefile(inputs_[index].name(), file, whole ? 1 : threads, share);
    if (pieces.size() == 1) return read_tracefile(task, pieces[0]);
    pieces_[index] = std::move(pieces);
    return {};
  }

  result<void> read_pieces() {
    std::vector<tracefile_piece> all;
    for (const auto& pieces : std::exchange(pieces_, {})) all.insert(all.end(), pieces.begin(), pieces.end());
    return context_.run("reading", all.size(), [&](std::size_t i, load_task& task) {
      const tracefile_piece piece = std::move(all[i]);
      return read_tracefile(task, piece);
    });
  }

  std::vector<input_entry> members(family wanted) {
    std::vector<input_entry> files;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (families_[i] == wanted) files.push_back(std::move(inputs_[i]));
    }
    return files;
  }

  result<coverage> join() {
    COVKIT_ASSIGN(const coverage reported, context_.join(&partial_result::reported));
    COVKIT_ASSIGN(coverage compiled, context_.join(&partial_result::compiled));
    if (options_.markers && !compiled.empty()) {
      COVKIT_ASSIGN(compiled, apply_markers_step(context_, compiled));
    }
    return both(reported, compiled);
  }

  result<coverage> both(const coverage& a, const coverage& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const coverage parts[] = {a, b};
    return merge(parts, {.threads = 1, .on_warning = context_.on_warning()});
  }

  const load_options& options_;
  load_context context_;
  std::vector<input_entry> inputs_;
  std::vector<family> families_;
  std::vector<std::vector<tracefile_piece>> pieces_;
};

}  // namespace detail

/// Fails if the inputs hold no coverage at all. The result may still be empty after the filters.
inline result<coverage> load(const std::vector<std::string>& inputs, const load_options& options = {}) {
  return detail::loader(options).run(inputs);
}

}  // namespace covkit

// Last, since it builds on load().
#include <covkit/load/change.hpp>
