// Reads the profile sections of a device image, one function per call to next().
//
// The caller keeps the sections alive, and unchanged while they are read. A record is valid until the
// following next(); on a little-endian host its counters are a view of the sections. Once next() has
// failed it keeps returning the same error, whose offset counts from the start of the data section.
// For the sections of the running program itself, see llvm::section_reader.
#pragma once

#include <covkit/format/hip/detail/device_module.hpp>
#include <covkit/format/hip/sections.hpp>

namespace covkit::hip {

/// A profile_reader. Given to a profile_merger unread, it takes the same-shape path, so snapshots of
/// one image from any number of devices are added a whole section at a time.
class section_reader : public detail::block_reader {
 public:
  explicit section_reader(const sections_view& sections, const read_options& options = {})
      : block_reader(open(sections, options)) {}

 private:
  static result<detail::block_input> open(const sections_view& sections, const read_options& options) {
    const auto module = detail::amdgpu::as_module(sections);
    return detail::llvm_profile::open_raw_blocks({&module, 1}, options);
  }
};

}  // namespace covkit::hip
