// The coverage mapping of a binary that clang or rustc instrumented: where in the source each counter counts.
//
// A mapping owns its data and owes nothing to the binary. It never changes, so copies are cheap and
// threads may share it. All of it is checked when it is read.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <covkit/codec/objects.hpp>
#include <covkit/format/llvm/detail/mapping_parser.hpp>

namespace covkit {
namespace detail::covmap {
struct mapping_access;
}  // namespace detail::covmap

namespace llvm {

class mapping {
 public:
  mapping() : mapping(std::make_shared<detail::covmap::mapping_storage>()) {}
  explicit mapping(std::shared_ptr<const detail::covmap::mapping_storage> storage) noexcept
      : storage_(std::move(storage)) {}

  /// The number of functions.
  std::size_t size() const noexcept { return storage_->functions.size(); }
  bool empty() const noexcept { return size() == 0; }

 private:
  friend struct detail::covmap::mapping_access;

  std::shared_ptr<const detail::covmap::mapping_storage> storage_;
};

}  // namespace llvm

namespace detail::covmap {

struct mapping_access {
  static const mapping_storage& storage(const llvm::mapping& of) noexcept { return *of.storage_; }
};

inline result<llvm::mapping> read_mapping(std::span<const object_file> objects, std::uint64_t file_size,
                                          const read_options& options, const parse_setup& setup) {
  const auto storage = std::make_shared<mapping_storage>();
  storage->name = options.name;
  storage->input = setup.input;
  storage->slice = setup.slice;
  mapping_parser parser(*storage, file_size, options, setup);
  for (const object_file& object : objects) COVKIT_TRY(parser.add(object));
  return llvm::mapping(storage);
}

}  // namespace detail::covmap

namespace llvm {

/// `binary` is a program, shared library, object file, static archive or universal binary, in ELF,
/// Mach-O, COFF, PE or Wasm. One that was built without coverage gives an empty mapping.
inline result<mapping> read_mapping(std::string_view binary, const read_options& options = {}) {
  COVKIT_ASSIGN(const auto objects, detail::read_objects(binary, options.name));
  return detail::covmap::read_mapping(objects, binary.size(), options, {});
}

}  // namespace llvm
}  // namespace covkit
