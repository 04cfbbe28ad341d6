// Finds the macros that may hide a condition in a source file: its own, and those of the headers that it includes.
//
// The compiler's search path is not known. A header is looked for beside the file and in each folder above it, and in
// their include/ and src/. Safe to call from several threads.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/code_outline.hpp>
#include <covkit/algorithm/detail/source_shelf.hpp>

namespace covkit::detail {

struct visible_macros {
  std::set<std::string_view> names;
  /// False if a header that is not the system's was not found, so that any name may be a macro.
  bool is_complete = true;
};

class macro_finder {
 public:
  explicit macro_finder(source_shelf& sources) : sources_(sources) {}

  /// The names stay valid as long as this does.
  visible_macros visible_in(std::string_view path) {
    visible_macros found;
    std::vector<const directives*> waiting{&directives_of(path)};
    std::set<const directives*> seen{waiting.front()};
    while (!waiting.empty()) {
      const directives& file = *waiting.back();
      waiting.pop_back();
      found.names.insert(file.macros.begin(), file.macros.end());
      found.is_complete &= !file.lacks_header;
      for (const std::string& header : file.headers) {
        const directives* const next = &directives_of(header);
        if (seen.insert(next).second) waiting.push_back(next);
      }
    }
    return found;
  }

 private:
  struct directives {
    std::vector<std::string> macros;
    std::vector<std::string> headers;
    bool lacks_header = false;
  };

  const directives& directives_of(std::string_view path) {
    return files_.get(path, [&] { return read(path); });
  }

  directives read(std::string_view path) {
    directives found;
    const std::optional<std::string>& text = sources_.text(path);
    if (!text) return found;
    const std::string plain = blank_source(without_bom(*text), source_syntax::c, blanking::comments);
    for (std::string_view rest = plain; !rest.empty();) {
      std::string_view line = trim(take_until(rest, '\n'));
      if (!line.starts_with('#')) continue;
      const std::string_view directive = take_word(line);
      if (directive == "define") {
        const std::string_view name = take_word(line);
        if (!is_constant(line)) found.macros.emplace_back(name);
      } else if (directive == "include" || directive == "import") {
        if (std::optional<std::string> header = find_header(path, trim(line))) {
          found.headers.push_back(std::move(*header));
        } else {
          found.lacks_header |= !is_system_header(trim(line));
        }
      }
    }
    return found;
  }

  /// The headers of C, C++, POSIX and Windows, whose few macros with a condition are known by name.
  static bool is_system_header(std::string_view spelled) {
    if (!consume(spelled, "<")) return false;
    const std::string_view name = take_until(spelled, '>');
    const auto is_standard = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
    return std::all_of(name.begin(), name.end(), is_standard) || name.starts_with("sys/") ||
           is_listed(name,
                     " assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h math.h setjmp.h signal.h "
                     "stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h "
                     "pthread.h windows.h io.h direct.h crtdbg.h ");
  }

  /// Whether a macro stands for no more than a number or a string.
  static bool is_constant(std::string_view body) {
    if (body.starts_with('(') || body.ends_with('\\')) return false;
    const std::string code = blank_source(body, source_syntax::c, blanking::comments_and_strings);
    for (std::string_view rest = code; !rest.empty();) {
      if (const std::string_view word = take_word(rest); !word.empty() && !is_digit(word[0])) return false;
    }
    return code.find_first_of("?&|") == std::string::npos;
  }

  std::optional<std::string> find_header(std::string_view includer, std::string_view spelled) {
    if (spelled.size() < 2) return std::nullopt;
    const std::string_view name = spelled.substr(1, spelled.size() - 2);
    if (!is_header(name)) return std::nullopt;
    for (std::string_view folder = parent_path(includer);; folder = parent_path(folder)) {
      for (const std::string_view below : {"", "include/", "src/"}) {
        std::string path = join_path(folder, concat(below, name));
        if (sources_.text(path)) return path;
      }
      if (folder.empty() || parent_path(folder) == folder) return std::nullopt;
    }
  }

  source_shelf& sources_;
  once_per_key<directives> files_;
};

}  // namespace covkit::detail
