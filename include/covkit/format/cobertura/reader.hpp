// Reads Cobertura XML as coverage.py, gcovr and the Java tools write it, one <class> per call to next().
// A file with several classes comes several times; a merger adds them up. No DTD is loaded, and no entity
// that one declares is expanded.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it
// keeps returning the same error.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/cobertura/detail/class_body.hpp>
#include <covkit/format/cobertura/detail/sources.hpp>

namespace covkit::cobertura {

class reader {
 public:
  /// Says whether a source file exists. It is asked only if the report has several <source> folders, to find
  /// the one that holds a file. Where that leaves a doubt, the first is taken, with a warning.
  using file_test = std::function<bool(std::string_view path)>;

  explicit reader(std::string_view text, read_options options = {}, file_test exists = {})
      : text_(text), options_(std::move(options)), exists_(std::move(exists)), xml_(text, options_) {}
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}, file_test = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// Skips the classes whose path is not `wanted`, without parsing their numbers.
  result<const file_view*> next_if(const std::function<bool(std::string_view path)>& wanted) {
    if (failure_) return *failure_;
    result<const file_view*> file = find_class(wanted);
    if (!file) failure_ = file.error();
    return file;
  }

 private:
  /// A folder is repeated for each file, and a class name for each method, so long ones count as several items.
  static constexpr std::size_t name_bytes_per_item = 256;

  struct source_file {
    std::string path;
    /// Each class numbers its branches in a block of its own, as an inner class may share a line with its outer one.
    std::map<std::string, std::uint32_t> blocks = {};
  };

  result<const file_view*> find_class(const std::function<bool(std::string_view path)>& wanted) {
    for (;;) {
      COVKIT_ASSIGN(const detail::xml_event event, xml_.next());
      if (event == detail::xml_event::done) return nullptr;
      if (event != detail::xml_event::start) continue;
      if (xml_.depth() == 1) {
        COVKIT_TRY(read_root());
      } else if (xml_.depth() == 2 && xml_.name() == "project") {
        return other_format("a Clover report");
      } else if (xml_.name() == "class") {
        COVKIT_ASSIGN(source_file * source, find_source());
        if (!wanted(source->path)) continue;
        COVKIT_ASSIGN(const file_view* file, read_class(*source));
        if (!file->empty()) return file;
      }
    }
  }

  error other_format(std::string_view found) {
    return {error_code::unsupported, detail::concat("expected Cobertura XML, found ", found), xml_.where()};
  }

  result<void> read_root() {
    if (xml_.name() != "coverage") return other_format("the root element " + detail::excerpt(xml_.name()));
    COVKIT_ASSIGN(folders_, detail::cobertura_xml::read_sources(text_, options_));
    for (const std::string& folder : folders_) items_per_file_ += 1 + folder.size() / name_bytes_per_item;
    return {};
  }

  /// Counts work that takes no bytes of the input to ask for.
  result<void> declare(std::uint64_t items, std::uint64_t& so_far, std::string_view what) {
    so_far += items;
    const detail::declared_budget budget(options_.limits, text_.size());
    if (so_far <= budget.most()) return {};
    return budget.refusal(detail::concat("a report with ", so_far, ' ', what), xml_.where());
  }

  result<source_file*> find_source() {
    COVKIT_ASSIGN(const std::string name, xml_.attribute("filename"));
    if (name.empty()) return xml_.unexpected("a path in the attribute filename", name);
    if (const auto known = sources_.find(name); known != sources_.end()) return &known->second;
    COVKIT_TRY(declare(items_per_file_, candidates_, "possible paths"));
    auto [path, doubt] = detail::cobertura_xml::place_file(folders_, name, exists_);
    if (!doubt.empty()) detail::warn(options_.on_warning, warning_kind::ambiguous_source, doubt, xml_.where());
    return &sources_.emplace(name, source_file{std::move(path)}).first->second;
  }

  result<const file_view*> read_class(source_file& source) {
    COVKIT_ASSIGN(const std::string name, xml_.attribute("name"));
    const bool whole_file = detail::cobertura_xml::is_named_after_file(name, detail::base_name(source.path));
    COVKIT_TRY(body_.read(xml_, options_.on_warning));
    if (!whole_file) {
      COVKIT_TRY(
          declare(body_.method_count() * (name.size() / name_bytes_per_item), copies_, "copies of long class names"));
      body_.prefix_methods(name + '.');
    }
    COVKIT_TRY(declare(body_.branch_count(), branches_, "branches"));
    points_.start({.path = source.path});
    body_.add_to(points_, source.blocks.emplace(name, static_cast<std::uint32_t>(source.blocks.size())).first->second);
    return points_.finish(options_.on_warning);
  }

  std::string_view text_;
  read_options options_;
  file_test exists_;
  detail::xml_parser xml_;
  std::vector<std::string> folders_;
  std::map<std::string, source_file> sources_;
  detail::cobertura_xml::class_body body_;
  file_builder points_;
  std::uint64_t items_per_file_ = 0;
  std::uint64_t candidates_ = 0;
  std::uint64_t copies_ = 0;
  std::uint64_t branches_ = 0;
  std::optional<error> failure_;
};

}  // namespace covkit::cobertura
