// Reads the JSON that gcov writes since GCC 9, one source file per call to next(). Several documents may follow one
// another, as from `gcov --json-format --stdout`. The text must be uncompressed; load() takes it gzipped too.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/gcov/detail/json_points.hpp>
#include <covkit/format/gcov/options.hpp>

namespace covkit::gcov {

class json_reader {
 public:
  explicit json_reader(std::string_view text, read_options options = {}, reader_options how = {})
      : json_(text, std::move(options)), how_(std::move(how)) {}
  template <std::same_as<std::string> Temporary>
  explicit json_reader(Temporary&&, read_options = {}, reader_options = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the files whose path is not `wanted`.
  result<const file_view*> next_if(const detail::gcov::path_filter& wanted) {
    while (next_entry()) {
      if (!read_file(wanted)) continue;
      COVKIT_ASSIGN(const file_view* file, builder_.finish(json_.options().on_warning));
      if (!file->empty()) return file;
    }
    COVKIT_TRY(json_.status());
    return nullptr;
  }

 private:
  struct arc {
    std::uint64_t count = 0;
    branch_kind kind = branch_kind::plain;
  };

  /// Moves to the next item of "files", in this document or a later one.
  bool next_entry() {
    while (json_.ok()) {
      if (document_end_) {
        if (json_.next_item()) return true;
        json_.seek(*std::exchange(document_end_, std::nullopt));
      }
      if (std::exchange(any_document_, true) && json_.at_end()) return false;
      open_document();
    }
    return false;
  }

  // Keys come in any order, and the folder may follow the files.
  void open_document() {
    std::optional<std::size_t> files;
    bool from_gcov = false;
    folder_ = {};
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "files") files = json_.position();
      from_gcov |= key == "gcc_version";
      if (key == "current_working_directory") {
        folder_ = json_.string();
      } else if (key == "gcc_version") {
        may_round_ = json_.string().starts_with("9.");
      } else if (key == "format_version") {
        check_version(json_.string());
      } else {
        json_.skip();
      }
    }
    if (!files || !from_gcov) return json_.lacks("the JSON of gcov, with \"gcc_version\" and \"files\"");
    document_end_ = json_.position();
    json_.seek(*files);
    json_.open_array();
  }

  void check_version(std::string_view version) const {
    if (version == "1" || version == "2" || !json_.ok()) return;
    detail::warn(json_.options().on_warning, warning_kind::newer_version,
                 detail::concat("covkit does not know format_version ", detail::excerpt(version), "; read as 2"),
                 {json_.options().name});
  }

  /// Returns whether the builder now holds a wanted file.
  bool read_file(const detail::gcov::path_filter& wanted) {
    builder_.start({});
    std::optional<bool> keep;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "file") {
        path_ = detail::join_path(how_.base_folder.empty() ? folder_ : how_.base_folder, json_.string());
        keep = json_.ok() && !path_.empty() && wanted(path_);
      } else if (key == "functions" && keep != false) {
        for (json_.open_array(); json_.next_item();) read_function();
      } else if (key == "lines" && keep != false) {
        for (json_.open_array(); json_.next_item();) read_line();
      } else {
        json_.skip();
      }
    }
    if (!keep) json_.lacks("a source file with \"file\"");
    detail::builder_access::about(builder_).path = path_;
    return json_.ok() && *keep;
  }

  void read_function() {
    function found;
    std::optional<std::uint64_t> calls;
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "name") {
        found.name = json_.string();
      } else if (key == "start_line") {
        found.start_line = json_.integer<std::uint32_t>();
      } else if (key == "start_column") {
        found.start_column = json_.integer<std::uint32_t>();
      } else if (key == "end_line") {
        found.end_line = json_.integer<std::uint32_t>();
      } else if (key == "execution_count") {
        calls = read_count();
      } else {
        json_.skip();
      }
    }
    if (found.name.empty() || !calls) return json_.lacks("a function with \"name\" and \"execution_count\"");
    builder_.add(found, *calls);
  }

  // A line has an item for each instance of a template. The builder adds them up.
  void read_line() {
    std::optional<std::uint32_t> number;
    std::optional<std::uint64_t> count;
    bool unexecuted = false;
    arcs_.clear();
    decisions_.clear();
    for (json_.open_object(); const auto key = json_.next_key();) {
      if (key == "line_number") {
        number = json_.integer<std::uint32_t>();
      } else if (key == "count") {
        count = read_count();
      } else if (key == "unexecuted_block") {
        unexecuted = json_.boolean();
      } else if (key == "branches") {
        for (json_.open_array(); json_.next_item();) read_branch();
      } else if (key == "conditions") {
        for (json_.open_array(); json_.next_item();) read_decision();
      } else {
        json_.skip();
      }
    }
    if (!number || !count) return json_.lacks("a line with \"line_number\" and \"count\"");
    add_line(*number, *count, *count != 0 || !unexecuted);
  }

  void add_line(std::uint32_t number, std::uint64_t count, bool evaluated) {
    builder_.add_line(number, count);
    for (std::uint32_t id = 0; id < arcs_.size(); ++id) {
      if (!how_.drop_exception_branches || arcs_[id].kind != branch_kind::exception) {
        builder_.add(branch{number, 0, id, arcs_[id].kind, evaluated}, evaluated ? arcs_[id].count : 0);
      } else if (how_.dropped_block != 0) {
        builder_.add(branch{number, how_.dropped_block, id, branch_kind::exception}, 0);
      }
    }
    for (const detail::gcov::decision_outcome& each : decisions_) detail::gcov::add_conditions(builder_, number, each);
  }

  void read_branch() {
    arc& found = arcs_.emplace_back();
    found.kind = detail::gcov::read_branch_kind(json_, [&](detail::json_key key) {
      if (key != "count") return json_.skip();
      found.count = read_count();
    });
  }

  void read_decision() {
    decisions_.push_back(detail::gcov::read_decision(json_, [this](detail::json_key) { json_.skip(); }));
  }

  std::uint64_t read_count() {
    if (may_round_ && json_.has_exponent()) {
      may_round_ = false;
      json_.note(warning_kind::inexact_count,
                 "gcov 9 rounds counts of a million or more to six digits; the .gcda files have the exact ones");
    }
    const auto count = json_.integer<std::int64_t>();
    if (count < 0) detail::gcov::warn_negative(json_.options().on_warning, {json_.options().name, 0, json_.position()});
    return static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0));
  }

  detail::json_report json_;
  reader_options how_;
  bool any_document_ = false;
  bool may_round_ = false;                   // Cleared once the warning is given.
  std::optional<std::size_t> document_end_;  // Set while inside "files".
  std::string_view folder_;
  std::string path_;
  std::vector<arc> arcs_;
  std::vector<detail::gcov::decision_outcome> decisions_;
  file_builder builder_;
};

}  // namespace covkit::gcov
