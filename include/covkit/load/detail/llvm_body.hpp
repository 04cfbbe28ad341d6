// The definition for load/llvm.hpp: it gives the files to an llvm::resolver, and its records to the sum.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/llvm_search.hpp>
#include <covkit/load/detail/llvm_tests.hpp>
#include <covkit/load/detail/thin_archive.hpp>
#include <covkit/load/extras.hpp>
#include <covkit/load/llvm.hpp>
#include <covkit/resolve/detail/profile_inputs.hpp>
#include <covkit/resolve/detail/work.hpp>
#include <covkit/resolve/resolver.hpp>

namespace covkit {
namespace detail {

inline bool is_llvm_code(std::string_view bytes) noexcept { return is_binary(bytes) || is_hip_input(bytes); }
inline bool is_llvm_input(std::string_view bytes) { return is_llvm_code(bytes) || is_profile(bytes); }

class llvm_loader {
 public:
  explicit llvm_loader(load_context& context) : context_(context), options_(context.options()) {}

  result<void> run(const std::vector<input_entry>& files) {
    COVKIT_TRY(sort_out(files));
    const std::size_t named = binaries_.size();
    COVKIT_TRY(find_more_binaries());
    std::vector<covmap::lazy_input> inputs;
    for (const input_entry& each : binaries_) {
      covmap::lazy_input& input = inputs.emplace_back(lazy(each));
      input.found = inputs.size() > named;
      if (each.base_folder.empty()) input.base_folder = options_.base_folder;  // Else its scope sees to that.
    }
    scopes_.resize(binaries_.size());
    const auto program = covmap::resolver_access::prepare(inputs, resolver_options(), runner());
    if (!program) return skip(program.error());
    report_found(named);
    if (const shared_roster tests = context_.indexes_tests() ? context_.all_tests() : nullptr)
      return put_with_tests(*program, tests);
    for (const auto& [test_name, profiles] : profiles_by_test()) {
      const auto counts = covmap::resolver_access::measure(*program, profiles, runner());
      COVKIT_TRY(counts ? put(*counts, test_name) : skip(counts.error()));
    }
    return {};
  }

 private:
  /// A file that cannot be opened passes for a profile, and gets its error later.
  result<void> sort_out(const std::vector<input_entry>& files) {
    std::vector<char> is_code(files.size());
    COVKIT_TRY(context_.run("reading", files.size(), [&](std::size_t i, load_task&) -> result<void> {
      if (!files[i].folder.empty() || files[i].path.ends_with(".profraw")) return {};
      const result<input_file> file = files[i].open(options_.mode);
      is_code[i] = file && is_llvm_code(file->bytes()) ? 1 : 0;
      return {};
    }));
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (is_code[i] != 0) {
        binaries_.push_back(files[i]);
      } else {
        profiles_.push_back(&files[i]);
      }
    }
    return {};
  }

  result<void> find_more_binaries() {
    binary_finder finder(context_);
    if (binaries_.empty()) {
      // The build folder may be named apart from the one that has the profiles.
      std::vector<input_entry>& others = *context_.empty_folders;
      std::vector<const input_entry*> places = profiles_;
      for (const input_entry& each : others) places.push_back(&each);
      COVKIT_ASSIGN(binaries_, finder.in_folders_of(places));
      std::erase_if(others, [&](const input_entry& folder) {
        return std::any_of(binaries_.begin(), binaries_.end(),
                           [&](const input_entry& binary) { return path_below(binary.path, folder.path).has_value(); });
      });
    }
    COVKIT_ASSIGN(const std::vector<input_entry> libraries, finder.libraries_of(binaries_));
    binaries_.insert(binaries_.end(), libraries.begin(), libraries.end());
    return {};
  }

  /// Only those that have a mapping got a scope.
  void report_found(std::size_t named) {
    constexpr std::size_t most_shown = 20;
    const std::string here = real_path(".");
    std::string names;
    std::size_t count = 0;
    for (std::size_t i = named; i < binaries_.size(); ++i) {
      if (!scopes_[i] || ++count > most_shown) continue;
      const std::string_view path = binaries_[i].path;
      names += concat(count == 1 ? "" : ", ", printable(here == "/" ? path : path_below(path, here).value_or(path)));
    }
    if (count == 0) return;
    if (count > most_shown) names += concat(" and ", count - most_shown, " more");
    const std::string_view kind = named == 0   ? (count == 1 ? "binary" : "binaries")
                                  : count == 1 ? "library"
                                               : "libraries";
    warn(context_.on_warning(), warning_kind::found_binaries,
         concat("found ", count, " instrumented ", kind, ": ", names));
  }

  std::map<std::string, std::vector<covmap::lazy_input>> profiles_by_test() const {
    std::map<std::string, std::vector<covmap::lazy_input>> tests;
    for (const input_entry* each : profiles_) {
      covmap::lazy_input& input = tests[options_.test_names ? each->test_name : ""].emplace_back(lazy(*each));
      input.near_probes = is_near_probes(*each);
    }
    if (tests.empty()) tests[""];
    return tests;
  }

  result<void> put_with_tests(const llvm::resolver& program, const shared_roster& tests) {
    const llvm_tests::profile_lists by_test = profiles_by_test();
    std::vector<covmap::lazy_input> all;
    for (const auto& each : by_test) all.insert(all.end(), each.second.begin(), each.second.end());
    const auto sum = covmap::resolver_access::measure(program, all, runner());
    if (!sum) return skip(sum.error());
    if (!options_.keep_going) covmap::resolver_access::expect_repeats(program);
    tests_.emplace(context_, tests);
    for (const auto& each : sources_) tests_->expect(each.first);
    COVKIT_TRY(tests_->run(program, by_test, runner()));
    return put(*sum, {});
  }

  result<void> put(const llvm::measurement& counts, const std::string& test_name) {
    const auto wanted = [this](std::string_view path) { return sources_.contains(path); };
    const auto files =
        covmap::resolver_access::solve(counts, wanted, [this] { return context_.check_stop(); }, context_.on_warning());
    if (!files) return skip(files.error());
    return context_.run("resolving", files->inputs.size(), [&](std::size_t i, load_task& task) -> result<void> {
      COVKIT_ASSIGN(const file_view* file, files->finish(i, task.worker(), task.reading({}).on_warning));
      if (file->empty()) return {};
      file_view record = *file;
      std::optional<test_marks> marks;
      if (tests_) {
        record.tests = marks.emplace(tests_->marks_for(record)).index();
      } else {
        record.test_name = test_name.empty() ? binaries_[files->inputs[i]].test_name : test_name;
      }
      task.enter(scopes_[files->inputs[i]]);
      return task.put(record, *sources_.find(file->path)->second, origin::compiler);
    });
  }

  /// Paths are placed before functions are compared, so that one relative name in two packages is two files.
  void place(std::size_t binary, std::span<const std::string_view> compile_folders, std::span<std::string_view> paths) {
    const input_entry& from = binaries_[binary];
    const auto scope = scopes_[binary] = std::make_shared<input_scope>(from);
    scope->test_name.clear();
    scope->compile_folders.assign(compile_folders.begin(), compile_folders.end());
    if (!from.content) scope->built = modified_at(from.path);
    scope->survey = [recorded = std::vector(paths.begin(), paths.end())](load_task& lister) {
      for (const std::string_view path : recorded) lister.place(path);
    };
    dropped_.clear();
    // It can only be cancelled, which the next step finds too.
    static_cast<void>(context_.run("placing sources", 1, [&](std::size_t, load_task& task) {
      task.enter(scope);
      for (std::string_view& path : paths) {
        const source_file* const source = task.place(path);
        // No file that is wanted has a zero in its name.
        path = source != nullptr ? source->path : dropped_.emplace_back(concat(path, '\0'));
        if (source != nullptr) sources_.emplace(path, source);
      }
      return result<void>();
    }));
  }

  /// A wrong option is no fault of an input.
  result<void> skip(const error& cause) { return cause.code == error_code::argument ? cause : context_.skip(cause); }

  covmap::lazy_input lazy(const input_entry& from) const {
    return {from.name(), [&from, mode = options_.mode]() -> result<covmap::held_bytes> {
              COVKIT_ASSIGN(input_file file, from.open(mode));
              COVKIT_ASSIGN(file, with_members(std::move(file), from, mode));
              const auto held = std::make_shared<const input_file>(std::move(file));
              return covmap::held_bytes{held->bytes(), held, input_entry::is_mapped(*held)};
            }};
  }

  llvm::resolver_options resolver_options() const {
    return {.side = options_.side,
            .architectures = options_.architectures,
            .drop_uncollected = options_.drop_uncollected,
            .count_drains_once = options_.count_drains_once,
            .threads = context_.threads(),
            .executor = options_.executor,
            .limits = options_.limits,
            .regions = options_.regions};
  }

  covmap::runner runner() {
    covmap::runner work{.on_warning = context_.on_warning(), .stops_at_any_fault = !options_.keep_going};
    work.run = [this](std::string_view stage, std::size_t count, const covmap::work_step& step) {
      return context_.run(stage, count,
                          [&](std::size_t i, load_task& task) { return step(i, task.reading({}).on_warning); });
    };
    work.exists = [this](const std::string& name) {
      if (profiles_.empty() || !profiles_.front()->in_memory) return path_exists(name);
      return std::any_of(profiles_.begin(), profiles_.end(),
                         [&](const input_entry* each) { return each->path == name; });
    };
    work.place = [this](std::size_t binary, auto compile_folders, auto paths) {
      place(binary, compile_folders, paths);
    };
    return work;
  }

  load_context& context_;
  const load_options& options_;
  /// The named ones come first.
  std::vector<input_entry> binaries_;
  std::vector<const input_entry*> profiles_;
  std::vector<std::shared_ptr<input_scope>> scopes_;
  /// The source files that are wanted, by their place.
  std::unordered_map<std::string_view, const source_file*> sources_;
  std::deque<std::string> dropped_;
  std::optional<llvm_tests> tests_;
};

inline result<void> load_llvm(load_context& context, const std::vector<input_entry>& files) {
  return llvm_loader(context).run(files);
}

}  // namespace detail

COVKIT_API input_format formats::llvm() {
  static constexpr detail::format_steps steps{
      .from = detail::origin::compiler, .read_together = detail::load_llvm, .extras = detail::start_extras};
  return {"llvm", detail::is_llvm_input, {}, {".profraw", ".proflite"}, &steps};
}

}  // namespace covkit
