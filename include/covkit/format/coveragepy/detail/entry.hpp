// One source file of coverage.py's JSON as it is written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/codec/json_report.hpp>
#include <covkit/core/detail/hash_index.hpp>

namespace covkit::detail::coveragepy_json {

using line_list = std::vector<std::uint32_t>;

inline bool has_line(const line_list& sorted, std::int64_t line) noexcept {
  return std::binary_search(sorted.data(), sorted.data() + sorted.size(), line);
}

struct arc {
  std::uint32_t from = 0;
  /// Negative if it leaves the function.
  std::int32_t to = 0;
  bool taken = false;
};

struct named_function {
  std::string_view name;
  /// 0 before coverage.py recorded it.
  std::uint32_t start_line = 0;
  line_list executed = {};
  line_list missing = {};
};

struct context {
  std::string_view name;
  line_list lines = {};
};

/// The lists of lines are sorted, and so are the arcs.
struct entry {
  line_list executed;
  line_list missing;
  line_list excluded;
  std::vector<arc> arcs;
  std::vector<named_function> functions;
  std::vector<context> contexts;
  /// From the summary.
  std::optional<std::uint64_t> covered_lines;
  std::optional<std::uint64_t> covered_branches;
};

class entry_reader {
 public:
  explicit entry_reader(json_report& json) noexcept : json_(json) {}

  entry read() {
    entry file;
    bool has_executed = false;
    bool has_missing = false;
    for (json_.open_object(); const auto key = json_.next_key();) {
      has_executed |= key == "executed_lines";
      has_missing |= key == "missing_lines";
      if (key == "executed_lines" || key == "missing_lines" || key == "excluded_lines") {
        read_lines(key == "executed_lines" ? file.executed : key == "missing_lines" ? file.missing : file.excluded);
      } else if (key == "executed_branches" || key == "missing_branches") {
        for (json_.open_array(); json_.next_item();) file.arcs.push_back(read_arc(key == "executed_branches"));
      } else if (key == "summary") {
        read_summary(file);
      } else if (key == "contexts") {
        read_contexts(file.contexts);
      } else if (key == "functions") {
        for (json_.open_object(); const auto name = json_.next_key();) file.functions.push_back(read_function(*name));
      } else {
        json_.skip();
      }
    }
    if (!has_executed || !has_missing) json_.lacks(R"(a source file with "executed_lines" and "missing_lines")");
    std::sort(file.arcs.data(), file.arcs.data() + file.arcs.size(),
              [](const arc& a, const arc& b) { return std::tie(a.from, a.to) < std::tie(b.from, b.to); });
    return file;
  }

 private:
  static void put_in_order(line_list& lines) {
    std::uint32_t* const end = lines.data() + lines.size();
    if (!std::is_sorted(lines.data(), end)) std::sort(lines.data(), end);
    lines.resize(static_cast<std::size_t>(std::unique(lines.data(), end) - lines.data()));
  }

  /// An empty module runs the line 0.
  void read_lines(line_list& into) {
    scratch_.clear();
    for (json_.open_array(); json_.next_item();) {
      if (const auto line = json_.integer<std::uint32_t>(); line != 0) scratch_.push_back(line);
    }
    put_in_order(scratch_);
    into = scratch_;
  }

  arc read_arc(bool taken) {
    arc found{.taken = taken};
    json_.open_array();
    if (json_.next_item()) found.from = json_.integer<std::uint32_t>();
    const bool has_end = found.from != 0 && json_.next_item();
    if (has_end) found.to = json_.integer<std::int32_t>();
    if (!has_end || json_.next_item()) json_.lacks("a branch such as [5, 7]");
    return found;
  }

  void read_summary(entry& of) {
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "covered_lines" || key == "covered_branches") {
        (key == "covered_lines" ? of.covered_lines : of.covered_branches) = json_.count();
      } else {
        json_.skip();
      }
    }
  }

  /// pytest-cov gives each test up to three contexts, such as "test_a.py::test_b|setup".
  static std::string_view without_phase(std::string_view name) noexcept {
    const bool has_phase = name.ends_with("|setup") || name.ends_with("|run") || name.ends_with("|teardown");
    return has_phase ? name.substr(0, name.rfind('|')) : name;
  }

  void read_contexts(std::vector<context>& into) {
    into.clear();
    by_name_.clear();
    for (json_.open_object(); const auto key = json_.next_key();) {
      const std::uint32_t line = parse_number<std::uint32_t>(*key).value_or(0);
      for (json_.open_array(); json_.next_item();) {
        const std::string_view name = without_phase(json_.string());
        const std::uint64_t hash = hash_bytes(name);
        const auto known = by_name_.find(hash, [&](std::size_t at) { return into[at].name == name; });
        if (!known) {
          by_name_.insert(hash, into.size());
          into.push_back({name});
        }
        into[known.value_or(into.size() - 1)].lines.push_back(line);
      }
    }
    for (context& each : into) put_in_order(each.lines);
  }

  /// A function repeats the contexts of its whole file, which are passed over.
  named_function read_function(std::string_view name) {
    named_function found{name};
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "executed_lines" || key == "missing_lines") {
        read_lines(key == "executed_lines" ? found.executed : found.missing);
      } else if (key == "start_line") {
        found.start_line = json_.integer<std::uint32_t>();
      } else {
        json_.skip();
      }
    }
    return found;
  }

  json_report& json_;
  line_list scratch_;
  hash_index by_name_;
};

}  // namespace covkit::detail::coveragepy_json
