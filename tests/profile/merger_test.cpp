#include <algorithm>
#include <map>
#include <random>
#include <string>

#include <covkit/core/detail/parallel.hpp>

#include "support/profiles.hpp"

namespace profile_merger_test {

using covkit::error_code;
using covkit::detail::concat;
using covkit::llvm::raw_reader;
using namespace testing;

static_assert(covkit::sink<covkit::profile_merger, covkit::profile_record> &&
              covkit::profile_reader<covkit::profile::reader>);

covkit::profile finish(covkit::profile_merger& merger) {
  must(merger.finish());
  return merger.take();
}

std::string as_raw(const std::string& words) {
  std::string bytes;
  must(covkit::llvm::write_raw(profile_of(profile_lines(words)), bytes));
  return bytes;
}

TEST_CASE("profile merge: the rules are llvm-profdata's") {
  struct rule {
    std::vector<std::string> inputs;
    std::string_view merged;
    std::string_view warning_kind = {};
    std::string_view warning = {};
  };
  const rule rules[] = {
      {{"f 1 2 1 2", "f 1 2 10 20"}, "f 1 2 11 22"},
      {{"f 2 1 5", "f 1 2 1 2"}, "f 1 2 1 2 f 2 1 5"},
      {{"f 1 1 5", "f 1 2 1 2", "f 1 1 6"},
       "f 1 1 11",
       "counter-mismatch",
       "in1: function f has 2 counters, but 1 counter in in0"},
      {{"f 1 2 1 18446744073709551000", "f 1 2 1 1000"}, "f 1 2 2 18446744073709551613", "saturated", "function f"},
      {{"f 1 1 18446744073709551613", "f 1 1 1"}, "f 1 1 18446744073709551613", "saturated", "function f"},
      {{"f 1 1 18446744073709551614", "f 1 1 18446744073709551615"}, "f 1 1 18446744073709551615"},
      {{"f 1 1 18446744073709551614", "f 1 1 18446744073709551614"}, "f 1 1 18446744073709551614"},
      {{"f 1 1 5", "f 1 1 18446744073709551615"}, "f 1 1 5", "counter-mismatch", "marked hot or warm"},
      {{"f 1 1 1 $2 1 4", "f 1 1 1 $2 3 8"}, "f 1 1 2 $2 0x3 0xc"},
      {{"f 1 1 1 $1 1", "f 1 1 1 $2 2 2", "f 1 1 1"},
       "f 1 1 3 $1 0x1",
       "bitmap-mismatch",
       "2 MC/DC bitmap bytes, but 1 in in0"},
      {{":ir f 1 1 1 1 1 1 2 8:5 4:3", ":ir f 1 1 1 1 1 1 2 4:4 2:1"}, ":ir f 1 1 2 1 1 1 3 4:7 8:5 2:1"},
      {{":ir f 1 1 1 1 1 1 2 0:5 0:3"}, ":ir f 1 1 1 1 1 1 2 0:5 0:3"},
      {{":ir f 1 1 1 2 0 1 1 f:1 1 1 1 8:5", ":ir f 1 1 1 2 0 1 1 f:2 1 2 0 1 8:1"},
       ":ir f 1 1 2 2 0 1 1 f:3 1 1 1 8:5",
       "value-site-mismatch",
       "2 value sites of kind 1, but 1"},
      {{"f 1 1 1", ":single_byte_coverage f 1 1 1"}, ":single_byte_coverage f 1 1 2"},
      {{":ir f 1 1 1", ":csir g 1 1 1"}, ":csir f 1 1 1 g 1 1 1"},
      {{":ir", "f 1 1 1"}, "f 1 1 1"},
      {{":ir"}, ":ir"}};
  for (const rule& each : rules) {
    std::vector<std::string> inputs = each.inputs;
    for (std::string& input : inputs) input = profile_lines(input);
    warning_list warnings;
    CHECK(as_words(must(merge_profiles(inputs, {.on_warning = warnings.handler()}))) == each.merged);
    CHECK(warnings.all().size() == (each.warning.empty() ? 0 : 1));
    check_contains(warnings.of(each.warning_kind), each.warning);
  }
}

TEST_CASE("profile merge: weights and --sparse give llvm-profdata's result") {
  const std::string raw = profile_data("tokens-ir/run1.profraw");
  const covkit::profile both = both_runs("tokens-ir");
  covkit::profile_merger merger({.sparse = true});
  must(merger.add(raw_reader(raw), {.weight = 3}));
  must(merger.add(both, {.weight = 4}));
  must(merger.add(both.read()));
  check_fails(merger.add(both, {.name = "w", .weight = 0}), error_code::argument, "w: expected a weight");
  CHECK(as_text(finish(merger)) == profile_data("other/weighted-sparse.proftext"));
  CHECK(finish(merger).empty());
  CHECK(as_words(must(merge_profiles({profile_lines("f 1 1 0 f 2 1 3 g 1 1 0 $1 1 h 1 1 0 $1 0")},
                                     {.sparse = true}))) == "f 1 1 0 f 2 1 3 g 1 1 0 $1 0x1");
}

TEST_CASE("profile merge: a site keeps its 255 largest values") {
  std::string words = ":ir f 1 1 1 1 1 2 300";
  for (int i = 1; i <= 300; ++i) words += concat(' ', i, ':', i);
  const covkit::profile data = profile_of(as_indexed(profile_of(profile_lines(words + " 1 7:1"))));
  const auto values = data.functions()[0].values;
  CHECK(values.size() == 256);
  CHECK(std::tuple(values[0].count, values[254].count, values[255].site) == std::tuple(300U, 46U, 1U));
}

TEST_CASE("profile merge: kinds that do not mix are an error that names both files") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"clang-22", "clang-23-ir", "in1: this profile has IR instrumentation, but in0 has front-end instrumentation"},
      {"clang-22-entryonly", "tokens-loop-entries", "but in0 has function entry coverage only"},
      {"clang-19-s390x", "clang-18-mcdc", "in1: this profile has MC/DC bitmaps in the numbering of LLVM 18"}};
  for (const auto& [first, second, part] : cases) {
    check_fails(merge_profiles(
                    {profile_data(concat(first, "/run1.profraw")), profile_data(concat(second, "/merged.profdata"))}),
                error_code::mismatch, part);
  }
}

TEST_CASE("profile merge: runs of different raw versions add up") {
  const covkit::profile mixed =
      must(merge_profiles({profile_data("clang-13/run1.profraw"), profile_data("clang-17/run2.profraw")}));
  CHECK(as_text(mixed) == profile_data("clang-17/expected.proftext"));
}

TEST_CASE("profile merge: the input of lowest rank wins a mismatch, whichever arrives first") {
  const std::string narrow = as_raw("f 1 1 5");
  const std::string wide = as_raw("f 1 2 1 2");
  warning_list warnings;
  covkit::profile_merger merger({.on_warning = warnings.handler()});
  must(merger.add(raw_reader(wide), {.name = "c", .rank = 3}));
  must(merger.add(raw_reader(narrow), {.name = "b", .rank = 2}));
  must(merger.add(raw_reader(wide), {.name = "a", .rank = 1}));
  CHECK(as_words(finish(merger)) == "f 1 2 2 4");
  check_contains(warnings.of("counter-mismatch"), "b: function f has 1 counter, but 2 counters in a;");
}

TEST_CASE("profile merge: an input that fails adds nothing") {
  const std::string good = profile_data("clang-22-vtable/run1.profraw");
  const std::string ir = profile_data("tokens-ir/run1.profraw");
  const std::string bad_second_module = good + patched(ir, 160, 1);
  const std::string bad_text = profile_lines(":ir g 1 1 1 h x");
  covkit::profile_merger merger;
  must(merger.add(raw_reader(good)));
  CHECK_FALSE(merger.add(raw_reader(bad_second_module)));
  CHECK_FALSE(merger.add(covkit::llvm::text_reader(bad_text)));
  check_fails(merger.put({.name = "no counters"}), error_code::argument, "expected a name, counters");
  CHECK(as_indexed(finish(merger)) == as_indexed(profile_of(good)));
}

TEST_CASE("profile merge: a name is found in a chunk that an earlier binary had no use for") {
  const std::string whole = profile_data("tokens-continuous/run1.profraw");
  std::string fewer = patched(patched(whole, 24, word_at(whole, 24) - 1), 32, 64);
  CHECK(must(merge_profiles({fewer, whole})).functions().size() == profile_of(fewer).functions().size() + 1);
}

TEST_CASE("profile merge: more binaries than the cache holds lose nothing") {
  std::vector<std::string> inputs;
  inputs.reserve(300);
  for (int i = 0; i < 300; ++i) inputs.push_back(as_raw(concat("shared 1 1 1 own", i % 100, " 1 1 1")));
  const covkit::profile data = must(merge_profiles(inputs));
  CHECK(data.functions().size() == 101);
  for (const covkit::profile_record& record : data.functions()) {
    CHECK(record.counters[0] == (record.name == "shared" ? 300 : 3));
  }
}

TEST_CASE("profile merge: programs that each have some of a library's functions add up, on any number of threads") {
  std::mt19937 random(3);
  std::map<std::string, std::vector<std::uint64_t>> expected;
  std::vector<std::string> inputs;
  for (int program = 0; program < 12; ++program) {
    std::string words;
    for (std::size_t function = 0; function < 40; ++function) {
      if (random() % 4 == 0) continue;
      std::vector<std::uint64_t>& sums = expected[concat('f', function)];
      sums.resize(1 + function % 5);
      words += concat(" f", function, " 1 ", sums.size());
      for (std::uint64_t& sum : sums) {
        const std::uint64_t count = random() % 1000;
        words += concat(' ', count);
        sum += count;
      }
    }
    inputs.push_back(as_raw(words.substr(1)));
  }
  for (const std::size_t threads : {1U, 4U}) {
    covkit::profile_merger merger;
    covkit::detail::parallel_for(inputs.size(), threads,
                                 [&](std::size_t i, std::size_t) { must(merger.add(raw_reader(inputs[i]))); });
    const covkit::profile data = finish(merger);
    CHECK(data.functions().size() == expected.size());
    for (const covkit::profile_record& record : data.functions()) {
      CHECK(record.counters.bytes() == covkit::counters_view(expected[std::string(record.name)]).bytes());
    }
  }
}

TEST_CASE("profile merge: threads that push each other's shapes out of the cache lose nothing") {
  std::vector<std::string> inputs;
  inputs.reserve(90);
  for (int i = 0; i < 90; ++i) inputs.push_back(as_raw(concat("shared 1 1 1 own", i, " 1 1 1")));
  covkit::profile_merger merger;
  covkit::detail::parallel_for(
      900, 8, [&](std::size_t i, std::size_t) { must(merger.add(raw_reader(inputs[i * i / 7 % inputs.size()]))); });
  const covkit::profile data = finish(merger);
  CHECK(data.find(covkit::detail::md5_prefix("shared"))[0].counters[0] == 900);
  CHECK(covkit::llvm::summarize(data).total == 1800);
}

TEST_CASE("profile merge: neither order nor grouping through indexed files changes the bytes") {
  std::mt19937 random(5);
  const std::vector<std::string> families[] = {
      {"clang-22", "clang-22-uncompressed", "clang-22-shared", "tokens-continuous"},
      {"clang-19-i386-ir", "clang-23-ir", "clang-22-temporal", "tokens-ir", "tokens-cs"}};
  for (const std::vector<std::string>& family : families) {
    std::vector<std::string> inputs;
    for (const std::string& name : family) {
      inputs.insert(inputs.end(), {profile_data(name + "/run1.profraw"), profile_data(name + "/run2.profraw")});
    }
    for (int i = 0; i < 250 && family.size() == 5; ++i) {
      inputs.push_back(profile_lines(concat(":ir :temporal_prof_traces 1 1 1 f", i % 70, ", f 1 1 1")));
    }
    // The law is for inputs that do not conflict: of those that do, the first wins.
    const auto no_conflict = [](const covkit::warning& found) { FAIL_CHECK(found.message); };
    const covkit::profile whole = must(merge_profiles(inputs, {.on_warning = no_conflict}));
    CHECK(whole.info().traces.size() == (family.size() == 5 ? 100 : 0));
    CHECK(whole.info().traces_seen == (family.size() == 5 ? 252 : 0));
    for (std::size_t round = 1; round < 4; ++round) {
      std::shuffle(inputs.begin(), inputs.end(), random);
      const auto cut = inputs.begin() + static_cast<std::ptrdiff_t>(round * inputs.size() / 4);
      const std::string left = as_indexed(must(merge_profiles({inputs.begin(), cut})));
      const std::string right = as_indexed(must(merge_profiles({cut, inputs.end()})));
      CHECK(as_indexed(must(merge_profiles({right, as_indexed({}), left}))) == as_indexed(whole));
    }
  }
}

TEST_CASE("profile merge: device counters get LLVM 23's uniformity bits") {
  for (const std::string& expected : data_files("hip/*/expected.profdata")) {
    CAPTURE(expected);
    std::vector<std::string> inputs;
    const std::string folder(covkit::detail::base_name(covkit::detail::parent_path(expected)));
    for (const std::string& path : data_files("hip/" + folder + "/*.profraw")) inputs.push_back(read_file(path));
    CHECK(as_indexed(must(merge_profiles(inputs))) == as_indexed(profile_of(read_file(expected))));
  }
}

TEST_CASE("profile merge: uniform counts add up among raw profiles, and only their bits meet an indexed one's") {
  const std::string device = read_data("hip/uniformity/gfx90a.host.profraw");
  const std::string idle = patched<std::uint16_t>(device, 152 + 66, 0);
  const covkit::profile summed = must(merge_profiles({idle, device, idle}));
  const covkit::profile_record& kernel = summed.functions()[0];
  CHECK(std::tuple(kernel.wave_size, kernel.uniform_counters[0], kernel.uniformity) ==
        std::tuple(64, 3 * 128U, "\xaf\xfa"));
  const std::string divergent = as_indexed(profile_of(patched(device, 152 + 72 + 8 * 11, 0)));
  const covkit::profile mixed = must(merge_profiles({device, divergent}));
  CHECK(mixed.functions()[0].uniform_counters.empty());
  CHECK(mixed.functions()[0].uniformity == "\xae\xfa");
}

}  // namespace profile_merger_test
