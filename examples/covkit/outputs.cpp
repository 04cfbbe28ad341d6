#include "outputs.hpp"

#include <cstdlib>

#include <covkit/core/detail/text.hpp>
#include <covkit/io/spread_threads.hpp>
#include <covkit/load/root.hpp>

#include "console.hpp"

namespace cli {
namespace {

bool terminal_takes_color() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value ? value : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

covkit::error bad_output(std::string message) { return {covkit::error_code::argument, std::move(message)}; }

}  // namespace

std::vector<option> output_options(output_request& into) {
  into.how.root = covkit::find_root();
  into.how.executor = covkit::spread_threads();
  into.how.on_warning = say_warning;
  into.how.on_progress = progress_bar();
  into.how.terminal_width = terminal_width(stdout).value_or(0);
  into.how.terminal_color = into.how.terminal_width != 0 && terminal_takes_color();
  return {{"-o, --output", "FILE",
           "write here, as .info .covkit .xml .gcov .txt .md .json .tsv .svg .html or DIR/ says; repeatable",
           append_to(into.paths)},
          {"--format", "NAME",
           "lcov lcov1 lcov2 snapshot cobertura gcov sonarqube text markdown github json llvm-json coveralls codecov "
           "tsv badge html",
           set_text(into.how.format)},
          {"--root", "DIR", "where the paths of diffs and reports start; by default the repository's top",
           [&into](const std::string& folder) -> covkit::result<void> {
             into.how.root = covkit::find_root(folder);
             return {};
           }},
          {"--source-folder", "DIR", "let reports show the text of the files in here, whatever their names; repeatable",
           append_to(into.how.source_folders)}};
}

std::vector<option> layout_options(covkit::save_options& into) {
  return {
      {"--by", "file|folder|function|component", "what a table has a row for",
       [&into](const std::string& rows) -> covkit::result<void> {
         if (rows != "file" && rows != "folder" && rows != "function" && rows != "component") {
           return bad_output("expected file, folder, function or component, found " + covkit::detail::excerpt(rows));
         }
         into.rows = rows == "file" ? covkit::table_rows::files : covkit::table_rows::folders;
         if (rows == "function") into.rows = covkit::table_rows::functions;
         if (rows == "component") into.rows = covkit::table_rows::components;
         return {};
       }},
      {"--sort", "name|missed|rate|risk", "the order of a table's rows; all but name put the worst first",
       [&into](const std::string& order) -> covkit::result<void> {
         into.order.reset();
         if (order == "name") into.order = covkit::table_order::name;
         if (order == "missed") into.order = covkit::table_order::missed;
         if (order == "rate") into.order = covkit::table_order::rate;
         if (order == "risk") into.order = covkit::table_order::risk;
         if (!into.order)
           return bad_output("expected name, missed, rate or risk, found " + covkit::detail::excerpt(order));
         return {};
       }},
      {"--show-missed", "", "list each file's uncovered lines; with --patch they always are",
       set_flag(into.missed_lines)},
      {"--show-source", "", "print the uncovered lines, and mark the parts of lines that never ran",
       set_flag(into.show_source)},
      {"--show-tests", "", "in JSON, give the tests that ran each line", set_flag(into.show_tests)},
      {"--title", "TEXT", "the heading of an HTML report", set_text(into.title)}};
}

}  // namespace cli
