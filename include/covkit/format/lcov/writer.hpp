// Writes an lcov tracefile, one section per put(), with totals counted from the records.
//
// The format has no quoting, so a path or name with a line end in it is an error. The output is
// complete only when finish() has succeeded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/ordered_output.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/lcov/detail/tags.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::detail::tracefile {

/// Runs of files that are each worth handing to a thread.
inline std::vector<std::span<const file_view>> pieces_to_write(std::span<const file_view> files) {
  constexpr std::size_t enough_bytes = std::size_t{96} << 10;
  constexpr std::size_t usual_record = 14;
  std::vector<std::span<const file_view>> pieces;
  while (!files.empty()) {
    std::size_t count = 0;
    for (std::size_t bytes = 0; count < files.size() && bytes < enough_bytes; ++count) {
      const file_view& file = files[count];
      bytes += usual_record * (file.lines.size() + file.branches.size());
      for (const function& key : file.functions.keys) bytes += 2 * key.name.size();
    }
    pieces.push_back(files.first(count));
    files = files.subspan(count);
  }
  return pieces;
}

}  // namespace covkit::detail::tracefile

namespace covkit::lcov {

struct write_options {
  /// By default a section is in the 1.x form that every tool reads, unless it came from a tracefile
  /// with 2.x records; VER and MCDC, which old tools skip, are written either way. Forcing lcov1
  /// leaves out those two and unreachable branches, and numbers the named branches.
  std::optional<tracefile_dialect> dialect = {};
  /// Hears of points that the output cannot hold.
  warning_handler on_warning = {};
  /// For write(). 0 is one per processor. With more than one, the output and the handler are called on any of them,
  /// though never on two at once.
  std::size_t threads = 1;
  covkit::executor executor = {};
};

class writer {
 public:
  explicit writer(output_ref out, write_options options = {}) : out_(out), options_(std::move(options)) {}

  result<void> put(const file_view& record) {
    file_view file = record;
    file.regions = {};  // The format has no record for them.
    if (file.empty()) return {};
    COVKIT_TRY(check_text(file));
    const tracefile_dialect dialect = options_.dialect.value_or(file.dialect);
    const bool strict = options_.dialect == tracefile_dialect::lcov1;
    out_ << "TN:" << file.test_name << "\nSF:" << file.path << '\n';
    if (file.executed_only) out_ << detail::tracefile::executed_only_mark << '\n';
    if (!file.version.empty() && !strict) out_ << "VER:" << file.version << '\n';
    write_functions(file.functions, dialect);
    write_branches(file, dialect, strict);
    write_conditions(file, strict);
    write_lines(file);
    out_ << "end_of_record\n";
    return out_.status();
  }

  result<void> finish() { return out_.flush(); }

 private:
  /// Of a DA or BRDA record without its text.
  static constexpr std::size_t longest_record = 16 + 4 * detail::short_text::most_digits;

  static result<void> check_text(const file_view& file) {
    std::string_view broken;
    const auto check = [&](std::string_view text) {
      if (text.find('\n') != std::string_view::npos) broken = text;
    };
    for (const std::string_view text : {file.path, file.test_name, file.version}) check(text);
    for (const function& key : file.functions.keys) check(key.name);
    for (const branch& key : file.branches.keys) check(key.text);
    for (const condition& key : file.conditions.keys) check(key.text);
    for (const line_checksum& key : file.checksums) check(key.text);
    if (broken.empty()) return {};
    return error{error_code::unsupported,
                 detail::concat("a tracefile cannot hold the line end in ", detail::excerpt(broken))};
  }

  void write_totals(std::string_view prefix, tally sum) {
    out_ << prefix << "F:" << sum.found << '\n' << prefix << "H:" << sum.hit << '\n';
  }

  void write_functions(column_view<function> functions, tracefile_dialect dialect) {
    if (functions.empty()) return;
    order_.resize(functions.size());
    std::iota(order_.begin(), order_.end(), std::size_t{0});
    const auto earlier = [&](std::size_t a, std::size_t b) {
      return detail::precedes(functions.keys[a], functions.keys[b]);
    };
    if (!std::is_sorted(order_.begin(), order_.end(), earlier)) std::sort(order_.begin(), order_.end(), earlier);
    if (dialect == tracefile_dialect::lcov2_2) return write_function_groups(functions);
    for (const std::size_t i : order_) {
      const function& key = functions.keys[i];
      out_ << "FN:" << key.start_line << ',';
      if (dialect == tracefile_dialect::lcov2_0 && key.end_line != 0) out_ << key.end_line << ',';
      out_ << key.name << '\n';
    }
    for (const std::size_t i : order_) out_ << "FNDA:" << functions.counts[i] << ',' << functions.keys[i].name << '\n';
    write_totals("FN", detail::tally_of(functions));
  }

  /// As in lcov 2.2, the totals count groups. Names with another end line get a group of their own.
  void write_function_groups(column_view<function> functions) {
    const auto place = [&](std::size_t i) {
      return std::pair(functions.keys[i].start_line, functions.keys[i].end_line);
    };
    detail::sort_stably(order_.begin(), order_.end(),
                        [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
    tally groups;
    for (std::size_t at = 0; at < order_.size(); ++groups.found) {
      const auto group = place(order_[at]);
      out_ << "FNL:" << groups.found << ',' << group.first;
      if (group.second != 0) out_ << ',' << group.second;
      out_ << '\n';
      bool hit = false;
      for (; at < order_.size() && place(order_[at]) == group; ++at) {
        const std::size_t i = order_[at];
        out_ << "FNA:" << groups.found << ',' << functions.counts[i] << ',' << functions.keys[i].name << '\n';
        hit |= functions.counts[i] != 0;
      }
      if (hit) ++groups.hit;
    }
    write_totals("FN", groups);
  }

  [[gnu::flatten]] void write_branches(const file_view& file, tracefile_dialect dialect, bool strict) {
    const auto keys = file.branches.keys;
    if (keys.empty()) return;
    // A user's own records may have names or unreachable marks without saying so in their dialect.
    const bool marked =
        !strict && (dialect != tracefile_dialect::lcov1 ||
                    std::any_of(keys.begin(), keys.end(), [](const branch& key) { return key.unreachable; }));
    std::uint64_t id = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const branch& key = keys[i];
      // A user's own record may leave the ids of its named branches at 0.
      if (strict) id = i != 0 && same_block(keys[i - 1], key) ? std::max<std::uint64_t>(key.id, id + 1) : key.id;
      if (strict && key.unreachable) {
        warn_dropped("an unreachable branch", file);
        continue;
      }
      const bool named = !key.text.empty() && !strict;
      out_.put_short<longest_record>([&](detail::short_text& text) {
        text << "BRDA:" << key.line << ',';
        if (marked && key.kind != branch_kind::plain) text << (key.kind == branch_kind::exception ? 'e' : 'f');
        if (key.unreachable) text << 'U';
        text << key.block << ',';
        if (!named) end_branch(text << (strict ? id : key.id), key, file.branches.counts[i]);
      });
      if (named) end_branch(out_ << key.text, key, file.branches.counts[i]);
    }
    write_totals("BR", detail::tally_if(file.branches, [](const branch& key) { return !key.unreachable; }));
  }

  static void end_branch(auto& out, const branch& key, std::uint64_t count) {
    if (key.evaluated || count != 0) {
      out << ',' << count << '\n';
    } else {
      out << ",-\n";
    }
  }

  static bool same_block(const branch& a, const branch& b) noexcept { return a.line == b.line && a.block == b.block; }

  void write_conditions(const file_view& file, bool strict) {
    if (file.conditions.empty()) return;
    if (strict) return warn_dropped("MC/DC data", file);
    for (std::size_t i = 0; i < file.conditions.size(); ++i) {
      const condition& key = file.conditions.keys[i];
      out_ << "MCDC:" << key.line << (key.unreachable ? ",U" : ",") << key.group_size << (key.sense ? ",t," : ",f,")
           << file.conditions.counts[i] << ',' << key.index << ',';
      if (key.text.empty()) out_ << key.index;  // lcov demands a text, and uses the index itself when it has none.
      out_ << key.text << '\n';
    }
    write_totals("MC", detail::tally_of(file.conditions));
  }

  [[gnu::flatten]] void write_lines(const file_view& file) {
    auto checksum = file.checksums.begin();
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      const std::uint32_t line = file.lines.keys[i];
      while (checksum != file.checksums.end() && checksum->line < line) ++checksum;
      const bool checked = checksum != file.checksums.end() && checksum->line == line;
      out_.put_short<longest_record>([&](detail::short_text& text) {
        text << "DA:" << line << ',' << file.lines.counts[i] << (checked ? ',' : '\n');
      });
      if (checked) out_ << checksum->text << '\n';
    }
    write_totals("L", detail::tally_of(file.lines));
  }

  [[gnu::noinline]] void warn_dropped(std::string_view what, const file_view& file) const {
    detail::warn(options_.on_warning, warning_kind::dropped,
                 detail::concat("the lcov 1.x form cannot hold ", what, " of ", file.path));
  }

  detail::output_buffer out_;
  write_options options_;
  std::vector<std::size_t> order_;
};

inline result<void> write(const coverage& data, output_ref out, write_options options = {}) {
  const detail::crew workers(options.threads, options.executor);
  if (workers.threads == 1) return copy(data.read(), writer(out, std::move(options)));
  const auto pieces = detail::tracefile::pieces_to_write(data.files());
  const auto make = [&](std::size_t i, output_ref into, const warning_handler& on_warning) -> result<void> {
    writer sections(into, {options.dialect, on_warning});
    for (const file_view& file : pieces[i]) COVKIT_TRY(sections.put(file));
    return sections.finish();
  };
  return detail::ordered_output(out, std::move(options.on_warning)).write(pieces.size(), workers, make);
}

}  // namespace covkit::lcov
