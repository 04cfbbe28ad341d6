#include "outputs.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/write_behind.hpp>
#include <covkit/format/cobertura/writer.hpp>
#include <covkit/format/gcov/text_writer.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/report/github.hpp>
#include <covkit/report/json.hpp>
#include <covkit/report/markdown.hpp>
#include <covkit/report/sonarqube.hpp>
#include <covkit/report/text.hpp>
#include <covkit/report/tsv.hpp>
#include <covkit/save/html_files.hpp>

#include "console.hpp"

namespace cli {
namespace {

/// What a format's writer is given.
struct writing {
  const output_request& request;
  findings found;
  /// Set while the output is a terminal.
  std::optional<std::size_t> columns = {};

  const covkit::comparison& compared() {
    if (!found.compared) found.compared.emplace(found.data, request.root);
    return *found.compared;
  }
};

template <auto... Dialect>
covkit::result<void> write_tracefile(writing& from, covkit::output_ref out) {
  return covkit::lcov::write(from.found.data, out, {.dialect = {Dialect...}, .on_warning = say_warning});
}

template <covkit::result<void> (*Write)(const covkit::comparison&, covkit::output_ref)>
covkit::result<void> write_report(writing& from, covkit::output_ref out) {
  return Write(from.compared(), out);
}

bool terminal_takes_color() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value ? value : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

covkit::result<void> write_table(writing& from, covkit::output_ref out) {
  covkit::text::write_options options{.rows = from.request.rows,
                                      .order = from.request.order.value_or(covkit::table_order::name),
                                      .width = from.columns.value_or(0),
                                      .color = from.columns && terminal_takes_color(),
                                      .missed_lines = from.request.missed_lines};
  if (from.request.source) options.source = covkit::disk_sources(from.request.root);
  return covkit::text::write(from.compared(), out, options);
}

covkit::result<void> write_markdown(writing& from, covkit::output_ref out) {
  return covkit::markdown::write(from.compared(), out,
                                 {.rows = from.request.rows,
                                  .order = from.request.order.value_or(covkit::table_order::missed),
                                  .missed_lines = from.request.missed_lines});
}

covkit::result<void> write_sonarqube(writing& from, covkit::output_ref out) {
  return covkit::sonarqube::write({from.found.data, from.request.root}, out);
}

covkit::result<void> write_cobertura(writing& from, covkit::output_ref out) {
  return covkit::cobertura::write(covkit::forget_test_names(from.found.data), out,
                                  {.root = from.request.root, .on_warning = say_warning});
}

covkit::result<void> write_gcov(writing& from, covkit::output_ref out) {
  return covkit::copy(covkit::forget_test_names(from.found.data).read(),
                      covkit::gcov::text_writer(out, {.source = covkit::disk_sources(from.request.root)}));
}

std::string html_folder(const std::string& path) {
  return path.ends_with(".html") ? std::string(covkit::detail::parent_path(path)) : path;
}

covkit::result<void> write_html(writing& from, const std::string& path, std::size_t threads) {
  covkit::html::write_options options{
      .title = from.request.title, .threads = threads, .on_warning = say_warning, .on_progress = progress_bar()};
  if (path.ends_with(".html")) options.index = covkit::detail::base_name(path);
  return covkit::html::write_folder(from.found.in_context ? *from.found.in_context : from.compared(), html_folder(path),
                                    options);
}

struct output_format {
  std::string_view name;
  /// The first format with an extension is the one that it picks.
  std::string_view extension;
  /// Null for HTML, which is many files.
  covkit::result<void> (*write)(writing&, covkit::output_ref);
};

constexpr output_format output_formats[] = {
    {"lcov", ".info", write_tracefile<>},
    {"lcov1", ".info", write_tracefile<covkit::tracefile_dialect::lcov1>},
    {"lcov2", ".info", write_tracefile<covkit::tracefile_dialect::lcov2_2>},
    {"cobertura", ".xml", write_cobertura},
    {"gcov", ".gcov", write_gcov},
    {"sonarqube", ".xml", write_sonarqube},
    {"text", ".txt", write_table},
    {"markdown", ".md", write_markdown},
    {"github", ".txt", write_report<covkit::github::write>},
    {"json", ".json", write_report<covkit::json::write>},
    {"tsv", ".tsv", write_report<covkit::tsv::write>},
    {"html", ".html", nullptr},
};

const output_format* format_named(std::string_view name) {
  for (const output_format& format : output_formats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

const output_format* format_of_path(std::string_view path) {
  for (const output_format& format : output_formats) {
    if (path.ends_with(format.extension)) return &format;
  }
  if (path.ends_with(".lcov")) return format_named("lcov");
  return path.ends_with('/') ? format_named("html") : nullptr;
}

std::vector<std::string> output_paths(const output_request& request) {
  return request.paths.empty() ? std::vector<std::string>{"-"} : request.paths;
}

/// Null if the command's default applies. Of several outputs, --format leaves alone those whose extension says
/// otherwise.
const output_format* chosen_format(const output_request& request, std::string_view path) {
  const output_format* const named = format_named(request.format);
  const output_format* const implied = format_of_path(path);
  if (named == nullptr) return implied;
  return implied && implied->extension != named->extension && request.paths.size() > 1 ? implied : named;
}

covkit::error bad_output(std::string message) { return {covkit::error_code::argument, std::move(message)}; }

covkit::result<void> check_format(const output_request& request) {
  if (request.format.empty()) return {};
  const output_format* const named = format_named(request.format);
  if (named == nullptr) {
    std::string names;
    for (const output_format& format : output_formats) names += covkit::detail::concat(format.name, ", ");
    return bad_output("--format: expected one of " + names + "found " + covkit::detail::excerpt(request.format));
  }
  for (const std::string& path : output_paths(request)) {
    if (chosen_format(request, path) == named) return {};
  }
  return bad_output("--format " + request.format +
                    " applies to no output, since their extensions pick others; add -o -");
}

/// The nearest folder upward that holds .git, else the current one.
std::string default_root() {
  std::string here = covkit::detail::absolute_path(".");
  for (std::string_view folder = here; !folder.empty();) {
    if (covkit::detail::path_exists(covkit::detail::join_path(folder, ".git"))) return std::string(folder);
    folder = folder == "/" ? "" : covkit::detail::parent_path(folder);
  }
  return here;
}

}  // namespace

std::vector<option> output_options(output_request& into) {
  into.root = default_root();
  return {{"-o, --output", "FILE", "write here, as .info .xml .gcov .txt .md .json .tsv .html or DIR/ says; repeatable",
           append_to(into.paths)},
          {"--format", "NAME", "lcov lcov1 lcov2 cobertura gcov sonarqube text markdown github json tsv html",
           set_text(into.format)},
          {"--root", "DIR", "where the paths of diffs and reports start; by default the repository's top",
           [&into](const std::string& folder) -> covkit::result<void> {
             if (!folder.empty()) into.root = covkit::detail::absolute_path(folder);
             return {};
           }}};
}

std::vector<option> layout_options(output_request& into) {
  return {{"--by", "file|folder", "what a table has a row for",
           [&into](const std::string& rows) -> covkit::result<void> {
             if (rows != "file" && rows != "folder") {
               return bad_output("expected file or folder, found " + covkit::detail::excerpt(rows));
             }
             into.rows = rows == "file" ? covkit::table_rows::files : covkit::table_rows::folders;
             return {};
           }},
          {"--sort", "name|missed|rate", "the order of a table's rows; missed and rate put the worst first",
           [&into](const std::string& order) -> covkit::result<void> {
             into.order.reset();
             if (order == "name") into.order = covkit::table_order::name;
             if (order == "missed") into.order = covkit::table_order::missed;
             if (order == "rate") into.order = covkit::table_order::rate;
             if (!into.order)
               return bad_output("expected name, missed or rate, found " + covkit::detail::excerpt(order));
             return {};
           }},
          {"--show-missed", "", "list each file's uncovered lines; with --patch they always are",
           set_flag(into.missed_lines)},
          {"--show-source", "", "print the uncovered lines with their text", set_flag(into.source)},
          {"--title", "TEXT", "the heading of an HTML report", set_text(into.title)}};
}

covkit::result<void> check_outputs(const output_request& request) {
  COVKIT_TRY(check_format(request));
  std::set<std::string> seen;
  for (const std::string& path : output_paths(request)) {
    if (path.empty()) return bad_output("-o: expected a file name, found none");
    if (path.ends_with(".gz")) return bad_output(path + ": covkit does not compress; pipe its output through gzip");
    if (!seen.insert(covkit::detail::absolute_path(path)).second) return bad_output(path + " is an output twice");
    if (path == "-" && chosen_format(request, path) == format_named("html")) {
      return bad_output("an HTML report is many files; name its folder with -o");
    }
  }
  return {};
}

bool wants_html(const output_request& request) {
  return std::any_of(request.paths.begin(), request.paths.end(),
                     [&](const std::string& path) { return chosen_format(request, path) == format_named("html"); });
}

covkit::result<void> write_outputs(const output_request& request, findings found, default_output usual,
                                   std::size_t threads) {
  writing from{request, std::move(found)};
  std::vector<std::pair<std::string, const output_format*>> plan;
  for (const std::string& path : output_paths(request)) {
    const output_format* const format = chosen_format(request, path);
    plan.emplace_back(path, format ? format : format_named(usual == default_output::table ? "text" : "lcov"));
    // Other outputs may go into that folder too.
    if (plan.back().second->write == nullptr && !html_folder(path).empty())
      COVKIT_TRY(covkit::detail::create_folders(html_folder(path)));
  }
  // HTML goes last: it has too many pages to hold them all back.
  covkit::detail::sort_stably(plan.begin(), plan.end(),
                              [](const auto& a, const auto& b) { return a.second->write && !b.second->write; });
  std::vector<covkit::output_file> written;
  for (const auto& [path, format] : plan) {
    if (format->write == nullptr) {
      COVKIT_TRY(write_html(from, path, threads));
      continue;
    }
    COVKIT_ASSIGN(covkit::output_file file, covkit::output_file::create(path));
    from.columns = path == "-" ? terminal_width(stdout) : std::nullopt;
    covkit::detail::write_behind behind(file);
    COVKIT_TRY(format->write(from, threads == 1 ? covkit::output_ref(file) : covkit::output_ref(behind)));
    COVKIT_TRY(behind.finish());
    written.push_back(std::move(file));
  }
  for (covkit::output_file& file : written) COVKIT_TRY(file.commit());
  return {};
}

}  // namespace cli
