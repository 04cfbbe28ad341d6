// The definitions for reader.hpp. A package lists its classes apart from their source files, so it is read whole.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/codec/xml.hpp>
#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/format/jacoco/reader.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit::detail::jacoco_xml {

class parser final : public report_parser {
 public:
  parser(std::string_view text, read_options options)
      : size_(text.size()), options_(std::move(options)), budget_(options_.limits, text.size()), xml_(text, options_) {}

  const jacoco::reader::listing& current() const noexcept { return current_; }

  result<const file_view*> next(const path_test& wanted) override {
    for (;;) {
      while (given_ < files_.size()) {
        const source& file = files_[given_++];
        current_.path = file.listed;
        if (file.is_wanted && wanted(file.path)) return build(file);
      }
      COVKIT_ASSIGN(const xml_event event, xml_.next());
      if (event == xml_event::done) return nullptr;
      if (event == xml_event::end && xml_.depth() < modules_.size()) modules_.pop_back();
      if (event != xml_event::start) continue;
      if (xml_.depth() == 1 && !xml_.is_named("report")) {
        return error{error_code::unsupported, "expected JaCoCo's XML, found the root element " + excerpt(xml_.name()),
                     xml_.where()};
      }
      if (xml_.depth() == 1 || (xml_.is_named("group") && xml_.depth() == modules_.size() + 1)) {
        COVKIT_ASSIGN(modules_.emplace_back(), xml_.attribute("name"));
      } else if (xml_.is_named("package")) {
        COVKIT_TRY(read_package(wanted));
      }
    }
  }

 private:
  struct line_entry {
    std::uint32_t number = 0;
    bool ran = false;
    std::uint32_t taken = 0;
    std::uint32_t missed = 0;
  };

  struct source {
    std::string listed;
    std::string path;
    bool is_wanted = false;
    std::vector<line_entry> lines = {};
    column<function> methods = {};
  };

  result<void> read_package(const path_test& wanted) {
    passed(size_ - xml_.unread());
    files_.clear();
    by_path_.clear();
    names_ = {};
    given_ = 0;
    current_.module = modules_.back();
    current_.in_group = modules_.size() > 1;
    COVKIT_TRY(declare(current_.module.size()));
    COVKIT_ASSIGN(const std::string folder, xml_.attribute("name"));
    for (const std::size_t depth = xml_.depth(); xml_.depth() >= depth;) {
      COVKIT_ASSIGN(const xml_event event, xml_.next());
      const bool is_class = xml_.is_named("class");
      if (event != xml_event::start || (!is_class && !xml_.is_named("sourcefile"))) continue;
      COVKIT_ASSIGN(const std::string name, xml_.attribute(is_class ? "sourcefilename" : "name"));
      if (name.empty()) {
        warn(options_.on_warning, warning_kind::no_sources,
             "a class names no source file, and is left out; was it compiled with debug information?", xml_.where());
        continue;
      }
      COVKIT_TRY(declare(folder.size() + current_.module.size()));
      source& file = find_source(join_path(folder, name), wanted);
      if (file.is_wanted) COVKIT_TRY(is_class ? read_methods(file) : read_lines(file));
    }
    return {};
  }

  source& find_source(std::string listed, const path_test& wanted) {
    const std::uint64_t hash = hash_bytes(listed);
    const auto known = by_path_.find(hash, [&](std::size_t at) { return files_[at].listed == listed; });
    if (known) return files_[*known];
    const bool clashes =
        current_.in_group && first_group_.try_emplace(listed, current_.module).first->second != current_.module;
    by_path_.insert(hash, files_.size());
    current_.path = listed;
    files_.push_back({std::move(listed), clashes ? join_path(current_.module, current_.path) : current_.path});
    files_.back().is_wanted = wanted(files_.back().path);
    return files_.back();
  }

  /// Only its class, name and descriptor together identify a method, so it is called "Till.add(II)V".
  result<void> read_methods(source& file) {
    COVKIT_ASSIGN(const std::string owner, xml_.attribute("name"));
    const std::string_view class_name = base_name(owner);
    bool in_method = false;
    for (const std::size_t depth = xml_.depth(); xml_.depth() >= depth;) {
      std::string_view type;
      std::uint32_t missed = 0;
      std::uint32_t covered = 0;
      if (xml_.take_element(R"(<counter type=")", type, R"(" missed=")", missed, R"(" covered=")", covered, R"("/>)")) {
        if (in_method && is_text(type, "METHOD")) file.methods.counts.back() = covered != 0 ? 1 : 0;
        continue;
      }
      COVKIT_ASSIGN(const xml_event event, xml_.next());
      if (event == xml_event::end && xml_.depth() == depth) in_method = false;
      if (event != xml_event::start) continue;
      if (xml_.is_named("method")) {
        COVKIT_ASSIGN(const std::string name, xml_.attribute("name"));
        COVKIT_ASSIGN(const std::string descriptor, xml_.attribute("desc"));
        std::uint32_t line = 0;
        if (!read_number("line", line)) return bad_number();
        COVKIT_TRY(declare(class_name.size()));
        file.methods.push({names_.keep(concat(class_name, '.', name, descriptor)), line}, 0);
        in_method = true;
      } else if (in_method && is_text(xml_.raw_attribute("type").value_or(""), "METHOD")) {
        if (!read_number("covered", covered)) return bad_number();
        file.methods.counts.back() = covered != 0 ? 1 : 0;
      }
    }
    return {};
  }

  result<void> read_lines(source& file) {
    for (const std::size_t depth = xml_.depth(); xml_.depth() >= depth;) {
      line_entry line;
      std::uint32_t missed = 0;
      std::uint32_t covered = 0;
      if (!xml_.take_element(R"(<line nr=")", line.number, R"(" mi=")", missed, R"(" ci=")", covered, R"(" mb=")",
                             line.missed, R"(" cb=")", line.taken, R"("/>)")) {
        COVKIT_ASSIGN(const xml_event event, xml_.next());
        if (event != xml_event::start || !xml_.is_named("line")) continue;
        if (!read_number("nr", line.number) || !read_number("ci", covered) || !read_number("cb", line.taken) ||
            !read_number("mb", line.missed)) {
          return bad_number();
        }
      }
      if (line.number == 0) return xml_.unexpected("a line number in the attribute nr", "");
      line.ran = covered != 0;
      COVKIT_TRY(declare(std::uint64_t{line.taken} + line.missed));
      file.lines.push_back(line);
    }
    return {};
  }

  /// An attribute that is left out means 0.
  [[gnu::always_inline]] bool read_number(std::string_view attribute, std::uint32_t& value) noexcept {
    last_attribute_ = attribute;
    std::string_view digits = trim(xml_.raw_attribute(attribute).value_or("0"));
    return take_exactly(digits, value) && digits.empty();
  }

  error bad_number() {
    return xml_.unexpected(concat("a number in the attribute ", last_attribute_),
                           xml_.raw_attribute(last_attribute_).value_or(""));
  }

  /// Counts what takes no bytes of the input to ask for: branches, and copies of a name.
  result<void> declare(std::uint64_t items) {
    constexpr std::uint64_t usual = 256;  // Not charged, so that the limit does not bound the size of a project.
    if (items > usual) declared_ += items;
    if (declared_ <= budget_.most()) return {};
    return budget_.refusal(concat("a report with ", declared_, " branches and bytes of repeated names"), xml_.where());
  }

  /// Branches have no identity in this format, so the first k of n stand for those that were taken.
  result<const file_view*> build(const source& file) {
    builder_.start({.path = file.path});
    for (const line_entry& line : file.lines) {
      builder_.add_line(line.number, line.ran ? 1 : 0);
      for (std::uint32_t id = 0; id < line.taken + line.missed; ++id) {
        builder_.add(branch{.line = line.number, .id = id, .evaluated = line.ran || line.taken != 0},
                     id < line.taken ? 1 : 0);
      }
    }
    for (std::size_t i = 0; i < file.methods.size(); ++i) builder_.add(file.methods.keys[i], file.methods.counts[i]);
    return builder_.finish(options_.on_warning);
  }

  std::size_t size_;
  read_options options_;
  declared_budget budget_;
  std::uint64_t declared_ = 0;
  xml_parser xml_;
  std::string_view last_attribute_;
  /// The report's name, and then those of the open groups.
  std::vector<std::string> modules_;
  std::unordered_map<std::string, std::string> first_group_;
  jacoco::reader::listing current_;
  /// Those of the last package.
  std::vector<source> files_;
  hash_index by_path_;
  string_arena names_;
  std::size_t given_ = 0;
  file_builder builder_;
};

}  // namespace covkit::detail::jacoco_xml

COVKIT_API covkit::jacoco::reader::reader(std::string_view text, read_options options)
    : report_reader(std::make_unique<detail::jacoco_xml::parser>(text, std::move(options))) {}

COVKIT_API const covkit::jacoco::reader::listing& covkit::jacoco::reader::current() const noexcept {
  return static_cast<const detail::jacoco_xml::parser&>(parser()).current();
}
