#include <string>

#include "support/profiles.hpp"

namespace indexed_profile_test {

using covkit::error_code;
using covkit::llvm::indexed_reader;
using namespace testing;

static_assert(covkit::profile_reader<indexed_reader> && !std::is_constructible_v<indexed_reader, std::string>);

std::string words(std::initializer_list<std::uint64_t> values) {
  std::string bytes;
  for (const std::uint64_t value : values) covkit::detail::append_word(bytes, value);
  return bytes;
}

/// A file of a version before summaries, with `data` as the records of main.
std::string early_file(std::uint64_t version, const std::string& data) {
  const std::string bucket = std::string("\1\0", 2) + words({covkit::detail::md5_prefix("main"), 4, data.size()}) +
                             "main" + data + std::string(2, '\0');
  return words({covkit::detail::llvm_profile::indexed_magic, version, 0, 0, 40 + bucket.size()}) + bucket +
         words({1, 1, 40});
}

TEST_CASE("profdata: every version reads as its own llvm-profdata reads it") {
  for (const std::string& name : profile_cases()) {
    CAPTURE(name);
    CHECK(as_text(profile_of(profile_data(name + "/merged.profdata"))) == profile_data(name + "/expected.proftext"));
  }
  CHECK(as_words(profile_of(early_file(1, words({7, 10, 20})))) == "main 7 2 10 20");
  CHECK(as_words(profile_of(early_file(2, words({7, 2, 10, 20, 8, 1, 30})))) == "main 7 2 10 20 main 8 1 30");
  CHECK(as_words(profile_of(early_file(3, words({7, 1, 10, 8})))) == "main 7 1 10");
  CHECK(as_words(profile_of(as_indexed(profile_of(early_file(3, words({7, 1, 10, 8})))))) == "main 7 1 10");
}

TEST_CASE("profdata: what is written reads back, by walking and by name") {
  for (const std::string& name : profile_cases()) {
    CAPTURE(name);
    const covkit::profile data = both_runs(name);
    const std::string ours = as_indexed(data);
    CHECK(as_text(profile_of(ours)) == profile_data(name + "/expected.proftext"));
    CHECK(as_indexed(profile_of(ours)) == ours);
    for (const std::string& bytes : {ours, profile_data(name + "/merged.profdata")}) {
      indexed_reader from(bytes);
      for (const covkit::profile_record& record : data.functions()) {
        const auto found = must(from.find(record.name));
        CHECK(found.size() == data.find(record.name_hash).size());
        CHECK(std::any_of(found.begin(), found.end(),
                          [&](const auto& r) { return r.counters.bytes() == record.counters.bytes(); }));
        CHECK(must(from.find(std::string(record.name) + "?")).empty());
      }
    }
  }
  CHECK(profile_of(as_indexed({})).empty());
}

TEST_CASE("profdata: a look-up does not touch the other buckets") {
  std::string bytes = profile_data("clang-22/merged.profdata");
  bytes = patched(bytes, bytes.find("classify") - 16, ~std::uint64_t{0});
  CHECK(must(indexed_reader(bytes).find("main"))[0].counters[0] == 2);
  check_fails(indexed_reader(bytes).find("classify"), error_code::truncated, "an item of the hash table");
}

TEST_CASE("profdata: the header and the summaries are llvm-profdata's, byte for byte") {
  constexpr std::size_t summary_size = std::size_t{8} * (8 + 3 * 16);
  for (const char* name : {"clang-22", "clang-22-vtable", "clang-22-temporal", "tokens-ir", "tokens-cs",
                           "tokens-loop-entries", "rustc-1.95"}) {
    CAPTURE(name);
    const std::string theirs = profile_data(std::string(name) + "/merged.profdata");
    const std::string ours = as_indexed(both_runs(name), {.for_llvm = 22});
    const std::size_t size = std::string_view(name) == "tokens-cs" ? 2 * summary_size : summary_size;
    CHECK(ours.substr(12, 20) == theirs.substr(12, 20));
    CHECK(ours.substr(72, size) == theirs.substr(72, size));
  }
  const covkit::llvm::profile_summary summary = covkit::llvm::summarize(both_runs("clang-22"));
  CHECK(std::tuple(summary.functions, summary.counters, summary.total) == std::tuple(34U, 101U, 931U));
}

TEST_CASE("profdata: a file cut anywhere is truncated") {
  for (const char* name : {"clang-9", "clang-22-vtable", "tokens-byte-temporal"}) {
    const std::string bytes = profile_data(std::string(name) + "/merged.profdata");
    for (std::size_t size = 1; size + 7 < bytes.size(); size += size < 100 || size + 200 > bytes.size() ? 7U : 101U) {
      check_fails(merge_profiles({bytes.substr(0, size)}), error_code::truncated, "in0: byte ");
    }
  }
}

TEST_CASE("profdata: each broken field is an error that stays") {
  const std::string good = early_file(2, words({7, 1, 10}));
  const std::tuple<std::string, error_code, std::string_view> cases[] = {
      {patched(good, 0, 1), error_code::malformed, "magic number"},
      {patched(good, 8, 15), error_code::unsupported, "indexed profile version 15 is newer"},
      {patched(good, 8, 2 | std::uint64_t{1} << 62), error_code::unsupported, "MemProf"},
      {patched(good, 24, 1), error_code::unsupported, "hash kind 1"},
      {patched(good, good.size() - 24, 0), error_code::malformed, "power of two"},
      {early_file(2, ""), error_code::malformed, "empty item"},
      {early_file(2, words({7, 0})), error_code::malformed, "has no counters"},
      {early_file(2, words({7, std::uint64_t{1} << 61})), error_code::truncated, "a function's record"}};
  for (const auto& [bytes, code, part] : cases) {
    indexed_reader from(bytes);
    check_fails(from.next(), code, part);
    check_fails(from.next(), code, part);
    check_fails(from.find("main"), code, part);
  }
}

/// The version written, and "!" after a warning; or the reason for refusing.
std::string outcome(bool raw, const std::vector<std::string>& names, unsigned release) {
  std::vector<std::string> inputs;
  for (const std::string& name : names) {
    const char* const file = covkit::detail::contains(name, "/") ? "" : "/run1.profraw";
    inputs.push_back(name.starts_with("hip") ? read_data(name) : profile_data(name + file));
  }
  warning_list warnings;
  std::string bytes;
  const auto done = (raw ? covkit::llvm::write_raw : covkit::llvm::write_indexed)(must(merge_profiles(inputs)), bytes,
                                                                                  {release, warnings.handler()});
  CHECK(static_cast<bool>(done) != bytes.empty());
  return done ? std::to_string(word_at(bytes, 8) & 0xff) + (warnings.all().empty() ? "" : "!") : done.error().message;
}

struct choice {
  std::vector<std::string> inputs;
  unsigned release;
  std::string_view wanted;
};

void check_choices(bool raw, const std::vector<choice>& choices) {
  for (const choice& each : choices) {
    INFO(each.inputs[0], " for ", each.release);
    const std::string got = outcome(raw, each.inputs, each.release);
    if (each.wanted.size() <= 3) {
      CHECK(got == each.wanted);
    } else {
      check_contains(got, each.wanted);
    }
  }
}

TEST_CASE("profdata: the default version is the oldest that keeps the meaning") {
  check_choices(false, {{{"clang-9"}, 0, "5"},
                        {{"clang-11"}, 0, "5!"},
                        {{"clang-11/merged.profdata"}, 0, "6"},
                        {{"clang-17"}, 0, "7"},
                        {{"clang-18-mcdc"}, 0, "11"},
                        {{"clang-19"}, 0, "9"},
                        {{"clang-19-s390x"}, 0, "12"},
                        {{"clang-22"}, 0, "13"},
                        {{"clang-22/expected.proftext"}, 0, "13"},
                        {{"clang-19/expected.proftext"}, 0, "7"},
                        {{"clang-23-mcdc"}, 0, "13"},
                        {{"clang-23-ir"}, 0, "9"},
                        {{"clang-22-temporal"}, 0, "10"},
                        {{"clang-22-vtable"}, 0, "12"},
                        {{"hip/rdc/expected.profdata"}, 0, "14"},
                        {{"clang-13", "clang-19"}, 0, "9"},
                        {{"clang-9", "clang-17"}, 0, "7!"}});
}

TEST_CASE("profdata: a release gets the newest version that it reads as it was meant, or a refusal") {
  check_choices(false, {{{"clang-9"}, 22, "5"},
                        {{"clang-11"}, 11, "6"},
                        {{"clang-12"}, 12, "7"},
                        {{"clang-12"}, 22, "7!"},
                        {{"clang-15"}, 22, "12"},
                        {{"clang-19"}, 14, "7"},
                        {{"clang-18-mcdc"}, 22, "11"},
                        {{"rustc-1.95"}, 22, "12"},
                        {{"clang-22"}, 30, "14"},
                        {{"clang-22"}, 19, "12!"},
                        {{"clang-23-ir"}, 9, "5"},
                        {{"clang-23-mcdc"}, 22, "13"},
                        {{"hip/rdc/expected.profdata"}, 22, "13!"},
                        {{"clang-9", "clang-17"}, 9, "5!"},
                        {{"clang-15", "clang-22/merged.profdata"}, 22, "13!"},
                        {{"clang-15"}, 8, "expected an LLVM release from 9"},
                        {{"clang-15"}, 11, "those of LLVM 12 or later"},
                        {{"clang-22"}, 14, "those of LLVM 22 or later"},
                        {{"clang-22/merged.profdata"}, 21, "those of LLVM 22 or later"},
                        {{"clang-18-mcdc"}, 17, "MC/DC bitmaps, which need LLVM 18"},
                        {{"clang-19-s390x"}, 18, "later numbering"},
                        {{"clang-22-vtable"}, 18, "vtable profiles"},
                        {{"clang-22-temporal"}, 16, "temporal traces"},
                        {{"clang-22-entryonly"}, 13, "single-byte"},
                        {{"tokens-loop-entries"}, 19, "loop entries"}});
}

TEST_CASE("profraw: the version written is the compiler's own, or one that means the same to the release") {
  check_choices(true, {{{"clang-9"}, 0, "4"},
                       {{"clang-11/merged.profdata"}, 0, "5"},
                       {{"clang-16"}, 0, "8"},
                       {{"clang-18-mcdc"}, 0, "9"},
                       {{"clang-22"}, 0, "10"},
                       {{"clang-23-ir"}, 0, "11"},
                       {{"clang-23-mcdc"}, 22, "10"},
                       {{"clang-15"}, 19, "10"},
                       {{"clang-9-ir"}, 22, "10"},
                       {{"clang-22"}, 24, "raw version is unknown"},
                       {{"clang-18-mcdc"}, 19, "numbers MC/DC test vectors in another way"},
                       {{"clang-9"}, 14, "other function hashes"}});
}

}  // namespace indexed_profile_test
