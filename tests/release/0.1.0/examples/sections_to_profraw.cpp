// Turns a dump of a GPU's profile sections into a raw profile.
//
//   sections_to_profraw FOLDER OUT.profraw [KERNEL...]
//
// The folder holds table.bin, the bounds table, and what lay at its addresses: data.bin, cnts.bin,
// ucnts.bin, names.bin and version.bin. tests/data/hip/rdc/sections/dev0.bundle0 is such a folder.
#include <cstdio>
#include <map>
#include <string>

#include <covkit/format/hip/section_writer.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/io/output_file.hpp>

namespace {

covkit::result<void> convert(const std::string& folder, const std::string& output,
                             const covkit::hip::write_options& options) {
  std::map<std::string, covkit::input_file> dump;
  for (const char* part : {"table", "data", "cnts", "ucnts", "names", "version"}) {
    const auto file = covkit::input_file::open(folder + "/" + part + ".bin");
    if (!file) return file.error();
    dump[part] = *file;
  }
  const auto bounds = covkit::hip::read_bounds_table(dump["table"].bytes(), {.name = folder + "/table.bin"});
  if (!bounds) return bounds.error();

  const std::string_view little_endian = dump["version"].bytes();
  std::uint64_t version = 0;
  for (std::size_t i = little_endian.size(); i-- != 0;) {
    version = version << 8 | static_cast<unsigned char>(little_endian[i]);
  }
  const covkit::hip::sections_view sections{.bounds = *bounds,
                                            .data = dump["data"].bytes(),
                                            .counters = dump["cnts"].bytes(),
                                            .uniform_counters = dump["ucnts"].bytes(),
                                            .names = dump["names"].bytes(),
                                            .version = version};
  return covkit::write_file(output,
                            [&](covkit::output_ref out) { return covkit::hip::write_raw(sections, out, options); });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: sections_to_profraw FOLDER OUT.profraw [KERNEL...]\n", stderr);
    return 2;
  }
  const auto done = convert(argv[1], argv[2], {.kernels = {argv + 3, argv + argc}, .name = argv[1]});
  if (!done) std::fprintf(stderr, "%s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
