// The definitions for languages.hpp.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/json_report.hpp>
#include <covkit/format/coveragepy/reader.hpp>
#include <covkit/format/gcovr/reader.hpp>
#include <covkit/format/go/reader.hpp>
#include <covkit/format/istanbul/reader.hpp>
#include <covkit/format/jacoco/reader.hpp>
#include <covkit/format/llvm_json/reader.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/module_search.hpp>
#include <covkit/load/detail/report_kinds.hpp>
#include <covkit/load/languages.hpp>
#include <covkit/load/lcov.hpp>

namespace covkit {
namespace detail::languages {

inline load_task& task_of(input_reading& input) noexcept { return task_reading::of(input).task(); }

/// `in_module` serves the input's scope while it is read. A survey shares that scope with the task that asked for it.
inline result<void> read_report(input_reading& input, report_reader& records,
                                input_scope::module_finder in_module = {}) {
  load_task& task = task_of(input);
  const input_file& file = task_reading::of(input).file();
  parser_of(records).on_passed = [&task, &file, released = std::size_t{0}](std::size_t offset) mutable {
    file.release(file.bytes().substr(released, offset - released));
    task.reached(released = offset, file.bytes().size());
  };
  if (!task.is_survey()) task.scope()->in_module = std::move(in_module);
  result<void> outcome = task.read(records, origin::report);
  if (!task.is_survey()) task.scope()->in_module = {};
  return outcome;
}

template <class Reader>
result<void> read_plainly(input_reading& input) {
  Reader records(input.bytes(), input.options());
  return read_report(input, records);
}

inline bool is_go_profile(std::string_view text) noexcept {
  text = trim(without_bom(text));
  if (!consume(text, "mode:")) return false;
  const std::string_view mode = trim(take_until(text, '\n'));
  return mode == "set" || mode == "count" || mode == "atomic";
}

inline result<void> read_go(input_reading& input) {
  load_task& task = task_of(input);
  go_finder finder(*task.scope(), task.context().tree(), input.options().on_warning);
  go::reader records(input.bytes(), input.options());
  return read_report(input, records, [&](std::string_view recorded) { return finder.find(recorded); });
}

inline result<void> read_jacoco(input_reading& input) {
  load_task& task = task_of(input);
  const auto list_names = [&input] {
    std::vector<jvm_name> names;
    jacoco::reader lister(input.bytes(), {.limits = input.options().limits});
    parser_of(lister).on_passed = [&file = task_reading::of(input).file()](std::size_t offset) {
      file.release(file.bytes().substr(0, offset));
    };
    // Any error shows again when the input is read in earnest.
    static_cast<void>(lister.next_if([&](std::string_view) {
      names.push_back({lister.current().module, lister.current().path});
      return false;
    }));
    return names;
  };
  jvm_finder finder(*task.scope(), task.context().tree(), input.options().on_warning, list_names);
  jacoco::reader records(input.bytes(), input.options());
  return read_report(input, records, [&](std::string_view) {
    return finder.find({records.current().module, records.current().path}, records.current().in_group);
  });
}

inline result<void> read_coveragepy(input_reading& input) {
  load_task& task = task_of(input);
  const auto source = [&task](std::string_view recorded) -> std::optional<std::string> {
    const source_file* const file = task.place(recorded);
    if (file == nullptr) return std::nullopt;
    if (task.options().source) return task.options().source(file->path);
    return file->modified ? disk_sources(task.context().tree().root())(file->path) : std::nullopt;
  };
  coveragepy::reader records(input.bytes(), input.options(), source);
  return read_report(input, records);
}

inline input_format json_row(std::string_view name, result<void> (*read)(input_reading&)) {
  return {name, [name](std::string_view text) { return json_kind_of(text).format == name; }, read};
}

/// Damage comes first, since a report that is cut before its first sign is of no kind.
inline result<void> refuse_json(std::string_view text, const read_options& options) {
  json_report json(text, options);
  std::string keys;
  constexpr std::size_t longest = 60;
  const bool is_array = json.next_is('[');
  if (is_array) {
    json.skip();
  } else {
    for (json.open_object(); const auto key = json.next_key(); json.skip()) {
      if (keys.size() < longest) keys += concat(keys.empty() ? "" : ", ", excerpt(*key));
    }
  }
  COVKIT_TRY(json.status());
  return error{error_code::unsupported,
               concat("this is JSON, but not that of gcov, gcovr, llvm-cov, Istanbul or coverage.py; ",
                      is_array ? "it is an array" : "its keys start with ", keys),
               {options.name}};
}

inline result<void> refuse_xml(std::string_view text, const read_options& options) {
  xml_parser xml(text, options);
  COVKIT_TRY(xml.next());
  return error{error_code::unsupported,
               "expected the XML of Cobertura or JaCoCo, found the root element " + excerpt(xml.name()), xml.where()};
}

inline result<void> name_unread(input_reading& input) {
  const std::string_view bytes = input.bytes();
  const bool is_json = starts_as_json(bytes);
  const report_kind kind = is_json                ? json_kind_of(bytes)
                           : starts_as_xml(bytes) ? xml_kind_of(bytes)
                                                  : binary_kind_of(bytes);
  if (!kind.what.empty()) {
    return error{
        error_code::unsupported,
        concat("this is ", kind.what, "; covkit does not read it", kind.advice.empty() ? "" : ", so ", kind.advice),
        {input.options().name}};
  }
  if (!kind.format.empty()) {
    return error{
        error_code::unsupported, concat("the table of formats has no row for ", kind.format), {input.options().name}};
  }
  if (is_json) return refuse_json(bytes, input.options());
  // A web page is what a failed download leaves, and the reader of tracefiles shows how it starts.
  const std::string_view start = trim(without_bom(bytes));
  const bool is_page =
      start.starts_with("<!DOCTYPE html") || start.starts_with("<!doctype html") || start.starts_with("<html");
  if (starts_as_xml(bytes) && !is_page) return refuse_xml(bytes, input.options());
  return formats::lcov().read(input);
}

}  // namespace detail::languages

COVKIT_API input_format formats::go() { return {"go", detail::languages::is_go_profile, detail::languages::read_go}; }

COVKIT_API input_format formats::jacoco() {
  return {"jacoco", [](std::string_view text) { return detail::xml_kind_of(text).format == "jacoco"; },
          detail::languages::read_jacoco};
}

COVKIT_API input_format formats::istanbul() {
  return detail::languages::json_row("istanbul", detail::languages::read_plainly<covkit::istanbul::reader>);
}

COVKIT_API input_format formats::llvm_json() {
  return detail::languages::json_row("llvm-json", detail::languages::read_plainly<covkit::llvm_json::reader>);
}

COVKIT_API input_format formats::gcovr() {
  return detail::languages::json_row("gcovr", detail::languages::read_plainly<covkit::gcovr::reader>);
}

COVKIT_API input_format formats::coveragepy() {
  return detail::languages::json_row("coveragepy", detail::languages::read_coveragepy);
}

COVKIT_API input_format detail::unread_kinds() {
  static constexpr format_steps steps{.is_last_resort = true};
  return {"unread", {}, languages::name_unread, {}, &steps};
}

}  // namespace covkit
