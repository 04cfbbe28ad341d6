// Splits a recorder's file into ordinary inputs with test names: raw profiles, or .gcda files.
//
// The parts keep the file open. A profile is made only while it is being read, so memory does not grow with the tests.
// A file that stops inside a test, or inside its counts, is from a program that died there, and that test is
// incomplete.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/cursor.hpp>
#include <covkit/core/detail/recording_layout.hpp>
#include <covkit/format/llvm/detail/raw_sections.hpp>
#include <covkit/load/detail/context.hpp>
#include <covkit/model/detail/merged_tests.hpp>
#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail::recording {

struct entry {
  entry_kind kind = {};  // NOLINT(bugprone-invalid-enum-default-initialization): 0 is no entry
  std::string_view name = {};
  std::string_view data = {};
};

/// The first profile of a recording, and where its counts are.
struct profile_shape {
  input_file file;
  std::string_view bytes;
  llvm_profile::raw_sections module;

  std::string_view section(entry_kind kind) const noexcept {
    return kind == entry_kind::llvm_counters ? module.counters : module.bitmap;
  }

  bool fits(const entry& changes) const noexcept {
    if (changes.data.size() % (index_size + word_size) != 0) return false;
    for (cursor in(changes.data); !in.at_end(); in.skip(word_size)) {
      if (std::uint64_t{in.u32()} * word_size >= section(changes.kind).size()) return false;
    }
    return true;
  }

  /// The profile with the sum of these entries, which fit. The counts that it was written with are one more entry.
  std::string filled(const std::vector<entry>& entries) const {
    std::string out(bytes);
    const auto start_of = [&](std::string_view part) { return out.data() + module.offset_of(part).value_or(0); };
    // A counter of one byte starts with all bits set, and is cleared when its code runs.
    const bool single_byte = module.has(profile_flag::single_byte);
    if (entries.front().kind != entry_kind::llvm_profile) {
      std::fill_n(start_of(module.counters), module.counters.size(), single_byte ? '\xff' : '\0');
      std::fill_n(start_of(module.bitmap), module.bitmap.size(), '\0');
    }
    for (const entry& each : entries) {
      if (each.kind == entry_kind::llvm_profile) continue;
      const std::string_view part = section(each.kind);
      for (cursor in(each.data); !in.at_end();) {
        const std::size_t offset = std::size_t{in.u32()} * word_size;
        const std::string_view word = in.bytes(word_size).substr(0, part.size() - offset);
        char* const to = start_of(part) + offset;
        if (each.kind == entry_kind::llvm_bitmap) {
          counters::bit_or(std::span<char>(to, word.size()), word);
        } else if (single_byte) {
          for (std::size_t i = 0; i < word.size(); ++i) to[i] = static_cast<char>(to[i] & word[i]);
        } else if (word.size() == word_size) {
          auto sum = load_word<std::uint64_t>(to, module.order);
          add_count(sum, load_word<std::uint64_t>(word.data(), module.order));
          store_word(to, sum, module.order);
        }
      }
    }
    return out;
  }
};

class splitter {
 public:
  splitter(const input_entry& from, load_context& context) : from_(from), context_(context) {}

  result<std::vector<input_entry>> run() {
    COVKIT_ASSIGN(file_, from_.open(context_.options().mode));
    cursor in(file_.bytes());
    if (const std::string_view start = file_.bytes().substr(0, sizeof magic);
        !std::string_view(magic, sizeof magic).starts_with(start)) {
      return damaged(concat("expected a recorder's file, found ", excerpt(file_.bytes())), 0);
    }
    for (in.skip(sizeof magic); in.ok() && !in.at_end();) {
      const std::uint64_t offset = in.position();
      const auto kind = static_cast<entry_kind>(in.u64());
      const std::uint64_t name_size = in.u64();
      const std::uint64_t data_size = in.u64();
      const entry next{kind, in.bytes(name_size), in.bytes(data_size)};
      if (in.ok()) COVKIT_TRY(take(next, offset));
    }
    if (!in.ok() && test_.empty()) {
      return error{error_code::truncated,
                   "truncated: the recording stops inside an entry",
                   {from_.name(), 0, file_.bytes().size()}};
    }
    if (!test_.empty()) {
      context_.note_incomplete(test_);
      warn(context_.on_warning(), warning_kind::unfinished_test,
           concat("the program ended inside the test ", excerpt(test_), ", whose counts are missing"), {from_.name()});
    }
    for (auto& [test, entries] : profiles_) {
      add_part(concat(from_.path, '/', parts_.size(), ".profraw"), test).make =
          [shape = shape_, own = std::move(entries)] { return result<input_file>(input_file(shape->filled(own))); };
    }
    if (context_.indexes_tests() && from_.test_name.empty()) context_.add_tests(make_roster(std::move(names_)));
    return std::move(parts_);
  }

 private:
  error damaged(std::string message, std::uint64_t offset) const {
    return {error_code::malformed, std::move(message), {from_.name(), 0, offset}};
  }

  result<void> take(const entry& next, std::uint64_t offset) {
    switch (next.kind) {
      case entry_kind::test_started:
        names_.push_back(test_ = from_.test_name.empty() ? next.name : from_.test_name);
        return {};
      case entry_kind::test_ended: test_ = {}; return {};
      case entry_kind::llvm_profile: return take_profile(next, offset);
      case entry_kind::llvm_counters:
      case entry_kind::llvm_bitmap:
        if (!shape_ || !shape_->fits(next)) return damaged("these counts do not fit the recording's profile", offset);
        profiles_[test_].push_back(next);
        return {};
      case entry_kind::gcov_data:
        // Nothing is looked for beside a part, but the end of its path helps to find its notes.
        add_part(concat(from_.path, '/', next.name), test_).make = [file = file_, data = next.data] {
          return result<input_file>(input_file(std::string(data)));
        };
        return {};
    }
    return damaged(concat("expected a known kind of entry, found ", static_cast<std::uint64_t>(next.kind)), offset);
  }

  result<void> take_profile(const entry& next, std::uint64_t offset) {
    COVKIT_ASSIGN(const auto modules, llvm_profile::split_raw_profile(next.data, from_.name()));
    if (shape_ || modules.size() != 1) return damaged("expected one profile of one module in a recording", offset);
    shape_ = std::make_shared<const profile_shape>(profile_shape{file_, next.data, modules.front()});
    profiles_[test_].push_back(next);
    return {};
  }

  input_entry& add_part(std::string path, std::string_view test) {
    input_entry& part = parts_.emplace_back(from_.beside(std::move(path)));
    part.folder = from_.folder.empty() ? from_.path : from_.folder;
    part.in_memory = true;
    if (part.test_name.empty()) part.test_name = test;
    return part;
  }

  const input_entry& from_;
  load_context& context_;
  input_file file_;
  /// Empty between tests.
  std::string_view test_;
  std::vector<std::string_view> names_;
  std::shared_ptr<const profile_shape> shape_;
  std::map<std::string_view, std::vector<entry>> profiles_;
  std::vector<input_entry> parts_;
};

inline result<std::vector<input_entry>> split(const input_entry& from, load_context& context) {
  return splitter(from, context).run();
}

}  // namespace covkit::detail::recording
