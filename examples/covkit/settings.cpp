#include "settings.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <covkit/core/detail/text.hpp>
#include <covkit/load/root.hpp>
#include <covkit/load/settings.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "help.hpp"

namespace cli {
namespace {

using covkit::detail::concat;
using covkit::detail::contains;
using covkit::detail::excerpt;

covkit::error bad_setting(std::string message) { return {covkit::error_code::argument, std::move(message)}; }

covkit::result<bool> truth_of(const std::string& value) {
  std::string word = value;
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (word == "yes" || word == "true" || word == "on" || word == "1") return true;
  if (word == "no" || word == "false" || word == "off" || word == "0") return false;
  return bad_setting("expected yes or no, found " + excerpt(value));
}

std::vector<std::string_view> keys_of(const std::vector<option>& options) {
  std::vector<std::string_view> keys = long_names(options);
  for (std::string_view& key : keys) key.remove_prefix(2);
  return keys;
}

class settings_applier {
 public:
  settings_applier(const syntax& command, const std::vector<given_option>& given, covkit::settings file)
      : command_(command), given_(given), file_(std::move(file)) {}

  covkit::result<std::vector<const option*>> run() {
    COVKIT_TRY(find_root());
    COVKIT_TRY(apply_section(file_.entries, command_.options, false));
    std::vector<const option*> set = set_;
    for (const covkit::component_settings& part : file_.components) {
      if (command_.add_component) COVKIT_TRY(apply_section(part.entries, command_.add_component(part.name), true));
    }
    return set;
  }

 private:
  covkit::error at(const covkit::setting& entry, const std::string& message) const {
    return {covkit::error_code::argument, message, {file_.file, entry.line}};
  }

  covkit::error at(const covkit::setting& entry, const covkit::error& cause) const {
    return at(entry, concat(entry.key, ": ", to_string(cause)));
  }

  /// Patterns are given from the root, so it must be known before them.
  covkit::result<void> find_root() {
    std::string chosen;
    for (const covkit::setting& entry : file_.entries) {
      if (entry.key != "root") continue;
      const covkit::result<std::string> path = covkit::settings_path(file_, entry.value);
      if (!path) return at(entry, path.error());
      chosen = *path;
    }
    for (const given_option& each : given_) {
      if (each.name == "--root") chosen = each.value;
    }
    root_ = covkit::find_root(chosen);
    return {};
  }

  bool is_set(std::string_view name) const {
    const auto on_line = [&](const given_option& each) { return each.name == name; };
    const auto in_file = [&](const covkit::setting& entry) { return "--" + entry.key == name; };
    return std::any_of(given_.begin(), given_.end(), on_line) ||
           std::any_of(file_.entries.begin(), file_.entries.end(), in_file);
  }

  /// A key that another command reads is no mistake.
  covkit::result<void> check_known(const covkit::setting& entry) {
    if (known_keys_.empty()) {
      for (const syntax& other : all_tables()) {
        for (const std::string_view key : keys_of(other.options)) known_keys_.push_back(key);
      }
    }
    if (std::find(known_keys_.begin(), known_keys_.end(), entry.key) != known_keys_.end()) return {};
    return at(entry, concat("unknown key ", excerpt(entry.key), suggestion(entry.key, known_keys_)));
  }

  covkit::result<void> apply_section(const std::vector<covkit::setting>& entries, const std::vector<option>& options,
                                     bool of_component) {
    // A flag cannot be taken back, so only its last line counts.
    std::map<std::string_view, const covkit::setting*> last;
    for (const covkit::setting& entry : entries) last[entry.key] = &entry;
    for (const covkit::setting& entry : entries) {
      const std::string name = "--" + entry.key;
      const option* const known = find_option(options, name);
      if (known == nullptr) COVKIT_TRY(check_known(entry));
      if (known == nullptr && of_component) {
        return at(entry,
                  concat("a component takes include, exclude and gates; put ", entry.key, " before the first section"));
      }
      const auto& others = command_.not_settings;
      if (known == nullptr || (!of_component && std::find(others.begin(), others.end(), name) != others.end()))
        continue;
      if (known->value.empty() && last[entry.key] != &entry) continue;
      if (const auto applied = apply(entry, *known); !applied) return at(entry, applied.error());
    }
    return {};
  }

  covkit::result<void> apply(const covkit::setting& entry, const option& known) {
    if (entry.key == "config" || entry.key == "no-config") return bad_setting("this belongs on the command line");
    if (known.value.empty()) {
      COVKIT_ASSIGN(const bool wanted, truth_of(entry.value));
      if (!wanted) return {};
    }
    if (!known.needs.empty() && find_option(command_.options, known.needs) == nullptr) return {};
    if (!known.needs.empty() && !is_set(known.needs)) {
      say(concat("note: ", file_.file, ':', entry.line, ": ", entry.key, " is not checked without ", known.needs));
      return {};
    }
    COVKIT_ASSIGN(const std::string value, placed(entry, known.value));
    set_.push_back(&known);
    return known.apply(value);
  }

  /// The value as the command line would give it: paths start from the file's folder, and stay in its repository.
  covkit::result<std::string> placed(const covkit::setting& entry, std::string_view kind) const {
    const std::string& value = entry.value;
    if (kind == "PATTERN") return covkit::settings_pattern(file_, value, root_);
    if (kind == "FILE" && value == "-") return value;
    if (kind == "INPUT" || entry.key == "per-test") return covkit::settings_input(file_, value);
    if (kind == "FILE" || kind == "DIR") return covkit::settings_path(file_, value);
    if (kind == "FROM=TO") {
      const std::size_t equals = value.find('=');
      if (equals == std::string::npos || equals + 1 == value.size()) return value;
      COVKIT_ASSIGN(const std::string to, covkit::settings_path(file_, value.substr(equals + 1)));
      return value.substr(0, equals + 1) + to;
    }
    // A path inside a longer value could not be kept in bounds.
    if (contains(kind, "FILE") || contains(kind, "DIR") || contains(kind, "INPUT"))
      return bad_setting("this belongs on the command line");
    return value;
  }

  const syntax& command_;
  const std::vector<given_option>& given_;
  covkit::settings file_;
  std::string root_;
  std::vector<const option*> set_;
  std::vector<std::string_view> known_keys_;
};

}  // namespace

std::vector<option> settings_options(const std::function<void()>& on_applied) {
  const auto applied = [on_applied](const std::string&) {
    if (on_applied) on_applied();
    return covkit::result<void>();
  };
  return {{"--config", "FILE", "the settings; by default the nearest covkit.cfg, up to the repository's top", applied},
          {"--no-config", "", "read no settings", applied}};
}

covkit::result<std::vector<const option*>> apply_settings(const syntax& command,
                                                          const std::vector<given_option>& given) {
  std::vector<const option*> none;
  if (find_option(command.options, "--no-config") == nullptr) return none;
  std::optional<std::string> path;
  for (const given_option& each : given) {
    if (each.name == "--config" && each.value.empty()) return misuse(command, "--config needs a value, FILE");
    if (each.name == "--config" || each.name == "--no-config") path = each.value;
  }
  if (!path) {
    COVKIT_ASSIGN(path, covkit::find_settings());
  }
  if (path->empty()) return none;
  COVKIT_ASSIGN(covkit::settings file, covkit::read_settings(*path));
  COVKIT_ASSIGN(std::vector<const option*> set, settings_applier(command, given, std::move(file)).run());
  COVKIT_TRY(find_option(command.options, "--config")->apply(*path));
  return set;
}

}  // namespace cli
