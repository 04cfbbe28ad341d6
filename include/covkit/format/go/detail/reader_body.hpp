// The definitions for reader.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/exact_text.hpp>
#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/format/go/reader.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::go_profile {

/// All blocks wait for the end of the profile, so this is smaller than a region and its count.
struct block {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  std::uint64_t count = 0;

  code_region extent() const noexcept { return {line, column, end_line, end_column}; }
};

/// Takes "4.31,5.15 1 ", which is all of a block but its count.
[[gnu::always_inline]] inline bool take_extent(std::string_view& rest, block& at) noexcept {
  std::uint32_t statements = 0;
  const bool found =
      take_exactly(rest, at.line, ".", at.column, ",", at.end_line, ".", at.end_column, " ", statements, " ");
  at.end_line = std::max(at.line, at.end_line);  // A //line directive inside a block can move its end anywhere.
  return found && at.line != 0;
}

inline std::optional<block> parse_block(std::string_view rest) noexcept {
  block found;
  const std::optional<std::uint64_t> count = take_extent(rest, found) ? parse_number(rest) : std::nullopt;
  if (!count) return std::nullopt;
  found.count = *count;
  return found;
}

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options)
      : size_(text.size()), rest_(text), options_(std::move(options)), budget_(options_.limits, text.size()) {}

  result<const file_view*> next(const path_test& wanted) override {
    if (line_ == 0) COVKIT_TRY(read_all(wanted));
    while (given_ < files_.size()) {
      source& file = files_[given_++];
      if (!file.path.empty() && wanted(file.path)) return build(file);
    }
    return nullptr;
  }

 private:
  struct source {
    std::string_view recorded;
    /// Empty if the file is not wanted.
    std::string_view path = {};
    /// Each once, so memory does not grow with the copies that -coverpkg makes.
    std::vector<block> blocks = {};
    /// Null for as long as the blocks have come in order.
    std::unique_ptr<hash_index> by_extent = {};
  };

  [[gnu::flatten]] result<void> read_all(const path_test& wanted) {
    source* file = nullptr;
    do {
      ++line_;
      passed(size_ - rest_.size());
      if (block found; file != nullptr && !file->path.empty() && take_block_of(*file, found)) {
        COVKIT_TRY(add(*file, found));
        continue;
      }
      const std::size_t left = rest_.size();
      const std::string_view whole_row = take_until(rest_, '\n');
      const bool is_last = whole_row.size() == left;
      const std::string_view row = trim(without_bom(whole_row));
      if (row.empty()) continue;
      if (!has_mode_ || row.starts_with("mode:")) {
        COVKIT_TRY(read_mode(row, is_last));
        continue;
      }
      const std::size_t colon = row.rfind(':');  // A path of Windows has one too.
      if (colon == 0 || colon == std::string_view::npos) return refuse(block_shape, row, is_last);
      if (file == nullptr || file->recorded != row.substr(0, colon)) file = &find_source(row.substr(0, colon), wanted);
      if (file->path.empty() && !is_last) continue;
      const std::optional<block> found = parse_block(row.substr(colon + 1));
      if (!found) return refuse(block_shape, row, is_last);
      COVKIT_TRY(add(*file, *found));
    } while (!rest_.empty());
    if (!has_mode_) return refuse(mode_shape, "", true);
    return {};
  }

  /// The short cut for a line of the same file as the last one.
  bool take_block_of(const source& file, block& into) noexcept {
    std::string_view rest = rest_;
    if (!consume(rest, file.recorded) || !take_exactly(rest, ":") || !take_extent(rest, into) ||
        !take_exactly(rest, into.count, "\n")) {
      return false;
    }
    rest_ = rest;
    return true;
  }

  [[gnu::noinline]] result<void> read_mode(std::string_view row, bool is_last) {
    const std::string_view mode = row.starts_with("mode:") ? trim(row.substr(row.find(':') + 1)) : "";
    if (mode != "set" && mode != "count" && mode != "atomic") return refuse(mode_shape, row, is_last);
    has_mode_ = true;
    has_counts_ = mode != "set";
    return {};
  }

  [[gnu::noinline]] error refuse(std::string_view expected, std::string_view row, bool is_last) const {
    return {is_last ? error_code::truncated : error_code::malformed,
            concat(is_last ? "truncated: " : "", "expected ", expected, ", found ", excerpt(row)),
            {options_.name, line_}};
  }

  [[gnu::noinline]] source& find_source(std::string_view recorded, const path_test& wanted) {
    const std::uint64_t hash = hash_bytes(recorded);
    const auto known =
        by_path_.find_or_insert(hash, files_.size(), [&](std::size_t at) { return files_[at].recorded == recorded; });
    if (known) return files_[*known];
    const std::string path = fold_path(recorded);
    source file{names_.keep(recorded)};
    if (wanted(path)) file.path = path == recorded ? file.recorded : names_.keep(path);
    // The room that grows is handed on, so that most files hold no more than they use.
    if (!files_.empty()) {
      std::vector<block>& last = files_.back().blocks;
      file.blocks = std::exchange(last, std::vector<block>(last));
      file.blocks.clear();
    }
    return files_.emplace_back(std::move(file));
  }

  result<void> add(source& file, const block& found) {
    const code_region at = found.extent();
    const bool in_order = !file.by_extent && (file.blocks.empty() || precedes(file.blocks.back().extent(), at));
    if (!in_order && add_to_copy(file, found)) return {};
    file.blocks.push_back(found);
    // Only long blocks are charged, so that the limit does not bound the size of a project.
    constexpr std::uint32_t long_block = 64;
    return at.end_line - at.line > long_block ? charge(at.end_line - at.line) : result<void>();
  }

  static std::uint64_t hash_of(const code_region& at) noexcept {
    return (std::uint64_t{at.line} << 32 | at.column) * 0x9e3779b97f4a7c15U +
           (std::uint64_t{at.end_line} << 32 | at.end_column);
  }

  /// Returns false if the block is new. The caller then appends it.
  [[gnu::noinline]] bool add_to_copy(source& file, const block& found) const {
    if (!file.by_extent) file.by_extent = std::make_unique<hash_index>();
    for (std::size_t i = file.by_extent->size(); i < file.blocks.size(); ++i) {
      file.by_extent->insert(hash_of(file.blocks[i].extent()), i);
    }
    const auto same = file.by_extent->find(hash_of(found.extent()),
                                           [&](std::size_t i) { return file.blocks[i].extent() == found.extent(); });
    if (!same) return false;
    std::uint64_t& count = file.blocks[*same].count;
    if (!has_counts_) count = std::max(count, found.count);
    if (has_counts_ && add_count(count, found.count)) warn_saturated(options_.on_warning, file.path);
    return true;
  }

  [[gnu::noinline]] result<void> charge(std::uint32_t lines) {
    spanned_ += lines;
    if (spanned_ <= budget_.most()) return {};
    return budget_.refusal(concat("a profile whose blocks span ", spanned_, " lines"), {options_.name, line_});
  }

  result<const file_view*> build(source& file) {
    std::vector<block> blocks = std::move(file.blocks);
    const bool in_order = std::exchange(file.by_extent, nullptr) == nullptr;
    const auto earlier = [](const block& a, const block& b) { return precedes(a.extent(), b.extent()); };
    if (!in_order) std::sort(blocks.data(), blocks.data() + blocks.size(), earlier);
    builder_.start({.path = file.path});
    add_points(blocks);
    return builder_.finish(options_.on_warning);
  }

  [[gnu::flatten]] void add_points(const std::vector<block>& blocks) {
    column<std::uint32_t>& lines = builder_access::data(builder_).lines;
    for (const block& each : blocks) {
      builder_.add(each.extent(), each.count);
      // The end is exclusive, and since Go 1.27 it is often the start of the next line.
      const bool ends_before_line = each.end_column == 1 && each.end_line > each.line;
      const std::uint32_t last = each.end_line - (ends_before_line ? 1 : 0);
      for (std::uint64_t line = each.line; line <= last; ++line) {
        if (lines.keys.empty() || line > lines.keys.back()) {
          lines.push(static_cast<std::uint32_t>(line), each.count);
        } else {
          // An earlier block reaches here, so no line is missing between this one and the last.
          std::uint64_t& count = lines.counts[lines.size() - 1 - static_cast<std::size_t>(lines.keys.back() - line)];
          count = std::max(count, each.count);
        }
      }
    }
  }

  static constexpr std::string_view mode_shape = R"("mode: set", "mode: count" or "mode: atomic")";
  static constexpr std::string_view block_shape = "a block such as \"example.org/a.go:4.31,5.15 1 1\"";

  std::size_t size_;
  std::string_view rest_;
  read_options options_;
  declared_budget budget_;
  std::uint64_t line_ = 0;
  std::uint64_t spanned_ = 0;
  bool has_mode_ = false;
  bool has_counts_ = false;
  string_arena names_;
  std::deque<source> files_;
  hash_index by_path_;
  std::size_t given_ = 0;
  file_builder builder_;
};

}  // namespace covkit::detail::go_profile

COVKIT_API covkit::go::reader::reader(std::string_view text, read_options options)
    : report_reader(std::make_unique<detail::go_profile::parser>(text, std::move(options))) {}
