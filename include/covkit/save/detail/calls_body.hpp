// The definitions for save/calls.hpp.
#pragma once

#include <covkit/calls/dot.hpp>
#include <covkit/calls/json.hpp>
#include <covkit/calls/table.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/save/calls.hpp>

namespace covkit {
namespace detail {

template <class Result>
result<void> write_calls(const Result& data, output_ref out, call_format format, std::optional<std::size_t> limit) {
  constexpr std::size_t table_rows = 50;
  const call_report_options options{.limit = limit.value_or(0)};
  switch (format) {
    case call_format::text: return covkit::text::write(data, out, {.limit = limit.value_or(table_rows)});
    case call_format::tsv: return covkit::tsv::write(data, out, options);
    case call_format::json: return covkit::json::write(data, out, options);
    case call_format::dot: return limit ? covkit::dot::write(data, out, options) : covkit::dot::write(data, out);
    case call_format::callgrind: break;
  }
  return error{error_code::argument, "only a whole call graph can be written as a Callgrind profile"};
}

template <class Result>
result<void> save_call_result(const Result& data, const std::vector<std::string>& paths,
                              const call_save_options& options) {
  output_group files;
  for (const std::string& path : paths) {
    const call_format format = options.format.value_or(call_format_of(path).value_or(call_format::text));
    COVKIT_TRY(files.add(path, [&](output_ref out) { return write_calls(data, out, format, options.limit); }));
  }
  return files.commit();
}

}  // namespace detail

COVKIT_API result<call_format> call_format_named(std::string_view name) {
  if (name == "text") return call_format::text;
  if (name == "tsv") return call_format::tsv;
  if (name == "json") return call_format::json;
  if (name == "dot") return call_format::dot;
  if (name == "callgrind") return call_format::callgrind;
  return error{error_code::argument, "expected text, tsv, json, dot or callgrind, found " + detail::excerpt(name)};
}

COVKIT_API std::optional<call_format> call_format_of(std::string_view path) noexcept {
  if (path.ends_with(".tsv")) return call_format::tsv;
  if (path.ends_with(".json")) return call_format::json;
  if (path.ends_with(".dot") || path.ends_with(".gv")) return call_format::dot;
  if (path.ends_with(".callgrind")) return call_format::callgrind;
  return std::nullopt;
}

COVKIT_API result<void> save_calls(const call_coverage& shares, const std::vector<std::string>& paths,
                                   const call_save_options& options) {
  return detail::save_call_result(shares, paths, options);
}

COVKIT_API result<void> save_calls(const call_reach& reach, const std::vector<std::string>& paths,
                                   const call_save_options& options) {
  return detail::save_call_result(reach, paths, options);
}

COVKIT_API result<void> save_calls(const call_graph& graph, const std::vector<std::string>& paths) {
  output_group files;
  const auto content = [&](output_ref out) { return covkit::copy(graph.read(), callgrind::writer(out)); };
  for (const std::string& path : paths) COVKIT_TRY(files.add(path, terminal_safe(path, content)));
  return files.commit();
}

}  // namespace covkit
