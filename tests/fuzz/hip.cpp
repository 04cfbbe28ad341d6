#include <string>

#include <covkit/format/hip/code_object.hpp>
#include <covkit/format/hip/image_reader.hpp>
#include <covkit/format/hip/section_reader.hpp>
#include <covkit/format/hip/section_writer.hpp>
#include <covkit/format/llvm/raw_reader.hpp>

#include "fuzz/target.hpp"

namespace fuzz_hip {

namespace hip = covkit::hip;

/// What was written for the sections reads back with the same counts.
void check_sections(const hip::sections_view& sections, const hip::write_options& options) {
  static_cast<void>(hip::lay_out_counters({}, sections, {.limits = fuzz::limits}));
  std::string raw;
  if (!hip::write_raw(sections, raw, options)) return;
  hip::section_reader direct(sections, {.limits = fuzz::limits});
  covkit::llvm::raw_reader back(raw, {.limits = fuzz::limits});
  while (options.kernels.empty()) {
    const auto wanted = direct.next();
    if (!wanted || *wanted == nullptr) return;
    const auto found = back.next();
    fuzz::require(found && *found != nullptr && (*found)->name == (*wanted)->name &&
                  (*found)->counters.bytes() == (*wanted)->counters.bytes() &&
                  (*found)->uniform_counters.bytes() == (*wanted)->uniform_counters.bytes());
  }
}

void run(std::string_view bytes) {
  hip::image_reader images(bytes, {.name = "folder/input", .limits = fuzz::limits});
  for (auto image = images.next(); image && *image != nullptr; image = images.next()) {
    fuzz::require((*image)->file_name.find_first_of("/\\") == std::string_view::npos);
    const auto code = hip::read_code_object((*image)->bytes, {.limits = fuzz::limits});
    if (!code) continue;
    check_sections(code->sections, {.limits = fuzz::limits});
    check_sections(code->sections, {.kernels = {code->kernels.begin(), code->kernels.end()}, .limits = fuzz::limits});
  }
}

const bool registered = fuzz::add({"hip", {"hip/containers/*", "hip/module/*.co", "hip/mcdc/program"}, run});

}  // namespace fuzz_hip
