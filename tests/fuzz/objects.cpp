// ELF, Mach-O, COFF, PE, Wasm and archives: whatever is read lies inside the file.
#include <covkit/codec/object/libraries.hpp>

#include "fuzz/target.hpp"

namespace fuzz_objects {

void run(std::string_view bytes) {
  namespace elf = covkit::detail::elf;
  const auto objects = covkit::detail::read_objects(bytes, "input");
  if (!objects) return;
  for (const covkit::detail::object_file& object : *objects) {
    for (const std::string_view name : covkit::detail::needed_libraries(object).libraries) {
      fuzz::require(name.size() <= bytes.size());
    }
    int tables = 0;  // Every section may claim to be a table of the whole file.
    for (const covkit::detail::section& each : object.sections) {
      fuzz::require(each.bytes.empty() || each.bytes.data() == bytes.data() + each.file_offset);
      fuzz::require(covkit::detail::slice(bytes, each.file_offset, each.bytes.size()).has_value());
      if (each.type == elf::symbol_table && ++tables < 8) (void)elf::read_symbols(object, each, "input");
      if (each.type == elf::relocation_table && ++tables < 8) (void)elf::read_relocations(object, each, "input");
    }
  }
}

const bool registered = fuzz::add({"objects",
                                   {"mapping/*/main.o", "mapping/*-linked/program", "mapping/*s390x/program",
                                    "mapping/containers/*.o", "mapping/containers/*.a"},
                                   run});

}  // namespace fuzz_objects
