// Writes Cobertura XML that is valid against the coverage-04 DTD: a package per folder, a class per file.
//
// The root element holds the totals, so the writer keeps a copy of what it is given and writes it all in
// finish(). Records of one path add up. The format knows only "k of n" branches for a line, and neither test
// names nor MC/DC. Bytes that XML cannot hold become U+FFFD.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/xml_text.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/cobertura/detail/method_writer.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/source_path.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::cobertura {

struct write_options {
  /// The report's <source>; files below it get relative names. GitLab needs the repository's top folder here.
  std::string root = {};
  /// Seconds since 1970. It is not taken from the clock, so that equal coverage gives equal bytes.
  std::uint64_t timestamp = 0;
  /// Hears of points that the output cannot hold.
  warning_handler on_warning = {};
};

class writer {
 public:
  explicit writer(output_ref out, write_options options = {}) : out_(out), options_(std::move(options)) {
    options_.root = detail::fold_path(options_.root);
  }

  result<void> put(const file_view& file) {
    if (file.empty()) return {};
    const std::string name = detail::shown_name(options_.root, file.path);
    std::string package(detail::parent_path(name));
    std::replace_if(package.begin(), package.end(), detail::is_separator, '.');
    source_file& sum = packages_[package.empty() ? "." : package][name];
    add_points(file, sum.points);
    if (!file.conditions.empty() && without_conditions_.count++ == 0) without_conditions_.where.file = file.path;
    COVKIT_ASSIGN(sum.view, sum.points.finish(options_.on_warning));
    return {};
  }

  result<void> finish() {
    totals all;
    for (auto& package : packages_) {
      for (auto& file : package.second) all += file.second.sum = count(file.first, *file.second.view);
    }
    const complexity mean = all.branches.found != 0 ? find_complexity() : complexity();
    out_ << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage";
    write_rates(all, mean);
    out_ << " lines-covered=\"" << all.lines.hit << "\" lines-valid=\"" << all.lines.found << "\" branches-covered=\""
         << all.branches.hit << "\" branches-valid=\"" << all.branches.found << "\" version=\"covkit " << version
         << "\" timestamp=\"" << options_.timestamp << "\">\n";
    if (!options_.root.empty()) {
      out_ << "\t<sources>\n\t\t<source>" << detail::xml_text(options_.root) << "</source>\n\t</sources>\n";
    }
    out_ << "\t<packages>\n";
    for (const auto& package : packages_) write_package(package.first, package.second);
    out_ << "\t</packages>\n</coverage>\n";
    for (const warning& loss : {without_conditions_, without_branches_}) {
      if (loss.count != 0 && options_.on_warning) options_.on_warning(loss);
    }
    return out_.flush();
  }

 private:
  using complexity = detail::cobertura_xml::mean_complexity;

  struct source_file {
    file_builder points;
    const file_view* view = nullptr;
    totals sum;
    std::vector<source_function> functions;
    complexity mean;
  };
  using file_map = std::map<std::string, source_file>;

  void add_points(const file_view& file, file_builder& into) {
    for (std::size_t i = 0; i < file.lines.size(); ++i) into.add_line(file.lines.keys[i], file.lines.counts[i]);
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      function key = file.functions.keys[i];
      key.name = text_.keep(key.name);
      into.add(key, file.functions.counts[i]);
    }
    for (std::size_t i = 0; i < file.branches.size(); ++i) {
      branch key = file.branches.keys[i];
      key.text = text_.keep(key.text);
      into.add(key, file.branches.counts[i]);
    }
    // They tell where a function ends, and a constant from the label of a switch.
    for (std::size_t i = 0; i < file.regions.size(); ++i) into.add(file.regions.keys[i], file.regions.counts[i]);
  }

  complexity find_complexity() {
    complexity all;
    for (auto& package : packages_) {
      for (auto& [name, file] : package.second) {
        file.functions = list_functions(*file.view);
        file.mean = {0, file.functions.size()};
        for (const source_function& each : file.functions) file.mean.sum += each.complexity;
        all += file.mean;
      }
    }
    return all;
  }

  /// The totals of what will be written.
  totals count(const std::string& name, const file_view& file) {
    totals sum{.lines = detail::tally_of(file.lines)};
    std::size_t at = 0;
    for (const std::uint32_t line : file.lines.keys)
      sum.branches += detail::cobertura_xml::branches_on(line, file.branches, at);
    if (sum.branches != detail::tally_of(file.branches) && without_branches_.count++ == 0) {
      without_branches_.where.file = name;
    }
    return sum;
  }

  void write_rates(const totals& sum, complexity mean) {
    detail::cobertura_xml::write_rates(out_, sum.lines, sum.branches, mean);
  }

  void write_package(const std::string& name, const file_map& files) {
    totals sum;
    complexity mean;
    for (const auto& file : files) {
      sum += file.second.sum;
      mean += file.second.mean;
    }
    out_ << "\t\t<package name=\"" << detail::xml_attribute(name) << '"';
    write_rates(sum, mean);
    out_ << ">\n\t\t\t<classes>\n";
    for (const auto& file : files) {
      out_ << "\t\t\t\t<class name=\"" << detail::xml_attribute(detail::base_name(file.first)) << "\" filename=\""
           << detail::xml_attribute(file.first) << '"';
      write_rates(file.second.sum, file.second.mean);
      out_ << ">\n";
      write_methods(file.second);
      write_lines(*file.second.view);
      out_ << "\t\t\t\t</class>\n";
    }
    out_ << "\t\t\t</classes>\n\t\t</package>\n";
  }

  void write_methods(const source_file& file) {
    out_ << "\t\t\t\t\t<methods>\n";
    detail::cobertura_xml::method_writer(*file.view, out_).write(file.functions);
    out_ << "\t\t\t\t\t</methods>\n";
  }

  void write_lines(const file_view& file) {
    out_ << "\t\t\t\t\t<lines>\n";
    for (std::size_t i = 0, at = 0; i < file.lines.size(); ++i) {
      const tally branches = detail::cobertura_xml::branches_on(file.lines.keys[i], file.branches, at);
      out_ << "\t\t\t\t\t\t";
      detail::cobertura_xml::write_line(out_, file.lines.keys[i], file.lines.counts[i], branches);
      out_ << '\n';
    }
    out_ << "\t\t\t\t\t</lines>\n";
  }

  detail::output_buffer out_;
  write_options options_;
  std::map<std::string, file_map> packages_;
  detail::string_arena text_;
  warning without_conditions_{warning_kind::dropped, "Cobertura XML cannot hold MC/DC data", {}, 0};
  warning without_branches_{
      warning_kind::dropped, "Cobertura XML cannot hold a branch on a line that has no count", {}, 0};
};

inline result<void> write(const coverage& data, output_ref out, write_options options = {}) {
  return copy(data.read(), writer(out, std::move(options)));
}

}  // namespace covkit::cobertura
