// One file or run of bytes in a batch.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/inflate.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/search.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit::detail {

struct input_entry {
  std::string path = {};
  /// The folder that the user named, if the file was found by searching it.
  std::string folder = {};
  /// Held only for what cannot be opened a second time, such as a pipe.
  std::optional<input_file> content = {};
  /// The caller gave bytes, so `path` is no place on the disk and nothing may be looked for beside it.
  bool in_memory = false;
  std::string test_name = {};
  std::string base_folder = {};
  std::uint64_t weight = 1;
  covkit::limits limits = {};
  /// For a part of a file, whose bytes are made each time that it is opened.
  std::function<result<input_file>()> make = {};
  /// Its first bytes, if it was opened to learn its format and now waits to be read together with others.
  std::string magic = {};

  std::string name() const { return path == "-" && !in_memory ? "standard input" : path; }

  /// Makes this an entry over the caller's bytes, without copying them.
  void borrow(std::string_view bytes) {
    content = input_file({}, bytes, false);
    in_memory = true;
  }

  static bool is_mapped(const input_file& file) noexcept { return file.mapped_; }

  /// Another file that is read as this one is.
  input_entry beside(std::string other_path) const {
    return {std::move(other_path), {}, {}, false, test_name, base_folder, weight, limits};
  }

  /// Whether the bytes are gone once they have been read.
  bool is_pipe() const { return !content && !make && (path == "-" || !is_regular_file(path)); }

  result<input_file> open_packed(read_mode mode) const {
    if (make) return make();
    return content ? result<input_file>(*content) : input_file::open(path, mode);
  }

  /// With gzip and UTF-16 undone.
  result<input_file> open(read_mode mode) const {
    COVKIT_ASSIGN(input_file file, open_packed(mode));
    if (is_gzip(file.bytes())) {
      COVKIT_ASSIGN(std::string plain, gunzip(file.bytes(), {name(), {}, limits}));
      file = input_file(std::move(plain));
    }
    return decode_text(std::move(file), name());
  }
};

}  // namespace covkit::detail
