// The table of the outputs that covkit writes by itself.
#pragma once

#include <string>
#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/format/cobertura/writer.hpp>
#include <covkit/format/codecov/writer.hpp>
#include <covkit/format/coveralls/writer.hpp>
#include <covkit/format/gcov/text_writer.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/format/llvm_json/writer.hpp>
#include <covkit/format/snapshot/writer.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/report/badge.hpp>
#include <covkit/report/github.hpp>
#include <covkit/report/json.hpp>
#include <covkit/report/markdown.hpp>
#include <covkit/report/sonarqube.hpp>
#include <covkit/report/text.hpp>
#include <covkit/report/tsv.hpp>
#include <covkit/save/html_files.hpp>
#include <covkit/save/outputs.hpp>

namespace covkit {
namespace detail::outputs {

template <auto... Dialect>
result<void> as_tracefile(const output_source& from, output_ref out) {
  const save_options& options = from.options;
  return covkit::lcov::write(from.data, out, {{Dialect...}, options.on_warning, options.threads, options.executor});
}

inline result<void> as_snapshot(const output_source& from, output_ref out) {
  return snapshot::write(from.data, out,
                         {{from.warnings.begin(), from.warnings.end()}, from.options.threads, from.options.executor});
}

inline result<void> as_cobertura(const output_source& from, output_ref out) {
  return covkit::cobertura::write(forget_test_names(from.data), out,
                                  {.root = from.options.root, .on_warning = from.options.on_warning});
}

inline result<void> as_gcov(const output_source& from, output_ref out) {
  const report_sources sources(from.options.root, from.options.source_folders);
  COVKIT_TRY(copy(forget_test_names(from.data).read(), covkit::gcov::text_writer(out, {.source = sources})));
  sources.warn_of_withheld(from.options.on_warning);
  return {};
}

inline result<void> as_llvm_json(const output_source& from, output_ref out) {
  return llvm_json::write(from.data, out, {.on_warning = from.options.on_warning});
}

inline result<void> as_coveralls(const output_source& from, output_ref out) {
  const save_options& options = from.options;
  return coveralls::write(from.data, out,
                          {options.root, report_sources(options.root, options.source_folders), options.on_warning});
}

inline result<void> as_codecov(const output_source& from, output_ref out) {
  return codecov::write(from.data, out, {from.options.root, from.options.on_warning});
}

inline result<void> as_sonarqube(const output_source& from, output_ref out) {
  return sonarqube::write({from.data, from.options.root}, out);
}

inline result<void> as_text(const output_source& from, output_ref out) {
  const save_options& options = from.options;
  const bool to_terminal = from.path == "-";
  const report_sources sources(options.root, options.source_folders);
  const auto withheld = [&sources](std::string_view path) { return sources.withholds(path); };
  COVKIT_TRY(covkit::text::write(from.compared(), out,
                                 {.rows = options.rows,
                                  .order = options.order.value_or(table_order::name),
                                  .width = to_terminal ? options.terminal_width : 0,
                                  .color = to_terminal && options.terminal_color,
                                  .missed_lines = options.missed_lines,
                                  .source = options.show_source ? source_provider(sources) : source_provider(),
                                  .withheld = withheld}));
  sources.warn_of_withheld(options.on_warning);
  return {};
}

inline result<void> as_markdown(const output_source& from, output_ref out) {
  const save_options& options = from.options;
  return markdown::write(from.compared(), out,
                         {.rows = options.rows,
                          .order = options.order.value_or(table_order::missed),
                          .missed_lines = options.missed_lines,
                          .failures = options.failures});
}

inline result<void> as_github(const output_source& from, output_ref out) {
  return github::write(from.compared(), out, {from.options.failures});
}
inline result<void> as_json(const output_source& from, output_ref out) {
  return covkit::json::write(from.compared(), out, {.tests = from.options.show_tests});
}
inline result<void> as_tsv(const output_source& from, output_ref out) {
  if (from.options.rows != table_rows::functions) return tsv::write(from.compared(), out);
  return tsv::write_functions(from.compared(), out, from.options.order.value_or(table_order::name));
}
inline result<void> as_badge(const output_source& from, output_ref out) { return badge::write(from.compared(), out); }

inline result<void> as_html(const output_source& from, const std::string& folder) {
  const save_options& options = from.options;
  covkit::html::write_options pages{.title = options.title,
                                    .threads = options.threads,
                                    .on_warning = options.on_warning,
                                    .on_progress = options.on_progress,
                                    .executor = options.executor,
                                    .source_folders = options.source_folders,
                                    .gates = options.gates,
                                    .failures = options.failures,
                                    .warnings = {from.warnings.begin(), from.warnings.end()}};
  if (from.path.ends_with(".html")) pages.index = base_name(from.path);
  return covkit::html::write_folder(from.compared(), folder, pages);
}

}  // namespace detail::outputs

COVKIT_API std::vector<output_format> built_in_outputs() {
  namespace outputs = detail::outputs;
  std::vector<output_format> all = {
      {"lcov", {".info", ".lcov"}, outputs::as_tracefile<>},
      {"lcov1", {".info", ".lcov"}, outputs::as_tracefile<tracefile_dialect::lcov1>},
      {"lcov2", {".info", ".lcov"}, outputs::as_tracefile<tracefile_dialect::lcov2_2>},
      {"snapshot", {".covkit"}, outputs::as_snapshot},
      {"cobertura", {".xml"}, outputs::as_cobertura},
      {"gcov", {".gcov"}, outputs::as_gcov},
      {"sonarqube", {".xml"}, outputs::as_sonarqube},
      {"text", {".txt"}, outputs::as_text},
      {"markdown", {".md"}, outputs::as_markdown},
      {"github", {".txt"}, outputs::as_github},
      {"json", {".json"}, outputs::as_json},
      {"llvm-json", {".json"}, outputs::as_llvm_json},
      {"coveralls", {".json"}, outputs::as_coveralls},
      {"codecov", {".json"}, outputs::as_codecov},
      {"tsv", {".tsv"}, outputs::as_tsv},
      {"badge", {".svg"}, outputs::as_badge},
      {.name = "html",
       .extensions = {".html", "/"},
       .write_folder = outputs::as_html,
       .shows_context = true,
       .shows_test_index = true},
  };
  for (output_format& format : all) {
    format.shows_test_names = format.name.starts_with("lcov") || format.name == "snapshot";
    format.shows_regions = !format.name.starts_with("lcov") && format.name != "gcov" && format.name != "sonarqube";
  }
  return all;
}

}  // namespace covkit
