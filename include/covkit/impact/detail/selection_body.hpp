// The definitions for selection.hpp.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/impact/selection.hpp>

namespace covkit {
namespace detail::impact {

inline result<std::string> name_list(const test_selection& chosen) {
  std::string text;
  for (const std::string& name : chosen.names) {
    if (contains(name, "\n")) {
      return error{error_code::unsupported,
                   concat("the test name ", excerpt(name), " has a line break, which a list cannot hold; JSON can")};
    }
    (text += name) += '\n';
  }
  return text;
}

inline std::string json_selection(const test_selection& chosen) {
  std::string text = concat("{\n  \"total\": ", chosen.total,
                            ",\n  \"everything\": ", chosen.everything ? "true" : "false", ",\n  \"tests\": [");
  for (std::size_t i = 0; i < chosen.names.size(); ++i) {
    text += concat(i == 0 ? "" : ",", "\n    ", json_string(chosen.names[i]));
  }
  text += concat(chosen.names.empty() ? "" : "\n  ", "],\n  \"notes\": [");
  for (std::size_t i = 0; i < chosen.notes.size(); ++i) {
    const selection_note& note = chosen.notes[i];
    text += concat(i == 0 ? "" : ",", "\n    {\"path\": ", json_string(note.path), ", \"line\": ", note.line,
                   ", \"message\": ", json_string(note.message), '}');
  }
  return concat(text, chosen.notes.empty() ? "" : "\n  ", "]\n}\n");
}

inline result<std::string> ctest_pattern(const test_selection& chosen) {
  // ctest compiles a pattern into at most this many bytes. Past that it complains, runs no test and succeeds.
  constexpr std::size_t largest_program = 32767;
  constexpr std::size_t per_name = 7;
  constexpr std::size_t per_escape = 4;
  if (chosen.everything) return std::string(".\n");
  if (chosen.names.empty()) return std::string("^$\n");
  std::string text;
  std::size_t program = 4 * per_name;
  for (const std::string& name : chosen.names) {
    text += text.empty() ? "^(" : "|";
    program += per_name + name.size();
    for (const char c : name) {
      if (contains("^$.[]()|*+?\\", {&c, 1})) {
        text += '\\';
        program += per_escape;
      }
      text += c;
    }
  }
  if (program < largest_program) return text + ")$\n";
  return error{error_code::unsupported,
               concat("a pattern of ", counted(chosen.names.size(), "test"),
                      " is too long for ctest -R; give their names to ctest --tests-from-file")};
}

inline std::string gtest_filter(const test_selection& chosen) {
  if (chosen.everything) return "*\n";
  if (chosen.names.empty()) return "-*\n";
  std::string text;
  for (const std::string& name : chosen.names) {
    if (!text.empty()) text += ':';
    for (const char c : name) text += contains(":-*\n", {&c, 1}) ? '?' : c;
  }
  return text + '\n';
}

inline result<std::string> selection_text(const test_selection& chosen, selection_format format) {
  switch (format) {
    case selection_format::json: return json_selection(chosen);
    case selection_format::ctest: return ctest_pattern(chosen);
    case selection_format::gtest: return gtest_filter(chosen);
    case selection_format::names: break;
  }
  return name_list(chosen);
}

}  // namespace detail::impact

COVKIT_API result<void> write_selection(const test_selection& chosen, selection_format format, output_ref out) {
  COVKIT_ASSIGN(const std::string text, detail::impact::selection_text(chosen, format));
  return out.write(text);
}

}  // namespace covkit
