// Snapshots in load(). They are read together, a batch at a time, and the threads share out the source files.
//
// Records of a file whose keys have the same checksum are one shape. The keys are read from the first of them, and the
// others only add their counts. Each shape then goes into the ordinary sum.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/snapshot/detail/record_decoder.hpp>
#include <covkit/format/snapshot/detail/test_decoder.hpp>
#include <covkit/io/detail/input_stream.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/extras.hpp>
#include <covkit/load/snapshot.hpp>
#include <covkit/model/detail/conflicts.hpp>
#include <covkit/model/detail/merged_tests.hpp>
#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit {
namespace detail::snapshots {

/// Whether the record is of the side and the architectures that are asked for. Only functions have a side, so a file
/// with code of both cannot be taken apart again.
inline result<bool> is_of_wanted_side(const file_view& file, const load_options& options) {
  if (options.side == side::both && options.architectures.empty()) return true;
  bool on_host = false;
  bool on_device = false;
  for (const function& key : file.functions.keys) {
    on_host |= key.side == side::host || key.side == side::both;
    on_device |= key.side == side::device || key.side == side::both;
  }
  const auto refusal = [&](std::string_view summed, std::string_view choice) {
    return error{error_code::unsupported, concat("this snapshot has the sum of ", summed, " for ", file.path,
                                                 "; choose ", choice, " when the snapshot is written")};
  };
  if (on_host && on_device && options.side != side::both) return refusal("host and device", "the side");
  if ((on_host && options.side == side::device) || (on_device && options.side == side::host)) return false;
  if (on_device && !options.architectures.empty()) return refusal("its GPU architectures", "those");
  return true;
}

class snapshot_batch {
 public:
  snapshot_batch(load_context& context, std::span<const input_entry> files)
      : context_(context), files_(files), inputs_(files.size()), decoders_(context.threads()) {}

  result<void> read() {
    COVKIT_TRY(
        context_.run("reading", files_.size(), [this](std::size_t i, load_task& task) { return open(i, task); }));
    std::vector<source_records> sources = by_source();
    return context_.run("merging", sources.size(),
                        [&](std::size_t i, load_task& task) { return add_up(sources[i], task); });
  }

 private:
  struct open_snapshot;

  struct wanted_record {
    record_head head;
    const source_file* source;
    const open_snapshot* from;

    /// Such a record is added up by itself, since its tests are its own.
    bool has_tests() const noexcept { return head.has_marks() && from->wants_tests; }

    auto shape() const noexcept {
      return std::tuple_cat(std::tie(head.keys.checksum, head.keys.size, from->scope->test_name), head.facts());
    }
  };

  struct open_snapshot {
    input_file file;
    std::optional<archive> content;
    std::shared_ptr<input_scope> scope;
    /// Not if the caller names its test, or wants none.
    bool wants_tests = false;
    shared_table tests;
    /// Empty if the snapshot was skipped.
    std::vector<wanted_record> records;
  };

  using source_records = std::vector<const wanted_record*>;

  result<void> open(std::size_t index, load_task& task) {
    open_snapshot& input = inputs_[index];
    COVKIT_ASSIGN(input.file, files_[index].open(task.options().mode));
    COVKIT_ASSIGN(input.content, archive::open(input.file.bytes(), task.reading(files_[index].name())));
    task.enter(files_[index]).survey = [&input](load_task& lister) { list_paths(input.file, lister); };
    input.scope = task.scope();
    input.wants_tests = task.options().test_names && files_[index].test_name.empty();
    if (input.wants_tests) {
      COVKIT_ASSIGN(input.tests, read_tests(*input.content));
    }
    std::vector<std::string_view> test_names;
    std::vector<wanted_record> records;
    for (std::size_t i = 0; i < input.content->record_count(); ++i) {
      COVKIT_ASSIGN(const record_head head, input.content->head(i));
      if (!head.test_name.empty()) test_names.push_back(head.test_name);
      const source_file* const source = task.place(fold_path(head.path));
      if (source == nullptr) continue;
      records.push_back({head, source, &input});
      // A skipped input must add nothing, so all that could fail is tried before any of it is added.
      if (!task.options().keep_going) continue;
      record_decoder& decoder = decoders_[task.worker()];
      COVKIT_TRY(decoder.start(*input.content, head));
      if (records.back().has_tests()) COVKIT_TRY(read_marks(*input.content, head, decoder.finish(), input.tests));
    }
    // Tests are known even if all of their files are left out.
    if (input.tests) context_.add_tests(input.tests->roster());
    if (input.wants_tests && context_.indexes_tests() && !test_names.empty())
      context_.add_tests(make_roster(std::move(test_names)));
    input.content->forget_charges();
    input.records = std::move(records);
    return {};
  }

  /// Any error shows again when the input is read in earnest.
  static void list_paths(const input_file& file, load_task& lister) {
    const result<archive> content = archive::open(file.bytes(), lister.reading({}));
    for (std::size_t i = 0; content && i < content->record_count(); ++i) {
      const result<record_head> head = content->head(i);
      if (!head) return;
      lister.wants(fold_path(head->path));
    }
  }

  /// The largest go first, so that no thread is left with one at the end.
  std::vector<source_records> by_source() const {
    std::vector<source_records> sources;
    std::unordered_map<const source_file*, std::size_t> places;
    for (const open_snapshot& input : inputs_) {
      for (const wanted_record& record : input.records) {
        const auto [at, fresh] = places.try_emplace(record.source, sources.size());
        if (fresh) sources.emplace_back();
        sources[at->second].push_back(&record);
      }
    }
    sort_stably(sources.begin(), sources.end(), [](const source_records& a, const source_records& b) {
      return a.front()->head.keys.size > b.front()->head.keys.size;
    });
    return sources;
  }

  result<void> add_up(source_records& records, load_task& task) {
    task.insist();
    sort_stably(records.begin(), records.end(),
                [](const wanted_record* a, const wanted_record* b) { return a->shape() < b->shape(); });
    record_decoder& decoder = decoders_[task.worker()];
    for (std::size_t next = 0; next < records.size();) {
      const wanted_record& first = *records[next++];
      COVKIT_TRY(decoder.start(*first.from->content, first.head));
      for (; next < records.size() && records[next]->shape() == first.shape(); ++next) {
        if (first.has_tests() || records[next]->has_tests()) break;
        COVKIT_TRY(add_twin(*records[next], decoder));
      }
      if (decoder.saturated()) warn_saturated(context_.on_shared_warning(), first.source->path);
      if (result<void> added = put(decoder.finish(), first, task); !added) {
        return error{added.error().code, added.error().message, {first.from->scope->name}};
      }
    }
    return {};
  }

  static result<void> add_twin(const wanted_record& twin, record_decoder& decoder) {
    // Damage to keys that are not used changes no number. It is reported all the same where looking costs nothing.
    constexpr std::size_t small_snapshot = std::size_t{128} << 10;
    if (twin.from->file.bytes().size() < small_snapshot) COVKIT_TRY(twin.from->content->section(twin.head.keys));
    return decoder.add(*twin.from->content, twin.head);
  }

  static result<void> put(file_view sum, const wanted_record& first, load_task& task) {
    std::optional<test_marks> marks;
    if (first.has_tests()) {
      COVKIT_ASSIGN(marks, read_marks(*first.from->content, first.head, sum, first.from->tests));
      sum.tests = marks->index();
    }
    COVKIT_ASSIGN(const bool wanted, is_of_wanted_side(sum, task.options()));
    task.enter(first.from->scope);
    return wanted ? task.put(sum, *first.source, origin::report) : result<void>();
  }

  load_context& context_;
  std::span<const input_entry> files_;
  std::vector<open_snapshot> inputs_;
  std::vector<record_decoder> decoders_;
};

/// How many of the files are open at once. Memory and mappings must not grow with the number of inputs.
inline std::size_t batch_size(std::span<const input_entry> files) {
  constexpr std::size_t most_files = 256;
  constexpr std::uint64_t enough_bytes = std::uint64_t{128} << 20;
  std::size_t count = 0;
  for (std::uint64_t bytes = 0; count < std::min(files.size(), most_files) && bytes < enough_bytes; ++count) {
    if (files[count].content) continue;  // It is in memory already.
    if (const auto file = input_stream::open(files[count].path)) bytes += file->regular_size().value_or(0);
  }
  return count;
}

inline result<void> read_all(load_context& context, const std::vector<input_entry>& files) {
  for (std::span<const input_entry> rest = files; !rest.empty();) {
    const std::size_t count = batch_size(rest);
    COVKIT_TRY(snapshot_batch(context, rest.first(count)).read());
    rest = rest.subspan(count);
  }
  return {};
}

inline constexpr format_steps steps{.read_together = read_all, .own_ending = ".covkit", .extras = start_extras};

}  // namespace detail::snapshots

COVKIT_API input_format formats::snapshot() {
  return {"snapshot", detail::snapshots::is_snapshot, {}, {}, &detail::snapshots::steps};
}

}  // namespace covkit
