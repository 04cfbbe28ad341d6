// A binary's coverage mapping, resolved against a profile that is made to fit it.
#include <covkit/profile/merger.hpp>
#include <covkit/resolve/coverage_reader.hpp>
#include <covkit/resolve/region_reader.hpp>

#include "fuzz/target.hpp"

namespace fuzz_coverage_mapping {

covkit::profile fitting_profile(const covkit::llvm::mapping& mapping) {
  std::vector<std::uint64_t> counters(24);
  for (std::size_t i = 0; i < counters.size(); ++i) counters[i] = i % 7 == 6 ? std::uint64_t{1} << 63 : i * 37 % 11;
  covkit::profile_merger merger;
  for (const auto& each : covkit::detail::covmap::mapping_access::storage(mapping).functions) {
    if (each.placeholder) continue;
    (void)merger.put(covkit::profile_record{
        .name = each.name, .hash = each.hash, .counters = counters, .bitmap = "\xb7\x6d\xff\x5a"});
  }
  (void)merger.finish();
  return merger.take();
}

void run(std::string_view bytes) {
  const auto mapping = covkit::llvm::read_mapping(bytes, {.limits = fuzz::limits});
  if (!mapping) return;
  const covkit::profile profile = fitting_profile(*mapping);

  covkit::llvm::coverage_reader files(*mapping, profile, {.limits = fuzz::limits});
  for (auto file = files.next(); file && *file != nullptr; file = files.next()) {
    fuzz::require((*file)->branches.size() % 2 == 0 && (*file)->conditions.size() % 2 == 0);
  }
  covkit::llvm::region_reader functions(*mapping, profile, {.limits = fuzz::limits});
  for (auto function = functions.next(); function && *function != nullptr; function = functions.next()) {
    for (const covkit::llvm::region& each : (*function)->regions) {
      fuzz::require(std::max(each.file, each.expanded_file) < (*function)->files.size());
      fuzz::require(each.decision < (*function)->regions.size() && each.start_line <= each.end_line);
    }
  }
}

const bool registered = fuzz::add({"coverage_mapping", {"mapping/*/program", "mapping/*/logic.o"}, run});

}  // namespace fuzz_coverage_mapping
