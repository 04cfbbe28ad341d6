#include "gates.hpp"

#include <utility>

namespace cli {
namespace {

struct gate_row {
  std::string_view name;
  std::string_view value;
  std::string_view help;
  covkit::gate_kind kind;
  covkit::point_kind points = covkit::point_kind::lines;
  std::string_view needs = {};
};

std::vector<option> gate_options(std::span<const gate_row> rows, std::vector<covkit::gate>& into,
                                 const std::string& component) {
  std::vector<option> options;
  for (const gate_row& row : rows) {
    const auto put = [&into, row, component](const std::string& value) -> covkit::result<void> {
      covkit::gate rule{row.kind, {}, row.points, component};
      if (!row.value.empty()) {
        COVKIT_ASSIGN(rule.limit, covkit::threshold::parse(value));
      }
      // An option that is given twice keeps its last value.
      std::erase_if(into, [&](const covkit::gate& old) {
        return old.kind == rule.kind && old.points == rule.points && old.component == component;
      });
      into.push_back(std::move(rule));
      return {};
    };
    options.push_back({row.name, row.value, row.help, put, gates_heading, row.needs});
  }
  return options;
}

}  // namespace

std::vector<option> rate_options(std::vector<covkit::gate>& into, const std::string& component) {
  using kind = covkit::gate_kind;
  using points = covkit::point_kind;
  constexpr gate_row rows[] = {
      {"--fail-under", "PERCENT", "exit with 1 if the line rate is below this", kind::rate},
      {"--fail-under-file", "PERCENT", "exit with 1 if the line rate of any one file is below this", kind::file_rate},
      {"--fail-under-functions", "PERCENT", "exit with 1 if the function rate is below this", kind::rate,
       points::functions},
      {"--fail-under-branches", "PERCENT", "exit with 1 if the branch rate is below this", kind::rate,
       points::branches},
      {"--fail-under-conditions", "PERCENT", "exit with 1 if the MC/DC rate is below this", kind::rate,
       points::conditions},
      {"--fail-under-regions", "PERCENT", "exit with 1 if the rate of LLVM's regions is below this", kind::rate,
       points::regions}};
  return gate_options(rows, into, component);
}

std::vector<option> comparing_options(std::vector<covkit::gate>& into, const std::string& component) {
  using kind = covkit::gate_kind;
  constexpr covkit::point_kind lines = covkit::point_kind::lines;
  constexpr gate_row rows[] = {
      {"--max-drop", "POINTS", "exit with 1 if the total line rate fell from the base's by more than this", kind::drop,
       lines, "--base"},
      {"--fail-on-loss", "", "exit with 1 if anything that the base covered is now uncovered", kind::no_loss, lines,
       "--base"},
      {"--fail-on-unmeasured", "", "exit with 1 if the change adds code to a file that has no data", kind::all_measured,
       lines, "--patch"}};
  return gate_options(rows, into, component);
}

}  // namespace cli
