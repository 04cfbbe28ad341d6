// Reads a raw profile (.profraw) of versions 4 to 11, one function per call to next(): 32 or 64 bits,
// either byte order, and every module in the file.
//
// The caller keeps the bytes alive. A record is valid until the following next(), and its counters
// are a view of the input wherever that has this machine's form. Once next() has failed it keeps
// returning the same error. No bytes at all are an empty profile.
#pragma once

#include <string>
#include <string_view>

#include <covkit/format/llvm/detail/raw_block.hpp>

namespace covkit::llvm {

/// A profile_reader. Given to a profile_merger unread, it takes the same-shape path.
class raw_reader : public detail::block_reader {
 public:
  explicit raw_reader(std::string_view bytes, const read_options& options = {}) : block_reader(open(bytes, options)) {}
  explicit raw_reader(std::string&&, const read_options& = {}) = delete;

 private:
  static result<detail::block_input> open(std::string_view bytes, const read_options& options) {
    COVKIT_ASSIGN(const auto modules, detail::llvm_profile::split_raw_profile(bytes, options.name));
    return detail::llvm_profile::open_raw_blocks(modules, options);
  }
};

}  // namespace covkit::llvm
