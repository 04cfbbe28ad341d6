#include "input_lists.hpp"

#include <map>
#include <utility>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/text.hpp>

#include "reading.hpp"

namespace cli::lcov {

covkit::result<std::vector<std::string>> useful_inputs(const request& call, const std::vector<std::string>& files) {
  // A sum for each source, so that an input costs in proportion to its own size.
  struct source_so_far {
    covkit::merger sum;
    covkit::totals counted;
  };
  std::map<std::string, source_so_far> sources;
  std::vector<std::string> useful;
  for (const std::string& file : files) {
    COVKIT_ASSIGN(const covkit::coverage data, read_tracefiles(call, {file}));
    const covkit::coverage summed = covkit::forget_test_names(data);
    bool adds = false;
    for (const covkit::file_view& record : summed.files()) {
      source_so_far& source = sources[std::string(record.path)];
      COVKIT_TRY(source.sum.put(record));
      const covkit::totals now = covkit::summarize(source.sum.sum_so_far());
      adds |= std::exchange(source.counted, now) != now;
    }
    if (adds) useful.push_back(file);
  }
  return useful;
}

covkit::result<std::string> inputs_by_function(const request& call, const std::vector<std::string>& files) {
  using covkit::detail::concat;
  using covkit::detail::printable;
  // As in lcov, all that starts on one line is one function, which goes by its shortest name.
  struct callers {
    std::string name;
    std::vector<const std::string*> files;
  };
  std::map<std::pair<std::string, std::uint32_t>, callers> functions;
  for (const std::string& file : files) {
    COVKIT_ASSIGN(const covkit::coverage data, read_tracefiles(call, {file}));
    for (const covkit::file_view& record : data.files()) {
      for (std::size_t i = 0; i < record.functions.size(); ++i) {
        const covkit::function& key = record.functions.keys[i];
        callers& entry = functions[{std::string(record.path), key.start_line}];
        if (entry.name.empty() || key.name.size() < entry.name.size()) entry.name = key.name;
        if (record.functions.counts[i] != 0 && (entry.files.empty() || entry.files.back() != &file))
          entry.files.push_back(&file);
      }
    }
  }
  std::string text;
  for (const auto& [place, entry] : functions) {
    if (!entry.files.empty()) text += printable(concat(entry.name, ": ", place.first, ':', place.second)) + '\n';
    for (const std::string* file : entry.files) text += concat("  ", printable(*file), '\n');
  }
  return text;
}

}  // namespace cli::lcov
