#include "selection.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/load/root.hpp>

#include "../console.hpp"

namespace cli::llvm_cov {
namespace {

using covkit::detail::concat;

bool any_matches(const std::vector<lcov::matcher>& all, std::string_view text) {
  return std::any_of(all.begin(), all.end(), [&](const lcov::matcher& matches) { return matches(text); });
}

/// With forward slashes, and without "." or ".." or a slash at its end.
std::string normal_form(std::string_view path) {
  const std::u8string normal =
      std::filesystem::path(std::u8string(path.begin(), path.end())).lexically_normal().generic_u8string();
  std::string text(normal.begin(), normal.end());
  if (text.ends_with('/')) text.pop_back();
  return text;
}

bool is_within(const rate_bounds& bounds, covkit::tally points) {
  const double percent =
      points.found == 0 ? 0 : static_cast<double>(points.hit) / static_cast<double>(points.found) * 100;
  return (!bounds.above || percent > *bounds.above) && (!bounds.below || percent < *bounds.below);
}

}  // namespace

std::string file_selection::local_path(std::string_view recorded) const {
  const std::string path = equivalences.empty() ? "" : normal_form(recorded);
  for (const covkit::path_mapping& rule : equivalences) {
    const std::string from = normal_form(rule.from);
    std::string_view rest = path;
    const bool fits = from == "." ? !path.starts_with('/') : covkit::detail::consume(rest, from + '/');
    if (fits) return normal_form(concat(rule.to, '/', rest));
  }
  return std::string(recorded);
}

std::vector<std::string> file_selection::choose(std::vector<std::string> paths) const {
  std::multimap<std::string, const std::string*> by_place;
  for (const std::string& path : paths) {
    if (sources.empty()) break;
    by_place.emplace(normal_form(covkit::find_root(local_path(path))), &path);
    if (!equivalences.empty()) by_place.emplace(normal_form(covkit::find_root(path)), &path);
  }
  std::vector<std::string> chosen;
  bool any_found = false;
  for (const std::string& source : sources) {
    const std::string place = normal_form(covkit::find_root(source));
    // The file itself, and then all below the folder: '0' follows '/'.
    for (const auto& [first, last] : {by_place.equal_range(place), std::pair(by_place.lower_bound(place + '/'),
                                                                             by_place.lower_bound(place + '0'))}) {
      for (auto at = first; at != last; ++at) {
        any_found = true;
        if (!any_matches(ignored, at->first)) chosen.push_back(*at->second);
      }
    }
  }
  if (any_found) return chosen;
  if (!sources.empty()) {
    say(concat("warning: the binaries have no code from ", sources.front(),
               sources.size() == 1 ? "" : " or the other sources",
               falls_back_to_all ? ", so as in llvm-cov all files count" : "",
               ". Further binaries need -object, and moved sources -path-equivalence"));
    if (!falls_back_to_all) return {};
  }
  std::erase_if(paths, [this](const std::string& path) { return any_matches(ignored, path); });
  return paths;
}

bool function_selection::picks(std::string_view name, const covkit::totals& sum) const {
  return (names.empty() || any_matches(names, name)) && is_within(lines, sum.lines) && is_within(regions, sum.regions);
}

}  // namespace cli::llvm_cov
