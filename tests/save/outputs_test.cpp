#include <covkit/save/outputs.hpp>

#include "support/coverage.hpp"

namespace save_outputs_test {

using namespace covkit;
using namespace testing;

findings one_file() { return {parse_tracefile("SF:/r/a.c\nDA:1,1\nend_of_record\n")}; }

TEST_CASE("save: a user's own format is picked by its extension, and its failure leaves every file as it was") {
  const scratch_folder folder;
  save_options options{.root = "/r"};
  options.formats.push_back({"names", {".names"}, [](const output_source& from, output_ref out) {
                               return out.write(from.compared().files()[0].name);
                             }});
  options.formats.push_back({"broken", {".broken"}, [](const output_source&, output_ref) -> result<void> {
                               return error{error_code::io, "refused"};
                             }});
  const std::string names = folder.write("a.names", "old");
  check_fails(save(one_file(), {names, folder / "a.broken"}, options), error_code::io, "refused");
  CHECK(read_file(names) == "old");
  must(save(one_file(), {names, folder / "a.info"}, options));
  CHECK(read_file(names) == "a.c");
  check_contains(read_file(folder / "a.info"), "DA:1,1\n");
}

TEST_CASE("save: a name that asks for another format gets the default one, and a warning that says what was meant") {
  const scratch_folder folder;
  const auto heard_for = [&](std::string_view name, const std::string& format = {}) {
    warning_list heard;
    must(
        save(one_file(), {folder / name}, {.format = format, .default_format = "text", .on_warning = heard.handler()}));
    check_contains(read_file(folder / name), "TOTAL");
    return heard.of(warning_kind::unknown_extension);
  };
  check_contains(heard_for("html"), "html/");
  check_contains(heard_for("json"), "coverage.json");
  check_contains(heard_for("report.pdf"), "no format has the extension .pdf");
  CHECK(heard_for("table").empty());
  CHECK(heard_for("report.pdf", "text").empty());
}

}  // namespace save_outputs_test
