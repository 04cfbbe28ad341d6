// The table of formats that load() reads. A format of your own is one more row:
//
//   covkit::input_formats table = covkit::formats::all();
//   table.push_back({"mine", is_mine, [](covkit::input_reading& in) { return in.read(my_reader(in.bytes())); }});
//   auto coverage = covkit::load(inputs, options, table);
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/detail/next_if.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit {

namespace detail {
struct format_steps;
}  // namespace detail

/// What a format's `read` is given: one input, and a place for its records. It is valid during that call only.
class input_reading {
 public:
  input_reading(const input_reading&) = delete;
  input_reading& operator=(const input_reading&) = delete;

  /// After gzip and UTF-16 have been undone.
  virtual std::string_view bytes() const noexcept = 0;
  /// The input's name, its warning handler and the limits, to be given to a reader.
  virtual read_options options() const = 0;
  /// Whether the filters keep this source file. If not, its numbers need not be parsed.
  virtual bool wants(std::string_view path) = 0;
  /// Adds a record, unless the filters drop it. Give the path as the input has it.
  virtual result<void> put(const file_view& file) = 0;

  /// Puts all that a reader yields. One that has next_if() skips the files that are not wanted.
  template <reader<file_view> Reader>
  result<void> read(Reader&& from) {
    const auto wanted = [this](std::string_view path) { return wants(path); };
    for (;;) {
      COVKIT_ASSIGN(const file_view* file, detail::next_if(from, wanted));
      if (file == nullptr) return {};
      COVKIT_TRY(put(*file));
    }
  }

 protected:
  input_reading() = default;
  ~input_reading() = default;
};

/// Both functions are called from several threads at once.
struct input_format {
  std::string_view name = {};
  /// Whether an input is of this format. Of a pipe or a gzipped file, it may be shown only the first 256 KiB.
  std::function<bool(std::string_view bytes)> recognise = {};
  /// To learn where an input's relative paths start, load() may call it once more, with wants() always false.
  /// It is empty for the built-in formats whose files make sense only together, such as notes and their counters.
  std::function<result<void>(input_reading& input)> read = {};
  /// A folder is searched for the names that end in one of these.
  std::vector<std::string> endings = {};
  /// For built-in formats.
  const detail::format_steps* steps = nullptr;
};

using input_formats = std::vector<input_format>;

/// The first format that recognises the bytes, or null. It does not look inside gzip or UTF-16.
inline const input_format* recognise(std::string_view bytes, const input_formats& table) {
  for (const input_format& format : table) {
    if (format.recognise && format.recognise(bytes)) return &format;
  }
  return nullptr;
}
const input_format* recognise(std::string_view bytes, input_formats&& table) = delete;

}  // namespace covkit
