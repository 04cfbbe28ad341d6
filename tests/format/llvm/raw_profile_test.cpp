#include <string>
#include <type_traits>

#include "support/profiles.hpp"

namespace raw_profile_test {

using covkit::error_code;
using covkit::llvm::raw_reader;
using namespace testing;
namespace format = covkit::detail::llvm_profile;

static_assert(covkit::profile_reader<raw_reader> && !std::is_constructible_v<raw_reader, std::string>);

/// Through next(), where a merger would take whole blocks.
covkit::result<covkit::profile> one_by_one(const std::vector<std::string>& files,
                                           const covkit::read_options& options = {}) {
  covkit::profile_merger merger;
  for (const std::string& bytes : files) {
    raw_reader from(bytes, options);
    COVKIT_TRY(feed(from, merger));
    COVKIT_TRY(merger.put(from.info()));
  }
  COVKIT_TRY(merger.finish());
  return merger.take();
}

// In the version 10 files here, the header and one build id come before the records.
constexpr std::size_t records_at = 160;

TEST_CASE("profraw: every version, width and byte order reads as its own llvm-profdata reads it") {
  for (const std::string& name : profile_cases()) {
    CAPTURE(name);
    const std::string expected = profile_data(name + "/expected.proftext");
    CHECK(as_text(both_runs(name)) == expected);
    CHECK(as_text(must(one_by_one({profile_data(name + "/run1.profraw"), profile_data(name + "/run2.profraw")}))) ==
          expected);
    CHECK(both_runs(name).info().binary_ids.size() >=
          profile_of(profile_data(name + "/merged.profdata")).info().binary_ids.size());
  }
  CHECK(both_runs("clang-22-shared").info().binary_ids ==
        profile_of(profile_data("clang-22-shared/merged.profdata")).info().binary_ids);
}

TEST_CASE("profraw: counters are views of the input, at any alignment") {
  const std::string shifted = " " + profile_data("clang-22/run1.profraw");
  const std::string_view bytes = std::string_view(shifted).substr(1);
  raw_reader from(bytes);
  const char* const counters = must(from.next())->counters.bytes().data();
  CHECK((counters == bytes.data() + records_at + 64 * word_at(bytes, 24)) ==
        (std::endian::native == std::endian::little));
  CHECK(must(raw_reader(std::string_view()).next()) == nullptr);
}

TEST_CASE("profraw: counters that start 7 bytes into their section, as on Windows, are read where they lie") {
  for (const std::string name : {"default", "mcdc", "ir"}) {
    const std::string bytes = profile_data("windows/" + name + ".profraw");
    const std::string expected = profile_data("windows/" + name + "-twice.proftext");
    CHECK(as_text(must(merge_profiles({bytes, bytes}))) == expected);
    CHECK(as_text(must(one_by_one({bytes, bytes}))) == expected);
    constexpr std::size_t counters_at = 256;
    raw_reader from(bytes);
    CHECK((must(from.next())->counters.bytes().data() == bytes.data() + counters_at + 7) ==
          (std::endian::native == std::endian::little));
  }
}

TEST_CASE("profraw: stated padding, as of continuous mode, and zeros between modules are skipped") {
  const std::string plain = profile_data("tokens-continuous/run1.profraw");
  const std::size_t counters_at = records_at + 64 * word_at(plain, 24);
  std::string padded = patched(patched(plain, 32, 4000), 48, 16384);
  padded.insert(counters_at + 8 * word_at(plain, 40), 16384, '\xee').insert(counters_at, 4000, '\xee');
  CHECK(as_text(profile_of(padded + std::string(24, '\0') + padded)) == as_text(must(merge_profiles({plain, plain}))));
}

TEST_CASE("profraw: a file cut anywhere is truncated, not a shorter profile") {
  for (const char* name : {"clang-9-ir", "clang-19-s390x-ir", "clang-22-vtable", "tokens-continuous"}) {
    const std::string bytes = profile_data(std::string(name) + "/run1.profraw");
    for (std::size_t size = 1; size < bytes.size(); size += size < 200 || size + 400 > bytes.size() ? 3U : 97U) {
      check_fails(merge_profiles({bytes.substr(0, size)}), error_code::truncated, "in0: byte ");
    }
  }
}

TEST_CASE("profraw: each broken field is an error that stays") {
  const std::string good = profile_data("tokens-continuous/run1.profraw");
  const std::string ir = profile_data("tokens-ir/run1.profraw");
  const auto sections = must(format::split_raw_profile(ir, ""))[0];
  const auto values_at = static_cast<std::size_t>(sections.values.data() - ir.data());
  const auto names_at = static_cast<std::size_t>(sections.names.data() - ir.data());
  const std::tuple<std::string, error_code, std::string_view> cases[] = {
      {patched(good, 8, 12), error_code::unsupported, "raw profile version 12 is newer"},
      {patched(good, 8, 3), error_code::unsupported, "version 3 is older"},
      {patched(good, 8, 10 | format::debug_info_flag), error_code::unsupported, "needs its binary"},
      {patched(good, 8, 10 | format::memprof_flag), error_code::unsupported, "MemProf"},
      {patched(good, 8, 10 | std::uint64_t{1} << 54), error_code::unsupported, "flags 0x40000000000000 are newer"},
      {patched(good, 120, 3), error_code::unsupported, "value kind 3"},
      {patched(good, 24, std::uint64_t{1} << 58), error_code::truncated, "the table of functions needs"},
      {patched(good, 128, 99), error_code::truncated, "a binary id"},
      {patched(good, records_at, 1), error_code::malformed, "byte 160: function 0 has a name hash that is not in"},
      {patched(good, records_at + 16, word_at(good, 80) - 8), error_code::malformed, "of counters at offset -8"},
      {patched(good, records_at + 16, word_at(good, 80) + 4), error_code::malformed, "of counters at offset 4"},
      {patched<std::uint32_t>(good, records_at + 48, 0), error_code::malformed, "function 0 has no counters"},
      {patched<std::uint32_t>(good, records_at + 60, 99), error_code::malformed, "wants 99 bytes of MC/DC bitmap"},
      {patched<std::uint8_t>(ir, names_at + 20, 0), error_code::malformed, "name table: damaged"},
      {patched<std::uint32_t>(ir, values_at, 12), error_code::malformed, "positive multiple of 8"},
      {patched<std::uint32_t>(ir, values_at + 8, 7), error_code::malformed, "kinds 0 to 2"},
      {patched<std::uint32_t>(ir, values_at + 8, 2), error_code::malformed, "other sites than its record"},
      {patched<std::uint8_t>(ir, values_at + 16, 200), error_code::truncated, "a site of the value data"},
      {good + "trailing junk", error_code::malformed, "expected the magic number"},
      {good + profile_data("clang-18-mcdc/run1.profraw"), error_code::mismatch, "mixes MC/DC bitmaps"},
      {good + ir, error_code::mismatch, "mixes front-end and IR"},
      {profile_data("other/correlated.profraw"), error_code::no_data, "needs its binary"}};
  for (const auto& [bytes, code, part] : cases) {
    check_fails(merge_profiles({good, bytes}), code, part);
    raw_reader from(bytes);
    check_fails(from.next(), code, part);
    check_fails(from.next(), code, part);
  }
}

TEST_CASE("profraw: records may share counters and a name, within limits.declared_items") {
  const std::string plain = profile_data("tokens-continuous/run1.profraw");
  std::string twice = plain;
  twice.replace(records_at + 64, 64, plain, records_at, 64);
  twice = patched(twice, records_at + 64 + 16, word_at(plain, records_at + 16) - 64);
  const std::uint64_t name_hash = word_at(plain, records_at);
  CHECK(profile_of(twice).find(name_hash)[0].counters[0] == 2 * profile_of(plain).find(name_hash)[0].counters[0]);
  const std::string greedy = patched<std::uint32_t>(plain, records_at + 48, 37);
  check_fails(one_by_one({greedy}, {.limits = {.declared_items = 8}}), error_code::limit, "declared_items");
  must(one_by_one({greedy}, {.limits = {.declared_items = 37}}));
  check_fails(one_by_one({greedy + greedy + greedy + greedy}, {.limits = {.declared_items = 37}}), error_code::limit,
              "declared_items");
}

TEST_CASE("profraw: the limit on inflated names holds for a file, and not for each of its modules") {
  const std::string module = profile_data("clang-22/run1.profraw");
  const covkit::read_options options{.limits = {.inflated_bytes = 10 * module.size()}};
  std::string many;
  for (int i = 0; i < 200; ++i) many += module;
  must(one_by_one({module}, options));
  check_fails(one_by_one({many}, options), error_code::limit, "inflated_bytes");
}

TEST_CASE("profraw: what is written reads back, in every version, width and byte order") {
  const std::pair<const char*, std::uint32_t> cases[] = {
      {"clang-9-ir", 4}, {"clang-19-s390x", 9}, {"clang-22-vtable", 10}, {"tokens-byte-temporal", 10}};
  for (const auto& [name, oldest] : cases) {
    const covkit::profile data = profile_of(profile_data(std::string(name) + "/run1.profraw"));
    for (std::uint32_t version = oldest; version <= 11; ++version) {
      for (const format::raw_target target : {format::raw_target{version}, {version, std::endian::big, 4}}) {
        std::string bytes;
        must(format::write_raw_as(data, bytes, target));
        CHECK(as_text(profile_of(bytes)) == as_text(data));
        CHECK((version < 6 || profile_of(bytes).info().binary_ids == data.info().binary_ids));
      }
    }
  }
}

TEST_CASE("profraw: the writer says what a raw profile cannot hold") {
  warning_list warnings;
  std::string bytes;
  must(covkit::llvm::write_raw(both_runs("tokens-byte-temporal"), bytes, {.on_warning = warnings.handler()}));
  check_contains(warnings.of("profile-data-dropped"), "larger sums become 1");
  check_contains(warnings.of("profile-data-dropped"), "one temporal trace");
  check_fails(covkit::llvm::write_raw(profile_of(profile_lines("f 1 1 18446744073709551615")), bytes),
              error_code::unsupported, "hot or warm");
}

TEST_CASE("profraw: host and device functions keep their uniformity through a raw profile") {
  const covkit::profile indexed = profile_of(read_data("hip/multiarch/expected.profdata"));
  const covkit::profile summed =
      must(merge_profiles({read_data("hip/uniformity/host.profraw"), read_data("hip/uniformity/gfx90a.host.profraw")}));
  for (const covkit::profile& data : {indexed, summed}) {
    std::string bytes;
    must(covkit::llvm::write_raw(data, bytes));
    CHECK(as_indexed(profile_of(bytes)) == as_indexed(data));
  }
}

TEST_CASE("profraw: the counters of an MC/DC device profile are recovered, with a warning for each file") {
  warning_list warnings;
  const std::string device = read_data("hip/mcdc/gfx90a.host.profraw");
  const covkit::profile data = must(merge_profiles({device, device}, {.on_warning = warnings.handler()}));
  CHECK(data.functions()[0].counters[0] == 2 * word_at(device, 152 + 72));
  CHECK(data.functions()[0].bitmap == std::string(1, '\0'));
  check_contains(warnings.of("missing-bitmap"), "in1: the runtime did not copy");
}

TEST_CASE("profraw: runs of one binary have one shape, wherever it was loaded; other binaries do not") {
  using covkit::detail::likeness;
  const auto compare = [](const std::string& a, const std::string& b) {
    return format::compare_shape(must(format::split_raw_profile(a, ""))[0],
                                 format::shape_of(must(format::split_raw_profile(b, ""))[0]));
  };
  for (const std::string& name : profile_cases()) {
    CHECK(compare(profile_data(name + "/run1.profraw"), profile_data(name + "/run2.profraw")) != likeness::different);
  }
  const std::string old = profile_data("clang-9/run1.profraw");
  CHECK(compare(old, patched(old, 40, word_at(old, 40) + 8)) == likeness::different);
  for (const std::size_t field : {0U, 8U, 16U, 40U}) {
    CHECK(compare(old, patched(old, 64 + 48 + field, 1)) == likeness::different);
  }
  CHECK(compare(old, profile_data("clang-11/run1.profraw")) == likeness::different);
}

}  // namespace raw_profile_test
