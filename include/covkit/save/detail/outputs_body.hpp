// The definitions for outputs.hpp: choosing formats, and committing files together.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/test_index.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/write_behind.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/save/outputs.hpp>

namespace covkit {
namespace detail::outputs {

inline error bad_output(std::string message) { return {error_code::argument, std::move(message)}; }

inline bool has_extension_of(const output_format& format, std::string_view path) {
  return std::any_of(format.extensions.begin(), format.extensions.end(),
                     [&](const std::string& extension) { return path.ends_with(extension); });
}

inline const output_format* format_of_path(const save_options& options, std::string_view path) {
  for (const output_format& format : options.formats) {
    if (has_extension_of(format, path)) return &format;
  }
  return nullptr;
}

inline result<const output_format*> format_named(const save_options& options, std::string_view name) {
  std::string names;
  for (const output_format& format : options.formats) {
    if (format.name == name) return &format;
    names += format.name + ", ";
  }
  return bad_output("unknown format: expected one of " + names + "found " + excerpt(name));
}

inline result<const output_format*> choose_format(const save_options& options, std::string_view path,
                                                  bool one_of_several) {
  const output_format* const implied = format_of_path(options, path);
  if (options.format.empty()) return implied ? implied : format_named(options, options.default_format);
  COVKIT_ASSIGN(const output_format* const named, format_named(options, options.format));
  return one_of_several && implied && !has_extension_of(*named, path) ? implied : named;
}

/// What the user may have meant by a path that picks no format. Empty if it is just a name, such as "/dev/stdout".
inline std::string likely_meaning(const save_options& options, const planned_output& output) {
  const std::string_view name = base_name(output.path);
  if (const auto named = format_named(options, name); named && (*named)->name != output.format.name) {
    const output_format& meant = **named;
    if (meant.write_folder) return concat("for the format ", name, ", write to ", output.path, '/');
    const std::string example = meant.extensions.empty() ? "" : "coverage" + meant.extensions.front();
    if (format_of_path(options, example) == &meant) return concat("for the format ", name, ", write to ", example);
    return concat("to get ", name, ", name it as the format");
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0) return {};
  std::string known;
  for (const output_format& format : options.formats) {
    for (const std::string& extension : format.extensions) {
      if (format_of_path(options, extension) == &format) known += ' ' + (extension == "/" ? "FOLDER/" : extension);
    }
  }
  return concat("no format has the extension ", name.substr(dot), "; there are", known);
}

inline void warn_of_default(const save_options& options, const planned_output& output) {
  if (!options.format.empty() || format_of_path(options, output.path) != nullptr) return;
  const std::string meaning = likely_meaning(options, output);
  if (meaning.empty()) return;
  warn(options.on_warning, warning_kind::unknown_extension,
       concat("this file gets the default format, ", output.format.name, "; ", meaning), {output.path});
}

inline std::string folder_of(const planned_output& output) {
  const bool names_index = !output.path.ends_with('/') && has_extension_of(output.format, output.path);
  return names_index ? std::string(parent_path(output.path)) : output.path;
}

/// The risk of a function is no matter of its changed lines alone.
inline bool shows_whole_functions(const output_format& format, const save_options& options) {
  const bool by_function = options.rows == table_rows::functions;
  if (format.name == "tsv") return by_function;
  return (format.name == "text" || format.name == "markdown") && (by_function || options.order == table_order::risk);
}

inline content_writer content_of(const output_format& format, const output_source& from) {
  content_writer content = [&format, &from](output_ref out) -> result<void> {
    // The writer of tracefiles has threads of its own.
    if (from.options.threads == 1 || format.name.starts_with("lcov")) return format.write(from, out);
    write_behind behind(out, from.options.executor);
    COVKIT_TRY(format.write(from, behind));
    return behind.finish();
  };
  // The text table escapes names by itself, and has colours to keep.
  return format.name == "text" ? content : terminal_safe(from.path, content);
}

}  // namespace detail::outputs

COVKIT_API result<std::vector<planned_output>> plan_outputs(const std::vector<std::string>& paths,
                                                            const save_options& options) {
  using detail::outputs::bad_output;
  std::vector<planned_output> plan;
  for (const std::string& path : paths.empty() ? std::vector<std::string>{"-"} : paths) {
    COVKIT_ASSIGN(const output_format* const format, detail::outputs::choose_format(options, path, paths.size() > 1));
    plan.push_back({path, *format});
    plan.back().format.shows_context |= detail::outputs::shows_whole_functions(*format, options);
  }
  const auto has_named_format = [&](const planned_output& each) { return each.format.name == options.format; };
  if (!options.format.empty() && std::none_of(plan.begin(), plan.end(), has_named_format)) {
    return bad_output("the format " + options.format +
                      " applies to no output, since their extensions pick others; add \"-\" for standard output");
  }
  std::set<std::string> seen;
  for (const auto& [path, format] : plan) {
    if (path.empty()) return bad_output("expected the name of an output, found none");
    if (path.ends_with(".gz") && !detail::outputs::has_extension_of(format, path)) {
      return bad_output(path + ": this does not compress; pipe the output through gzip");
    }
    if (!seen.insert(detail::absolute_path(path)).second) return bad_output(path + " is an output twice");
    if (!format.write && !format.write_folder) return bad_output("the format " + format.name + " has no writer");
    if (path == "-" && !format.write) {
      return bad_output("the format " + format.name + " is many files; name its folder as the output");
    }
  }
  return plan;
}

COVKIT_API result<void> save(const findings& found, const std::vector<std::string>& paths,
                             const save_options& options) {
  namespace outputs = detail::outputs;
  COVKIT_ASSIGN(std::vector<planned_output> plan, plan_outputs(paths, options));
  for (const planned_output& each : plan) {
    outputs::warn_of_default(options, each);
    // Other outputs may go into that folder too.
    if (!each.format.write) COVKIT_TRY(detail::create_folders(outputs::folder_of(each)));
  }
  detail::sort_stably(plan.begin(), plan.end(), [](const planned_output& a, const planned_output& b) {
    return a.format.write && !b.format.write;
  });

  std::optional<comparison> alone;
  output_group files;
  for (const planned_output& each : plan) {
    const auto compared = [&]() -> const comparison& {
      if (each.format.shows_context && found.in_context) return *found.in_context;
      if (found.compared) return *found.compared;
      return alone ? *alone : alone.emplace(index_tests(found.data), options.root);
    };
    const output_source from{found.data, compared, options, each.path, found.warnings};
    if (!each.format.write) {
      COVKIT_TRY(each.format.write_folder(from, outputs::folder_of(each)));
      continue;
    }
    COVKIT_TRY(files.add(each.path, outputs::content_of(each.format, from)));
  }
  return files.commit();
}

}  // namespace covkit
