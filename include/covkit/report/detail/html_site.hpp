// What the pages of an HTML report are called, and what each needs to know of the others.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/codec/md5.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail::reports {

/// Every page starts so, which tells covkit's pages from other people's.
inline constexpr std::string_view html_prologue =
    "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=generator content=covkit>\n";

/// The folder, beside the index, that has all other files of a report.
inline std::string pages_folder(std::string_view index) { return concat(index.substr(0, index.rfind('.')), "_files"); }

/// Letters, digits, "_" and "-" only, whatever the name: it cannot leave the folder, needs no escaping, and is no
/// device name on Windows. The hash is of the name below the root, so links hold in a report from another checkout.
inline std::string page_stem(std::string_view name) {
  std::string stem(base_name(name).substr(0, 40));
  for (char& c : stem) c = is_letter(c) || is_digit(c) ? c : '_';
  return concat(stem, '-', hex(md5_prefix(with_separator(name, '/')), 16));
}

/// A file of the coverage, of the change, or of both.
struct listed_file {
  const compared_file* measured = nullptr;
  const changed_file* change = nullptr;
  /// Empty unless it is measured.
  std::string page = {};

  std::string_view name() const noexcept { return measured != nullptr ? measured->name : change->name; }
};

/// First those of data.files(), in that order, and then the other changed files. They point into `data`.
inline std::vector<listed_file> list_files(const comparison& data) {
  std::vector<listed_file> all;
  std::map<std::string, std::size_t> stems;
  std::map<std::string, std::size_t> by_path;
  for (const compared_file& file : data.files()) {
    const std::string stem = page_stem(file.name);
    const std::size_t namesakes = stems[stem]++;  // Two revisions of one file keep a row each.
    if (data.has_patch()) by_path.emplace(comparable_path(data.root(), file.now.path), all.size());
    all.push_back({&file, nullptr, namesakes == 0 ? stem + ".html" : concat(stem, '-', namesakes, ".html")});
  }
  for (const changed_file& change : data.changed_files()) {
    const auto same = by_path.find(comparable_path(data.root(), change.name));
    if (same != by_path.end() && all[same->second].change == nullptr) {
      all[same->second].change = &change;
    } else {
      all.push_back({nullptr, &change});
    }
  }
  return all;
}

}  // namespace covkit::detail::reports
