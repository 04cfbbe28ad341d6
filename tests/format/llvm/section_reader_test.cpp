#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/format/llvm/section_reader.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace llvm_section_reader_test {

using testing::must;

TEST_CASE("live sections: they read as the raw profile that the runtime writes from them") {
  if (std::endian::native != std::endian::little || sizeof(void*) != 8) return;
  const std::string file = testing::read_data("mapping/clang-22-mcdc/run1.profraw");
  const auto module = must(covkit::detail::llvm_profile::split_raw_profile(file, {})).front();
  // The header says how far from the records the other sections lay.
  const auto origin = [&](std::uint64_t delta) {
    return reinterpret_cast<const void*>(  // NOLINT(performance-no-int-to-ptr): it is never followed
        reinterpret_cast<std::uintptr_t>(module.records.data()) + static_cast<std::uintptr_t>(delta));
  };
  covkit::llvm::section_reader live({module.records, module.counters, module.names, module.bitmap, module.version_word,
                                     origin(module.counters_delta), origin(module.bitmap_delta)});
  covkit::llvm::raw_reader written(file);
  while (const covkit::profile_record* expected = must(written.next())) {
    const covkit::profile_record* found = must(live.next());
    REQUIRE(found != nullptr);
    CHECK(found->name == expected->name);
    CHECK(found->counters.bytes() == expected->counters.bytes());
    CHECK(found->bitmap == expected->bitmap);
  }
}

}  // namespace llvm_section_reader_test
