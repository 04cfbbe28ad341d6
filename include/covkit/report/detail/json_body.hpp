// The definitions for json.hpp.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/report/detail/function_rows.hpp>
#include <covkit/report/detail/wording.hpp>
#include <covkit/report/json.hpp>

namespace covkit::detail::reports {

class json_writer {
 public:
  json_writer(const comparison& data, output_ref out, const json::write_options& options)
      : data_(data), out_(out), options_(options) {}

  result<void> run() {
    out_ << R"({"schema":"covkit-coverage","version":1)";
    text("root", data_.root());
    flag("has_patch", data_.has_patch());
    flag("has_base", data_.has_base());
    put_totals(data_.counts(), &data_.base_totals());
    put_changed_files();
    put_components();
    if (options_.tests) put_list(",\n\"tests\":", data_.tests());
    out_ << ",\n\"files\":[";
    for (const compared_file& file : data_.files()) {
      out_ << (&file == data_.files().data() ? "\n" : ",\n");
      put_file(file);
    }
    out_ << "\n]}\n";
    return out_.flush();
  }

 private:
  void number(std::string_view key, std::uint64_t value) { out_ << ",\"" << key << "\":" << value; }
  void flag(std::string_view key, bool value) { out_ << ",\"" << key << "\":" << (value ? "true" : "false"); }
  void text(std::string_view key, std::string_view value) { out_ << ",\"" << key << "\":" << json_string(value); }
  void optional_text(std::string_view key, std::string_view value) {
    if (!value.empty()) text(key, value);
  }

  /// Of names or of numbers.
  void put_list(std::string_view before, const auto& items) {
    out_ << before << '[';
    for (const auto& item : items) {
      if (&item != items.data()) out_ << ',';
      if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(item)>>) {
        out_ << std::uint64_t{item};
      } else {
        out_ << json_string(item);
      }
    }
    out_ << ']';
  }

  void put_former_tests(std::span<const lost_lines> all) {
    for (const lost_lines& lost : all) {
      put_list(&lost == all.data() ? R"(,"former_tests":[{"lines":)" : R"(,{"lines":)", lost.lines);
      put_list(",\"tests\":", lost.tests.names());
      out_ << (&lost == &all.back() ? "}]" : "}");
    }
  }

  void put_tally(std::string_view key, tally points) {
    out_ << ",\"" << key << R"(":{"found":)" << points.found << ",\"hit\":" << points.hit << '}';
  }

  /// `whole_base` also has the files that are gone, which no category counts.
  void put_totals(const category_totals& all, const totals* whole_base = nullptr) {
    out_ << ",\"totals\":";
    for_each_kind([&](auto kind) {
      const category_counts& counts = kind.of(all);
      out_ << (kind.id == point_kind::lines ? "{\"" : ",\"") << kind.plural << R"(":{"found":)" << counts.now().found;
      number("hit", counts.now().hit);
      if (data_.has_patch()) put_tally("changed", counts.changed());
      if (data_.has_base()) put_categories(counts, whole_base ? kind.of(*whole_base) : counts.base());
      out_ << '}';
    });
    put_tally("instances", all.instances.now());
    out_ << '}';
  }

  void put_changed_files() {
    constexpr std::string_view statuses[] = {"measured", "excluded", "not_source", "no_code", "unmeasured"};
    const std::span<const changed_file> files = data_.changed_files();
    out_ << ",\n\"unmeasured\":[";
    bool first = true;
    for (const changed_file& file : files) {
      if (is_unmeasured(file)) out_ << (std::exchange(first, false) ? "" : ",") << json_string(file.name);
    }
    out_ << ']';
    if (!data_.has_patch()) return;
    out_ << ",\n\"changed_files\":[";
    for (const changed_file& file : files) {
      out_ << (&file == files.data() ? "\n" : ",\n") << "{\"name\":" << json_string(file.name);
      text("status", statuses[static_cast<std::size_t>(file.status)]);
      optional_text("reason", file.reason);
      out_ << ",\"without_data\":[";
      for (const line_range& range : file.without_data) {
        out_ << (&range == file.without_data.data() ? "[" : ",[") << range.first << ',' << range.last << ']';
      }
      out_ << "]}";
    }
    out_ << ']';
  }

  void put_components() {
    if (data_.components().empty()) return;
    out_ << ",\n\"components\":[";
    for (const compared_component& part : data_.components()) {
      out_ << (&part == data_.components().data() ? "\n" : ",\n") << "{\"name\":" << json_string(part.name);
      put_totals(part.counts, &part.base_totals);
      out_ << ",\"files\":[";
      for (const std::size_t file : part.files) {
        out_ << (file == part.files.front() ? "" : ",") << json_string(data_.files()[file].name);
      }
      out_ << "]}";
    }
    out_ << ']';
  }

  void put_categories(const category_counts& counts, tally base) {
    put_tally("base", base);
    out_ << ",\"categories\":";
    for (const category_name& name : category_names) {
      out_ << (&name == category_names.data() ? "{\"" : ",\"") << name.key << "\":" << counts[name.which];
    }
    out_ << '}';
  }

  void put_file(const compared_file& file) {
    out_ << "{\"path\":" << json_string(file.now.path);
    if (valid_utf8(file.now.path) != file.now.path) {
      std::string digits;
      for (const char c : file.now.path) digits += hex(static_cast<unsigned char>(c), 2);
      text("path_hex", digits);
    }
    text("name", file.name);
    optional_text("base_name", file.base_name);
    flag("executed_only", file.now.executed_only);
    put_totals(file.counts);
    put_former_tests(file.former_tests);
    for_each_kind([&](auto kind) { put_points(kind, file); });
    // With a patch alone, the file may hold just the changed parts of its functions.
    if (!file.now.executed_only && (data_.has_base() || !data_.has_patch())) put_written_functions(file.now);
    out_ << '}';
  }

  void put_written_functions(const file_view& file) {
    const std::vector<source_function> functions = list_functions(file);
    out_ << ",\n \"written_functions\":[";
    for (const source_function& each : functions) {
      out_ << (&each == functions.data() ? "{\"line\":" : ",{\"line\":") << each.key.start_line;
      number("count", each.calls);
      text("name", name_as_written(each.key));
      if (knows_complexity(data_))
        out_ << ",\"complexity\":" << each.complexity << ",\"risk\":" << risk_text(each.risk());
      for_each_kind([&](auto kind) {
        if (kind.id != point_kind::functions) put_tally(kind.plural, kind.of(each.points));
      });
      out_ << ",\"records\":";
      for (const std::size_t& at : each.records) out_ << (&at == each.records.data() ? '[' : ',') << at;
      out_ << "]}";
    }
    out_ << ']';
  }

  template <class Kind>
  void put_points(Kind, const compared_file& file) {
    const auto& column = Kind::of(file.now);
    const std::vector<category>& categories = Kind::of(file);
    out_ << ",\n \"" << Kind::plural << "\":[";
    for (std::size_t i = 0; i < column.size(); ++i) {
      out_ << (i == 0 ? "{\"line\":" : ",{\"line\":") << line_of(column.keys[i]);
      number("count", column.counts[i]);
      put_key(column.keys[i]);
      if (options_.tests && Kind::id == point_kind::lines)
        put_list(",\"tests\":", tests_of(file.now, Kind::id, i).numbers());
      if (data_.has_patch()) flag("changed", is_new(categories[i]));
      if (data_.has_base() && is_counted(column.keys[i])) text("category", name_of(categories[i]).key);
      out_ << '}';
    }
    out_ << ']';
  }

  void put_columns(std::uint32_t line, column_range columns) {
    if (columns == column_range()) return;
    number("column", columns.start);
    number("end_line", std::uint64_t{line} + columns.more_lines);
    number("end_column", columns.end);
  }

  void put_key(std::uint32_t /*line*/) {}

  void put_key(const function& key) {
    text("name", key.name);
    if (const std::string plain = demangle(key.name); plain != key.name) text("demangled", plain);
    if (key.start_column != 0) number("column", key.start_column);
    if (key.end_line != 0) number("end_line", key.end_line);
    optional_text("side", side_name(key.side));
  }

  void put_key(const branch& key) {
    number("block", key.block);
    number("id", key.id);
    flag("evaluated", key.evaluated);
    if (key.kind != branch_kind::plain) text("kind", key.kind == branch_kind::exception ? "exception" : "fallthrough");
    optional_text("text", key.text);
    put_columns(key.line, key.columns);
    if (key.sense != branch_sense::unknown) flag("sense", key.sense == branch_sense::when_true);
    if (key.unreachable) flag("unreachable", true);
    if (key.folded) flag("folded", true);
  }

  void put_key(const code_region& key) {
    number("column", key.column);
    number("end_line", key.end_line);
    number("end_column", key.end_column);
    number("index", key.index & ~code_region::other_instances);
    if (!is_counted(key)) flag("other_instances", true);
  }

  void put_key(const condition& key) {
    number("group_size", key.group_size);
    number("index", key.index);
    flag("sense", key.sense);
    optional_text("text", key.text);
    put_columns(key.line, key.columns);
    if (key.unreachable) flag("unreachable", true);
  }

  const comparison& data_;
  output_buffer out_;
  json::write_options options_;
};

}  // namespace covkit::detail::reports

namespace covkit::json {

COVKIT_API result<void> write(const comparison& data, output_ref out, const write_options& options) {
  return detail::reports::json_writer(data, out, options).run();
}

}  // namespace covkit::json
