#include "console.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/output_file.hpp>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>
#else
#include <sys/ioctl.h>
#endif

namespace cli {
namespace {

using steady_clock = std::chrono::steady_clock;

steady_clock::time_point next_drawing = steady_clock::now() + std::chrono::milliseconds(500);
std::size_t drawn_width = 0;

namespace kind = covkit::warning_kind;

/// The library knows nothing of the command line, so the advice that names an option is here.
constexpr std::pair<std::string_view, std::string_view> hints[] = {
    {kind::no_common_path, "If they should match, set --root or --map"},
    {kind::wrong_root, "If they should match, set --root or --map"},
    {kind::unpaired_file, "If they are one file, set --map"},
    {kind::no_common_base, "If they should match, set --map"},
    {kind::no_device_profile, "For the host side alone, use --side host"},
    {kind::not_collected, "--drop-uncollected leaves them out of the totals"},
    {kind::drained_twice, "--count-drains-once does so"},
    {kind::missing_source, "If the sources have moved, set --map"},
    {kind::not_collected, "--drop-uncollected leaves them out of the totals"},
    {kind::drained_twice, "Use --count-drains-once for that"},
    {kind::no_device_profile, "Use --side host for that"},
    {kind::withheld_source, "To show it, name its folder with --source-folder"},
};

std::string with_hint(const covkit::warning& note) {
  for (const auto& hint : hints) {
    if (hint.first == note.kind) return covkit::detail::concat(to_string(note), ". ", hint.second);
  }
  return to_string(note);
}

void to_standard_error(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void draw_bar(const covkit::progress& state) {
  if (state.total == 0 || steady_clock::now() < next_drawing) return;
  next_drawing = steady_clock::now() + std::chrono::milliseconds(100);
  constexpr std::size_t cells = 30;
  const auto percent = static_cast<std::size_t>(100 * std::min(state.done, state.total) / state.total);
  const std::size_t full = percent * cells / 100;
  std::string line = covkit::detail::concat("covkit: [", std::string(full, '#'), std::string(cells - full, '.'), "] ",
                                            percent, "% ", state.stage);
  drawn_width = std::min(std::max(drawn_width, line.size()), terminal_width(stderr).value_or(1) - 1);
  line.resize(drawn_width, ' ');
  to_standard_error('\r' + line);
}

}  // namespace

covkit::result<void> print(std::string_view text) {
  clear_progress_bar();
  return covkit::write_file("-", [&](covkit::output_ref out) { return out.write(text); });
}

void say(std::string_view text) {
  clear_progress_bar();
  to_standard_error("covkit: " + covkit::detail::printable(text) + '\n');
}

void say_warning(const covkit::warning& note) {
  say((note.kind == kind::found_binaries ? "note: " : "warning: ") + with_hint(note));
}

void say_doubt(const covkit::warning& note) { say("error: the gate cannot judge: " + with_hint(note)); }
void say_error(const covkit::error& failure) { say("error: " + to_string(failure)); }

covkit::progress_handler progress_bar() { return terminal_width(stderr) ? draw_bar : covkit::progress_handler{}; }

void clear_progress_bar() {
  if (drawn_width != 0) to_standard_error('\r' + std::string(std::exchange(drawn_width, 0), ' ') + '\r');
}

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  constexpr std::size_t usual = 80;
#ifdef _WIN32
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!GetConsoleScreenBufferInfo(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &screen))
    return std::nullopt;
  const auto columns = static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1);
#else
  winsize screen{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &screen) != 0) return std::nullopt;
  const std::size_t columns = screen.ws_col;
#endif
  return columns == 0 ? usual : columns;
}

}  // namespace cli
