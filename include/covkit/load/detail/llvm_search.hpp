// Finds instrumented binaries that the user did not name: those in a build folder, and the libraries that a program
// needs.
//
// Files are judged by their content and never run. One that cannot be read is passed over, since nobody asked for it;
// if it wrote a profile, that gets a warning of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/object/libraries.hpp>
#include <covkit/format/hip/detail/recognition.hpp>
#include <covkit/format/llvm/detail/mapping_sections.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

/// Whether a path, taken from the top of a build, is one that CMake, Meson or Autoconf uses to probe the compiler.
inline bool is_probe_path(std::string_view path) {
  if (base_name(path) == "conftest" || base_name(path).starts_with("conftest.")) return true;
  const std::string uniform = with_separator(path, '/');
  for (std::string_view rest = uniform; !rest.empty();) {
    const std::string_view part = take_until(rest, '/');
    if (part == "CMakeFiles" || part == "meson-private") return true;
  }
  return false;
}

/// Whether a profile lies where probes run, and is no newer than the end of that. A named one is always meant.
inline bool is_near_probes(const input_entry& profile) {
  if (profile.folder.empty()) return false;
  if (is_probe_path(path_below(profile.path, profile.folder).value_or(base_name(profile.path)))) return true;
  const auto configured = modified_at(join_path(parent_path(profile.path), "config.status", dot_dot::keep));
  return configured && modified_at(profile.path).value_or(file_time::max()) < *configured;
}

/// What the search needs to know of a binary.
struct binary_facts {
  bool instrumented = false;
  std::string own_name = {};
  std::vector<std::string> libraries = {};
  std::vector<std::string> run_path = {};

  static binary_facts of(std::string_view bytes) {
    binary_facts facts;
    // An archive is never linked, and may have thousands of members.
    const auto objects = archive::has_magic(bytes) ? std::vector<object_file>() : read_objects(bytes, {});
    if (!objects) return facts;
    for (const object_file& object : *objects) {
      facts.instrumented |= object.linked && (has_counters(object) || has_device_code(object));
      const library_needs needs = needed_libraries(object);
      facts.own_name = base_name(needs.own_name);
      facts.libraries.insert(facts.libraries.end(), needs.libraries.begin(), needs.libraries.end());
      facts.run_path.insert(facts.run_path.end(), needs.run_path.begin(), needs.run_path.end());
    }
    return facts;
  }

  /// A file of debug information has the mapping too, but not the names.
  static bool has_counters(const object_file& object) noexcept {
    return !covmap::first_named(object, covmap::function_names).bytes.empty() ||
           !covmap::first_named(object, covmap::correlation_names).bytes.empty();
  }
};

class binary_finder {
 public:
  explicit binary_finder(load_context& context) : context_(context) {}

  /// The instrumented programs and shared libraries in the folders of these entries.
  result<std::vector<input_entry>> in_folders_of(const std::vector<const input_entry*>& profiles) {
    std::vector<input_entry> files;
    std::set<std::string_view> searched;
    for (const input_entry* profile : profiles) {
      if (!profile->folder.empty() && searched.insert(profile->folder).second) COVKIT_TRY(list(*profile, files));
    }
    std::vector<char> instrumented(files.size());
    COVKIT_TRY(context_.run("looking for binaries", files.size(), [&](std::size_t i, load_task&) {
      instrumented[i] = may_be_linked(files[i].path) && facts_of(files[i].path).instrumented ? 1 : 0;
      return result<void>();
    }));
    std::vector<input_entry> found;
    // A library goes by its own name rather than by that of a link to it.
    for (const bool links : {false, true}) {
      for (std::size_t i = 0; i < files.size(); ++i) {
        if (instrumented[i] == 0 || is_link(files[i].path) != links) continue;
        if (seen_.insert(real_path(files[i].path)).second) found.push_back(files[i]);
      }
    }
    return found;
  }

  /// The instrumented libraries that these binaries need, directly or through others, and that are not among them.
  result<std::vector<input_entry>> libraries_of(const std::vector<input_entry>& binaries) {
    std::vector<user> users;
    for (const input_entry& each : binaries) {
      given_names_.emplace(base_name(each.path));
      const result<input_file> file = each.open(context_.options().mode);
      if (!file) continue;
      binary_facts facts = binary_facts::of(file->bytes());
      given_names_.insert(facts.own_name);
      if (each.content) continue;
      const std::string real = real_path(each.path);
      seen_.insert(real);
      users.push_back({&each, std::string(parent_path(real)), std::string(parent_path(real)), std::move(facts)});
    }
    std::vector<input_entry> found;
    for (std::size_t next = 0; next < users.size(); ++next) {
      COVKIT_TRY(context_.check_stop());
      const user from = std::move(users[next]);
      const std::vector<std::string> folders = search_path(from);
      for (const std::string& name : from.facts.libraries) {
        const std::string path = locate(name, from, folders);
        if (path.empty() || !seen_.insert(path).second) continue;
        binary_facts facts = facts_of(path);
        if (facts.instrumented) found.push_back(from.program->beside(path));
        users.push_back({from.program, from.program_folder, std::string(parent_path(path)), std::move(facts), folders});
      }
    }
    return found;
  }

 private:
  /// A binary whose libraries are yet to be looked for.
  struct user {
    /// The named binary that led here.
    const input_entry* program = nullptr;
    std::string program_folder = {};
    std::string folder = {};
    binary_facts facts = {};
    /// The folders of those that need it, which the loader searches too.
    std::vector<std::string> inherited = {};
  };

  result<void> list(const input_entry& profile, std::vector<input_entry>& into) const {
    const load_options& options = context_.options();
    const auto not_a_profile = [](std::string_view name) { return !name.ends_with(".profraw"); };
    COVKIT_ASSIGN(std::vector<std::string> paths,
                  find_files(profile.folder, not_a_profile, {options.subfolders, options.follow_links, [](auto&) {}}));
    for (std::string& path : paths) {
      if (is_probe_path(path_below(path, profile.folder).value_or(base_name(path)))) continue;
      into.push_back(profile.beside(std::move(path)));
    }
    return {};
  }

  /// A build has thousands of other files, so this reads only the first bytes.
  static bool may_be_linked(const std::string& path) {
    char start[64];
    std::size_t size = 0;
    file_handle file;
    if (file.open_to_read(path) || file.read(start, sizeof start, size)) return false;
    const std::string_view bytes(start, size);
    if (elf::has_magic(bytes)) return elf::is_linked(bytes);
    return coff::is_image(bytes) || mach_o::has_magic(bytes) || mach_o::is_universal(bytes) || wasm::has_magic(bytes);
  }

  binary_facts facts_of(const std::string& path) const {
    const result<input_file> file = input_file::open(path, context_.options().mode);
    return file ? binary_facts::of(file->bytes()) : binary_facts();
  }

  static std::string expand(std::string_view path, const user& from) {
    for (const std::string_view own : {"$ORIGIN", "${ORIGIN}", "@loader_path"}) {
      if (consume(path, own)) return concat(from.folder, path);
    }
    if (consume(path, "@executable_path")) return concat(from.program_folder, path);
    // A relative one starts from wherever the program was run, and its own folder is the best guess.
    return join_path(from.program_folder, path, dot_dot::keep);
  }

  /// The run path comes first, since that is what the program ran with.
  static std::vector<std::string> search_path(const user& from) {
    std::vector<std::string> folders;
    std::set<std::string> listed;
    const auto add = [&](const std::string& folder) {
      if (listed.insert(folder).second && is_local_path(folder) && is_folder(folder)) folders.push_back(folder);
    };
    for (const std::string& each : from.facts.run_path) add(expand(each, from));
    for (const std::string& each : from.inherited) add(each);
    add(from.folder);
    add(std::string(parent_path(absolute_path(from.program->path))));
    return folders;
  }

  /// The real path, or nothing if the library is not there or the user has named one of that name.
  std::string locate(std::string_view name, const user& from, const std::vector<std::string>& folders) const {
    if (base_name(name).empty() || given_names_.contains(std::string(base_name(name)))) return {};
    std::vector<std::string> places;
    if (consume(name, "@rpath/")) {
      for (const std::string& folder : folders) places.push_back(concat(folder, '/', name));
    } else if (contains(name, "/")) {
      places.push_back(expand(name, from));
    }
    for (const std::string& folder : folders) places.push_back(concat(folder, '/', base_name(name)));
    for (const std::string& place : places) {
      if (is_local_path(place) && is_regular_file(place)) return real_path(place);
    }
    return {};
  }

  load_context& context_;
  /// Real paths.
  std::set<std::string> seen_;
  std::set<std::string> given_names_;
};

}  // namespace covkit::detail
