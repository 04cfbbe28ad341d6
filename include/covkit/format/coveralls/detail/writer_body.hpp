// The definitions for writer.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/format/coveralls/writer.hpp>
#include <covkit/model/detail/keys.hpp>

namespace covkit::detail::coveralls_json {

inline std::string digest_text(std::string_view source) {
  std::string text;
  for (const std::uint32_t word : md5(source)) text += hex(byte_swap(word), 8);
  return text;
}

inline std::uint64_t line_count(std::string_view source) noexcept {
  const bool open_end = !source.empty() && source.back() != '\n';
  return static_cast<std::uint64_t>(std::count(source.begin(), source.end(), '\n')) + (open_end ? 1U : 0U);
}

inline void print_points(output_buffer& out, const file_view& file, std::uint64_t length) {
  out << ",\"coverage\":[";
  std::size_t at = !file.lines.empty() && file.lines.keys[0] == 0 ? 1 : 0;
  for (std::uint64_t line = 1; line <= length; ++line) {
    if (line != 1) out << ',';
    if (at < file.lines.size() && file.lines.keys[at] == line) {
      out << file.lines.counts[at++];
    } else {
      out << "null";
    }
  }
  out << "],\"branches\":[";
  std::string_view comma;
  for (std::size_t i = 0; i < file.branches.size(); ++i) {
    const branch& key = file.branches.keys[i];
    if (!is_counted(key) || key.line == 0) continue;
    out << std::exchange(comma, ",") << key.line << ',' << key.block << ',' << key.id << ',' << file.branches.counts[i];
  }
  out << ']';
}

inline result<void> print(output_ref to, std::span<const file_view> files, const coveralls::write_options& options) {
  output_buffer out(to);
  out << "{\"source_files\":[";
  std::string_view comma = "\n";
  warning missing{warning_kind::missing_source, "cannot read this source, so it has no digest for Coveralls", {}, 0};
  std::uint64_t unbacked = 0;
  for (const file_view& file : files) {
    const std::optional<std::string> source = options.source ? options.source(file.path) : std::nullopt;
    if (options.source && !source && missing.count++ == 0) missing.where.file = file.path;
    const std::uint64_t known = source ? line_count(*source) : 0;
    const std::uint64_t length = std::max<std::uint64_t>(known, file.lines.empty() ? 0 : file.lines.keys.back());
    // Only long files are charged, so that the limit does not bound the size of a project.
    constexpr std::uint64_t long_file = 10'000;
    unbacked += length - std::min(length, known + file.lines.size() + long_file);
    if (const std::uint64_t most = limits{}.declared_items; unbacked > most) {
      return past_limit(concat("a list of ", length, " lines for ", file.path), "declared_items", most);
    }
    out << std::exchange(comma, ",\n") << "{\"name\":" << json_string(file.path);
    if (source) out << ",\"source_digest\":\"" << digest_text(*source) << '"';
    print_points(out, file, length);
    out << '}';
  }
  out << "\n]}\n";
  if (missing.count != 0 && options.on_warning) options.on_warning(missing);
  return out.flush();
}

}  // namespace covkit::detail::coveralls_json

COVKIT_API covkit::coveralls::writer::writer(output_ref out, const write_options& options)
    : summing_writer(options.root, options.on_warning, [out, options](std::span<const file_view> files) {
        return detail::coveralls_json::print(out, files, options);
      }) {}
