// The definitions for output_file.hpp.
#pragma once

#include <utility>
#include <vector>

#include <covkit/io/detail/staged_file.hpp>
#include <covkit/io/output_file.hpp>

namespace covkit {

COVKIT_API result<void> write_file(const std::string& path, const content_writer& write) {
  output_group group;
  COVKIT_TRY(group.add(path, write));
  return group.commit();
}

COVKIT_API result<void> write_file_below(const std::string& folder, std::string_view name,
                                         const content_writer& write) {
  output_group group;
  COVKIT_TRY(group.add_below(folder, name, write));
  return group.commit();
}

COVKIT_API content_writer terminal_safe(const std::string& path, content_writer write) {
  if (path != "-" || !detail::prints_to_terminal()) return write;
  return [write = std::move(write)](output_ref out) -> result<void> {
    std::string content;
    COVKIT_TRY(write(content));
    std::string shown;
    for (std::string_view rest = content; !rest.empty();) {
      const std::string_view field = rest.substr(0, rest.find_first_of("\t\n"));
      const std::string_view separator = rest.substr(field.size(), 1);
      shown.append(detail::printable(field)).append(separator);
      rest.remove_prefix(field.size() + separator.size());
    }
    return out.write(shown);
  };
}

struct output_file::state {
  detail::staged_file file;
};

COVKIT_API output_file::output_file(std::unique_ptr<state> opened) noexcept : state_(std::move(opened)) {}
COVKIT_API output_file::output_file(output_file&& other) noexcept : state_(std::move(other.state_)) {}
COVKIT_API output_file::~output_file() { state_.reset(); }

COVKIT_API result<output_file> output_file::create(const std::string& path) {
  COVKIT_ASSIGN(detail::output_place place, detail::named_place(path));
  COVKIT_ASSIGN(detail::staged_file file, detail::staged_file::begin(std::move(place)));
  return output_file(std::make_unique<state>(state{std::move(file)}));
}

COVKIT_API result<void> output_file::write(std::string_view bytes) { return state_->file.write(bytes); }

COVKIT_API result<void> output_file::commit() {
  COVKIT_TRY(state_->file.finish());
  return detail::staged_file::commit({&state_->file, 1});
}

struct output_group::state {
  // A scratch file of its own saves an output one copy, and costs a descriptor.
  static constexpr std::size_t most_own_files = 8;

  result<void> add(result<detail::output_place> place, const content_writer& write) {
    if (outcome) outcome = stage(std::move(place), write);
    return outcome;
  }

  result<void> stage(result<detail::output_place> place, const content_writer& write) {
    if (!place) return place.error();
    if (files.size() == most_own_files) shared = std::make_shared<detail::scratch_file>();
    COVKIT_ASSIGN(detail::staged_file file, detail::staged_file::begin(std::move(*place), shared));
    COVKIT_TRY(write(file));
    COVKIT_TRY(file.finish());
    files.push_back(std::move(file));
    return {};
  }

  std::vector<detail::staged_file> files;
  std::shared_ptr<detail::scratch_file> shared;
  std::vector<std::string> made_folders;
  result<void> outcome;
};

COVKIT_API output_group::output_group() : state_(std::make_unique<state>()) {}

COVKIT_API output_group::~output_group() {
  state_->files.clear();
  state_->shared.reset();
  // A folder that is not empty stays.
  for (auto& made = state_->made_folders; !made.empty(); made.pop_back())
    static_cast<void>(detail::remove_file(made.back()));
}

COVKIT_API result<void> output_group::add(const std::string& path, const content_writer& write) {
  return state_->add(detail::named_place(path), write);
}

COVKIT_API result<void> output_group::add_below(const std::string& folder, std::string_view name,
                                                const content_writer& write) {
  return state_->add(detail::place_below(folder, name, state_->made_folders), write);
}

COVKIT_API result<void> output_group::commit() {
  if (state_->outcome) state_->outcome = detail::staged_file::commit(state_->files);
  if (state_->outcome) *state_ = {};
  return state_->outcome;
}

}  // namespace covkit
