#include <string>

#include <covkit/load/profile.hpp>

#include "support/profiles.hpp"

namespace load_profile_test {

using covkit::error_code;
using covkit::load_profile;
using covkit::detail::concat;
using namespace testing;

TEST_CASE("load_profile: folders give their raw profiles only, and lists and weights apply to what they name") {
  const scratch_folder scratch;
  const std::string folder = data_path("profiles/tokens-ir");
  CHECK(as_text(must(load_profile({folder}))) == profile_data("tokens-ir/expected.proftext"));
  const std::string list = scratch.write("list", "# both runs\r\n" + folder + "\r\n");
  const covkit::profile weighted = must(load_profile({{folder + "/run1.profraw", 3}, {"@" + list, 5}},
                                                     {.sparse = true, .mode = covkit::read_mode::copy}));
  CHECK(as_text(weighted) == profile_data("other/weighted-sparse.proftext"));
}

TEST_CASE("load_profile: the thread count changes neither the bytes nor the warnings") {
  const scratch_folder scratch;
  const char* const cases[] = {"clang-9",         "clang-15",       "clang-22",
                               "clang-22-shared", "clang-19-s390x", "clang-22-singlebyte"};
  for (int i = 0; i < 60; ++i) {
    scratch.write(concat(i, ".profraw"),
                  profile_data(concat(cases[i % 6], i % 5 == 0 ? "/merged.profdata" : "/run2.profraw")));
  }
  const auto outcome = [&](std::size_t threads) {
    warning_list warnings;
    std::uint64_t done = 0;
    const covkit::profile data =
        must(load_profile({scratch.path()}, {.threads = threads,
                                             .on_warning = warnings.handler(),
                                             .on_progress = [&](const covkit::progress& now) { done = now.done; }}));
    CHECK(done == 60);
    CHECK_FALSE(warnings.of("counter-mismatch").empty());
    return as_indexed(data) + warnings.of("counter-mismatch") + warnings.of("bitmap-mismatch");
  };
  const std::string alone = outcome(1);
  for (const std::size_t threads : {2U, 3U, 16U}) CHECK(outcome(threads) == alone);
}

TEST_CASE("load_profile: a profile of counters only is read with its binary, and never as empty") {
  const std::string folder = data_path("mapping/clang-22-correlate");
  CHECK(as_text(must(load_profile({folder}, {.binaries = {folder + "/program"}}))) ==
        profile_data("clang-22/expected.proftext"));
  check_fails(load_profile({folder}), error_code::no_data, "needs its binary");
}

TEST_CASE("load_profile: other formats are refused by name") {
  const std::pair<std::string, std::string_view> cases[] = {
      {profile_data("other/sample.txt"), "a sample profile"},
      {profile_data("other/sample.profdata"), "a sample profile"},
      {"\x81rforpm\xff and more", "a MemProf profile"},
      {"---\nHeapProfileRecords:\n", "a MemProf profile"},
      {"CTXP", "a contextual profile"},
      {"TN:\nSF:a.c\nDA:1,1\n", "expected a raw, indexed or text profile of LLVM, found \"TN:"}};
  for (const auto& [bytes, part] : cases) check_fails(merge_profiles({bytes}), error_code::unsupported, part);
  CHECK_FALSE(covkit::detail::is_profile("TN:\nSF:a.c\n"));
}

TEST_CASE("load_profile: the first bad input is the error, unless bad ones are skipped and listed") {
  const scratch_folder scratch;
  check_fails(load_profile({scratch.path()}), error_code::no_data, "holds no .profraw");
  const std::string good = profile_data("clang-22/run1.profraw");
  const std::string cut = scratch.write("b.profraw", good.substr(0, 1000));
  scratch.write("c.profraw", good.substr(0, 2000));
  check_fails(load_profile({scratch.path()}, {.keep_going = true}), error_code::truncated, cut);
  scratch.write("a.profraw", good);
  scratch.write("d.profraw", "");
  check_fails(load_profile({scratch.path()}, {.threads = 4}), error_code::truncated, cut);

  warning_list warnings;
  const covkit::profile data =
      must(load_profile({scratch.path(), scratch / "missing"}, {.keep_going = true, .on_warning = warnings.handler()}));
  CHECK(as_text(data) == as_text(profile_of(good)));
  for (const char* name : {"b.profraw", "c.profraw", "missing"}) check_contains(warnings.of("skipped"), name);
  check_contains(warnings.of("empty-input"), "d.profraw");
}

}  // namespace load_profile_test
