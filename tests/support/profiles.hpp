// Short ways to make, merge and compare LLVM profiles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/resolve/detail/profile_inputs.hpp>

#include "support/checks.hpp"

namespace testing {

inline std::string profile_data(const std::string& name) { return read_data("profiles/" + name); }

/// The folders of tests/data/profiles that hold two runs and what LLVM made of them.
inline std::vector<std::string> profile_cases() {
  std::vector<std::string> names;
  for (const std::string& path : data_files("profiles/*/expected.proftext")) {
    names.emplace_back(covkit::detail::base_name(covkit::detail::parent_path(path)));
  }
  return names;
}

/// The inputs are called "in0", "in1" and so on.
inline covkit::result<covkit::profile> merge_profiles(const std::vector<std::string>& inputs,
                                                      const covkit::profile_merge_options& options = {}) {
  covkit::profile_merger merger(options);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    COVKIT_TRY(covkit::detail::add_profile(merger, inputs[i], {"in" + std::to_string(i), options.on_warning}, 1, i));
  }
  COVKIT_TRY(merger.finish());
  return merger.take();
}

inline covkit::profile profile_of(const std::string& bytes) { return must(merge_profiles({bytes})); }

inline covkit::profile both_runs(const std::string& name) {
  return must(merge_profiles({profile_data(name + "/run1.profraw"), profile_data(name + "/run2.profraw")}));
}

inline std::string as_text(const covkit::profile& data) {
  std::string text;
  must(covkit::llvm::write_text(data, text));
  return text;
}

inline std::string as_indexed(const covkit::profile& data, const covkit::llvm::write_options& options = {}) {
  std::string bytes;
  must(covkit::llvm::write_indexed(data, bytes, options));
  return bytes;
}

/// A text profile from words: "f 7 2 10 20" is function f with hash 7 and two counters.
inline std::string profile_lines(std::string words) {
  for (char& c : words) c = c == ' ' ? '\n' : c;
  return words + '\n';
}

/// The reverse, without the comments.
inline std::string as_words(const covkit::profile& data) {
  const std::string text = as_text(data);
  std::string words;
  for (covkit::detail::llvm_profile::text_lines lines(text); !lines.at_end();) {
    (words += words.empty() ? "" : " ") += lines.take();
  }
  return words;
}

inline std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  return covkit::detail::load_word<std::uint64_t>(bytes.data() + offset);
}

template <class Word = std::uint64_t>
std::string patched(std::string bytes, std::size_t offset, std::type_identity_t<Word> value) {
  covkit::detail::store_word(bytes.data() + offset, value);
  return bytes;
}

}  // namespace testing
