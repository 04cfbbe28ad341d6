// What a built-in format can do in load() beyond reading one whole input.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/load/detail/context.hpp>
#include <covkit/load/format.hpp>

namespace covkit::detail {

/// A part of an input, to be read by any thread.
using input_piece = std::function<result<void>(load_task& task)>;

/// Reads as many whole records as `text` starts with, and returns their size. With `is_last`, it reads all.
using stream_reader = std::function<result<std::size_t>(std::string_view text, bool is_last)>;

struct format_steps {
  origin from = origin::report;
  /// It gets the inputs that no format recognises.
  bool is_last_resort = false;
  /// Cuts a large input into pieces for the threads, searching with `searchers`. None means that it is read whole.
  std::vector<input_piece> (*cut)(load_task& task, const input_file& file, const crew& searchers) = nullptr;
  /// For pipes and gzip, which then need not be held whole.
  stream_reader (*open_stream)(load_task& task) = nullptr;
  /// For files that make sense only together. It is called once, after the other inputs have been read.
  result<void> (*read_together)(load_context& context, const std::vector<input_entry>& files) = nullptr;
  /// The same, but called last, with what all other formats gave.
  result<void> (*read_against)(load_context& context, const std::vector<input_entry>& files,
                               const coverage& others) = nullptr;
  /// A file with this ending that no format recognises, even an empty one, is a damaged file of this format.
  /// Unlike input_format::endings, folders are not searched for it.
  std::string_view own_ending = {};
  /// See formats::extras(). A format whose records are of origin::compiler must have them.
  extras_maker extras = nullptr;
};

/// The only kind of input_reading, so a built-in format may ask it for its task.
class task_reading final : public input_reading {
 public:
  task_reading(load_task& task, const input_entry& from, input_file file, origin kind)
      : task_(task), from_(from), file_(std::move(file)), kind_(kind) {}
  task_reading(const task_reading&) = delete;
  task_reading& operator=(const task_reading&) = delete;
  ~task_reading() = default;

  static task_reading& of(input_reading& reading) noexcept { return static_cast<task_reading&>(reading); }

  load_task& task() const noexcept { return task_; }
  const input_entry& entry() const noexcept { return from_; }
  const input_file& file() const noexcept { return file_; }

  std::string_view bytes() const noexcept override { return file_.bytes(); }
  read_options options() const override { return task_.reading(from_.name()); }
  bool wants(std::string_view path) override { return task_.wants(fold_path(path)); }
  result<void> put(const file_view& record) override {
    const source_file* const source = record.empty() ? nullptr : task_.place(fold_path(record.path));
    return source == nullptr ? task_.context().check_stop() : task_.put(record, *source, kind_);
  }

 private:
  load_task& task_;
  const input_entry& from_;
  input_file file_;
  origin kind_;
};

inline const format_steps& steps_of(const input_format& format) noexcept {
  static constexpr format_steps none;
  return format.steps != nullptr ? *format.steps : none;
}

}  // namespace covkit::detail
