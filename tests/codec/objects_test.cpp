#include <covkit/codec/objects.hpp>

#include "support/checks.hpp"
#include "support/made_elf.hpp"

namespace objects_test {

using covkit::error_code;
using covkit::detail::find_section;
using covkit::detail::object_format;
using covkit::detail::read_objects;
using testing::check_fails;
using testing::make_elf;
using testing::must;
namespace elf = covkit::detail::elf;

std::string sample(const std::string& name) { return testing::read_data("mapping/" + name); }

std::string patched(std::string bytes, std::size_t at, std::string_view with) {
  return bytes.replace(at, with.size(), with);
}

TEST_CASE("objects: every kind of container gives the sections that llvm-objdump lists") {
  const struct {
    const char* file;
    object_format format;
    std::size_t objects, pointer_size;
    const char* section;
    std::size_t size;
  } cases[] = {
      {"clang-14-i386/program", object_format::elf, 1, 4, "__llvm_covfun", 3541},
      {"clang-19-s390x/program", object_format::elf, 1, 8, "__llvm_covfun", 3653},
      {"clang-22-macho-linked/program", object_format::mach_o, 1, 8, "__llvm_prf_names", 586},
      {"clang-22-coff-linked/program", object_format::pe, 1, 8, ".lcovfun", 3621},
      {"clang-22-coff/main.o", object_format::coff, 1, 8, ".lcovmap$M", 60},
      {"clang-22-wasm-linked/program", object_format::wasm, 1, 4, "__llvm_prf_names", 592},
      {"clang-22-wasm/main.o", object_format::wasm, 1, 4, "__llvm_prf_names", 84},
      {"containers/bigobj.o", object_format::coff, 1, 8, ".lprfc$M", 16},
      {"containers/windows.o", object_format::coff, 1, 4, ".lprfc$M", 16},
      {"containers/gnu.a", object_format::elf, 4, 8, "__llvm_prf_data", 64},
      {"containers/universal.o", object_format::mach_o, 2, 4, "__llvm_prf_cnts", 16},
      {"containers/universal.a", object_format::mach_o, 4, 8, "__llvm_prf_data", 640},
  };
  for (const auto& each : cases) {
    INFO(std::string(each.file));
    const std::string bytes = sample(each.file);
    CHECK(covkit::detail::is_binary(bytes.substr(0, 64)));
    const auto objects = must(read_objects(bytes, "x"));
    CHECK(objects.size() == each.objects);
    CHECK(objects.at(0).format == each.format);
    CHECK(objects.at(0).pointer_size == each.pointer_size);
    const auto* found = find_section(objects.at(0), each.section);
    CHECK((found != nullptr ? found->bytes.size() : 0) == each.size);
    CHECK((found != nullptr && found->bytes.data() == bytes.data() + found->file_offset));
  }
}

TEST_CASE("objects: a file cut in its first half is an error that says truncated") {
  for (const char* name : {"clang-22/program", "clang-22-macho/main.o", "clang-22-coff/main.o", "containers/gnu.a",
                           "clang-22-coff-linked/program", "containers/universal.o", "clang-22-wasm/main.o"}) {
    const std::string bytes = sample(name);
    for (std::size_t size = 21; size < bytes.size() / 2; size = size * 2 + 1) {
      INFO(std::string(name), " cut at ", size);
      check_fails(read_objects(std::string_view(bytes).substr(0, size), "cut"), error_code::truncated, "cut: byte");
    }
  }
}

TEST_CASE("objects: one broken field is an error that names it") {
  const std::string made = make_elf({{".text", "code"}});
  const std::pair<std::string, const char*> cases[] = {
      {"<html>", "expected an ELF, Mach-O, COFF, PE or Wasm file"},
      {patched(made, 4, "\3"), "expected an ELF header"},
      {patched(made, 58, "\10"), "section headers of 64 bytes, found 8"},
      {patched(made, 62, "\11"), "names are in section 9 of 3"},
      {patched(made, made.size() - 64, "\x7f"), "section 2 has no valid name"},
      {patched(sample("clang-22-macho/main.o"), 36, std::string(4, '\0')), "load command of 8 bytes or more"},
      {patched(sample("clang-22-coff-linked/program"), 0x3c, "\4"), "signature of a PE image"},
      {patched(sample("containers/gnu.a"), 56, "x"), "byte 8: expected the header of an archive member"},
  };
  for (const auto& [bytes, message] : cases) check_fails(read_objects(bytes, "x"), error_code::malformed, message);
  check_fails(read_objects("!<thin>\n", "x"), error_code::unsupported, "pass the object files");
}

TEST_CASE("objects: text and Java classes are no binaries") {
  CHECK_FALSE(covkit::detail::is_binary("MZ_init\n1\n1\n1\n"));
  CHECK_FALSE(covkit::detail::is_binary(std::string_view("\xca\xfe\xba\xbe\0\0\0\x34", 8)));
  CHECK_FALSE(covkit::detail::is_binary(""));
}

TEST_CASE("objects: an ELF file may have more than 65,279 sections") {
  std::vector<testing::made_section> sections(65300);
  sections.back() = {"last", "bytes"};
  const std::string bytes = make_elf(sections, {.pointer_size = 4});
  const auto object = must(elf::read({bytes}));
  CHECK(object.sections.size() == 65302);
  CHECK(object.sections.at(65300).name == "last");
  CHECK(object.sections.at(65300).bytes == "bytes");
}

TEST_CASE("objects: ELF symbols and relocations read alike in every width and byte order") {
  for (const testing::word_writer& style : {testing::word_writer{4, std::endian::little},
                                            {4, std::endian::big},
                                            {8, std::endian::little},
                                            {8, std::endian::big}}) {
    const bool wide = style.pointer_size == 8;
    testing::word_writer symbols = style;
    wide ? symbols.u32(1).u16(0).u16(7).u64(0x20).u64(9) : symbols.u32(1).u32(0x20).u32(9).u16(0).u16(7);
    testing::word_writer relocations = style;
    relocations.pointer(0x30).pointer(wide ? 0x50000000d : 0x50d).pointer(~std::uint64_t{3});
    const std::string bytes = make_elf({{".dynstr", std::string("\0addk\0", 6), 3},
                                        {".dynsym", symbols.bytes, elf::dynamic_symbol_table, 1},
                                        {".rela.dyn", relocations.bytes, elf::relocation_table},
                                        {".symtab", symbols.bytes, elf::symbol_table, 99}},
                                       style);
    const auto object = must(elf::read({bytes}));
    CHECK((object.machine == 62 && object.flags == 0x53f && object.sections.at(2).address == 0x2000));
    const auto symbol = must(elf::read_symbols(object, object.sections.at(2), "x")).at(0);
    CHECK((symbol.name == "addk" && symbol.value == 0x20 && symbol.size == 9 && symbol.section_index == 7));
    const auto fix = must(elf::read_relocations(object, object.sections.at(3), "x")).at(0);
    CHECK((fix.address == 0x30 && fix.type == 13 && fix.symbol_index == 5 && fix.addend + 4 == 0));
    check_fails(elf::read_symbols(object, object.sections.at(4), "x"), error_code::malformed, "no valid name");
    check_fails(elf::read_relocations(object, object.sections.at(1), "x"), error_code::truncated, "relocation");
  }
}

TEST_CASE("objects: a COFF section name may be an offset in base 64") {
  covkit::detail::string_table strings(std::string_view("....name\0", 9));
  CHECK(covkit::detail::coff::full_name("//AAAAAE", strings).value_or("") == "name");
}

TEST_CASE("objects: many entries that name one huge string are refused") {
  const std::string huge(100000, 'x');
  covkit::detail::string_table strings(huge);
  int read = 0;
  while (read < 100 && strings.at(0)) ++read;
  CHECK(read < 100);
}

}  // namespace objects_test
