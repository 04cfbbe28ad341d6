// Messages and the progress bar, on standard error.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string_view>

#include <covkit/core/diagnostics.hpp>

namespace cli {

/// To standard output. A full disk is an error.
covkit::result<void> print(std::string_view text);

/// "covkit: TEXT"
void say(std::string_view text);
/// With a hint at the options that help, where there are any.
void say_warning(const covkit::warning& note);
/// A warning that keeps a gate from judging, as an error.
void say_doubt(const covkit::warning& note);
void say_error(const covkit::error& failure);

/// Draws a bar once the program has run for half a second. Empty unless standard error is a terminal.
covkit::progress_handler progress_bar();
/// Call it before anything else is printed. The functions above do.
void clear_progress_bar();

/// The number of columns, or nothing if the stream is no terminal.
std::optional<std::size_t> terminal_width(std::FILE* stream);

}  // namespace cli
