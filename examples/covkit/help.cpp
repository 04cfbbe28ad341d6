#include "help.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>

#include <covkit/core/detail/text.hpp>

namespace cli {
namespace {

using covkit::detail::concat;

/// The letters to add, drop, change or swap to get from one word to the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t changed = cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, changed});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[from.size()][to.size()];
}

/// Case, leading dashes and "_" for "-" make no difference.
std::string plain_spelling(std::string_view name) {
  std::string plain(name.substr(std::min(name.find_first_not_of('-'), name.size())));
  for (char& c : plain) c = c == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return plain;
}

}  // namespace

std::vector<option_group> groups_of(const syntax& command) {
  std::vector<option_group> groups;
  for (const option& known : command.options) {
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const option_group& each) { return each.heading == known.group; });
    if (group == groups.end()) group = groups.insert(group, {known.group, {}});
    group->options.push_back(&known);
  }
  return groups;
}

std::string help_text(const syntax& command) {
  const auto label = [](const option* known) {
    return concat(known->names, known->value.empty() ? "" : " ", known->value);
  };
  std::string text = concat("Usage: covkit ", command.usage, "\n\n", command.about, '\n');
  for (const option_group& group : groups_of(command)) {
    std::size_t width = 0;
    for (const option* known : group.options) width = std::max(width, label(known).size());
    text += concat('\n', group.heading, ":\n");
    for (const option* known : group.options) {
      text += concat("  ", label(known), std::string(width + 2 - label(known).size(), ' '), known->help, '\n');
    }
  }
  return concat(text, "\nExample:\n  ", command.example, '\n');
}

std::vector<std::string_view> long_names(const std::vector<option>& options) {
  std::vector<std::string_view> names;
  for (const option& known : options) {
    for (const std::string_view name : spellings_of(known)) {
      if (name.starts_with("--")) names.push_back(name);
    }
  }
  return names;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names) {
  constexpr std::size_t longest = 64;
  constexpr std::size_t shortest_start = 3;
  const std::string word = plain_spelling(typed.substr(0, longest));
  // Further than this, the nearest name is a matter of chance.
  const std::size_t farthest = std::min<std::size_t>(word.size() / 3, 3);
  std::string_view nearest;
  std::size_t least = longest;
  for (const std::string_view name : names) {
    const std::string plain = plain_spelling(name);
    const std::size_t distance = edit_distance(word, plain);
    const bool is_near = distance <= farthest || (word.size() >= shortest_start && plain.starts_with(word));
    if (!is_near || distance >= least) continue;
    nearest = name;
    least = distance;
  }
  return nearest.empty() ? "" : concat(" (did you mean ", nearest, "?)");
}

}  // namespace cli
