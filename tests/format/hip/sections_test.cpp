#include <string>
#include <vector>

#include <covkit/format/hip/code_object.hpp>
#include <covkit/format/hip/image_reader.hpp>
#include <covkit/format/hip/section_reader.hpp>
#include <covkit/format/hip/section_sums.hpp>
#include <covkit/format/hip/section_writer.hpp>
#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/profile/merger.hpp>

#include "support/checks.hpp"

namespace hip_sections_test {

namespace hip = covkit::hip;
using covkit::error_code;
using covkit::detail::concat;
using testing::check_fails;
using testing::must;

static_assert(covkit::profile_reader<hip::section_reader>);

std::string sample(const std::string& name) { return testing::read_data("hip/" + name); }

/// Device memory at exit.
struct dump {
  explicit dump(const std::string& name, const std::string& place = "dev0.bundle0")
      : folder(concat(name, "/sections/", place, '/')) {}

  hip::sections_view view() const {
    return {must(hip::read_bounds_table(table)), data, counters, uniform, names, covkit::detail::cursor(version).u64()};
  }

  std::string folder;
  std::string table = sample(folder + "table.bin");
  std::string data = sample(folder + "data.bin");
  std::string counters = sample(folder + "cnts.bin");
  std::string uniform = sample(folder + "ucnts.bin");
  std::string names = sample(folder + "names.bin");
  std::string version = sample(folder + "version.bin");
};

/// The last image in the file.
std::string image_of(const std::string& name) {
  const std::string program = sample(name);
  hip::image_reader images(program);
  std::string bytes;
  while (const hip::image_view* image = must(images.next())) bytes = image->bytes;
  return bytes;
}

template <class Reader>
std::string describe(Reader&& from) {
  std::string text;
  while (const covkit::profile_record* record = must(from.next())) {
    text += concat(record->name, " w", record->wave_size);
    for (std::size_t i = 0; i < record->counters.size(); ++i) {
      text += concat(' ', record->counters[i]);
      if (!record->uniform_counters.empty()) text += concat('/', record->uniform_counters[i]);
    }
    text += ';';
  }
  return text;
}

template <class Reader>
covkit::profile profile_of(Reader&& from) {
  covkit::profile_merger merger;
  must(merger.add(from));
  must(merger.finish());
  return merger.take();
}

std::string written(const hip::sections_view& sections, const hip::write_options& options = {}) {
  std::string bytes;
  must(hip::write_raw(sections, bytes, options));
  return bytes;
}

TEST_CASE("hip sections: every device profile of the runtime is rebuilt, apart from two heap addresses") {
  struct drain {
    std::string name;
    std::string file = "gfx90a";
    std::string place = "dev0.bundle0";
    int unit = -1;  // Whose names, where the image has several units.
  };
  const drain drains[] = {{"nonrdc"},
                          {"compressed-zlib"},
                          {"uniformity"},
                          {"ir-pgo"},
                          {"mcdc"},
                          {"nonrdc-two-units", "gfx90a.0"},
                          {"nonrdc-two-units", "gfx90a.1", "dev0.bundle1"},
                          {"compressed-zstd", "gfx90a.0"},
                          {"compressed-zstd", "gfx90a.1", "dev0.bundle1"},
                          {"rdc", "gfx90a.0", "dev0.bundle0", 0},
                          {"rdc", "gfx90a.1", "dev0.bundle0", 1},
                          {"rdc-old-driver", "gfx90a.0", "dev0.bundle0", 0},
                          {"rdc-old-driver", "gfx90a.1", "dev0.bundle0", 1},
                          {"rdc-shared-kernel", "gfx90a.0", "dev0.bundle0", 0},
                          {"rdc-shared-kernel", "gfx90a.1", "dev0.bundle0", 1},
                          {"multiarch", "gfx90a_sramecc+_xnack-"},
                          {"multiarch", "gfx1100", "dev1.bundle0"},
                          {"hsa", "gfx90a.hsa0"},
                          {"hsa-unsampled", "gfx90a.hsa0"},
                          {"rdc-hsa", "gfx90a.hsa0"},
                          {"module", "gfx90a.0"},
                          {"module", "gfx90a.1"}};
  CHECK(testing::data_files("hip/*/gfx*.profraw").size() == std::size(drains));
  for (const drain& each : drains) {
    CAPTURE(each.name);
    const dump memory(each.name, each.place);
    hip::sections_view sections = memory.view();
    std::string wanted = sample(concat(each.name, '/', each.file, ".host.profraw"));
    hip::write_options options;
    if (!each.file.ends_with("hsa0") && each.name != "module") {
      covkit::llvm::raw_reader order(wanted);
      while (const covkit::profile_record* kernel = must(order.next())) options.kernels.emplace_back(kernel->name);
    }
    const std::string image = each.unit < 0 ? "" : image_of(each.name + "/program");
    if (each.unit >= 0) {
      sections.names = must(hip::read_code_object(image)).tables.at(static_cast<std::size_t>(each.unit)).names;
    }
    CHECK(written(sections, options) == wanted.replace(112, 16, 16, '\0'));
  }
}

TEST_CASE("hip sections: the reader yields what LLVM reads from the drained file, with no copy") {
  const dump memory("hsa");
  CHECK(describe(hip::section_reader(memory.view())) ==
        "_Z12twice_if_oddi w64 80/64 40/0;_Z10lanes_hinti w64 48/0 48/0;_Z4addkPii w64 128/128 80/64;"
        "_Z8clamp_toii w64 80/64 17/0;_Z9per_blockPii w64 128/128 0/0 256/256;_Z14never_launchedPii w0 0/0 0/0;");
  hip::section_reader reader(memory.view());
  const bool borrowed = must(reader.next())->counters.bytes().data() == memory.counters.data();
  CHECK(borrowed == (std::endian::native == std::endian::little));
}

TEST_CASE("hip sections: the counters of an MC/DC build are recovered, with a warning") {
  const dump memory("mcdc");
  const std::string file = sample("mcdc/gfx90a.host.profraw");
  testing::warning_list warnings;
  const std::string counts = describe(hip::section_reader(memory.view(), {.on_warning = warnings.handler()}));
  CHECK(counts == "_Z4addkPii w64 64/64 5/0 60/0 5/0;");  // Lanes 4 to 8 of 64 pass both conditions.
  CHECK(describe(covkit::llvm::raw_reader(file)) == counts);
  testing::check_contains(warnings.of("missing-bitmap"), "MC/DC");
}

TEST_CASE("hip sections: snapshots of several devices add up") {
  const dump first("multiarch", "dev0.bundle0");
  const dump second("multiarch", "dev1.bundle0");
  covkit::profile_merger merger;
  for (const dump* each : {&second, &first, &second}) must(merger.add(hip::section_reader(each->view())));
  must(merger.finish());
  testing::check_contains(describe(merger.take().read()), "_Z4addkPii w64 384/384 240/192;");

  hip::section_sums sums = must(hip::section_sums::create(first.view()));
  must(sums.add(second.counters, second.uniform));
  check_fails(sums.add(second.counters, ""), error_code::mismatch, "104 and 104 bytes, found 104 and 0");
  must(sums.add(second.counters, second.uniform));
  testing::check_contains(describe(hip::section_reader(sums.view())), "_Z4addkPii w64 384/384 240/192;");
  check_fails(hip::section_sums::create({.version = 11 | covkit::profile_flag::temporal}), error_code::unsupported,
              "profile_merger");
}

TEST_CASE("hip sections: a code object's table is the device's, less the load address") {
  const std::string image = image_of("rdc/program");
  const hip::code_object_view code = must(hip::read_code_object(image));
  CHECK(code.target == "gfx90a");
  CHECK(code.kernels == std::vector<std::string_view>{"_Z14never_launchedPii", "_Z4addkPii", "_Z5scaleILi1EEvPii",
                                                      "_Z5scaleILi3EEvPii"});
  std::string tables;
  for (const hip::table_view& table : code.tables) {
    tables += concat(table.symbol, ' ', covkit::detail::hex(table.address), ' ', table.names.size(), ';');
  }
  CHECK(tables ==
        "__llvm_profile_sections_1eea063d80070612 8270 56;__llvm_profile_sections_3d21df1797f17fe2 82c0 91;"
        "__llvm_profile_sections 96f0 147;");

  dump memory("rdc");
  for (std::size_t at = 5; at < memory.table.size(); at += 8) memory.table[at] = 0;  // Loaded at 0x7e0000000000.
  CHECK(code.sections.bounds == memory.view().bounds);
  CHECK(code.sections.names == memory.names);
  testing::check_contains(describe(hip::section_reader(code.sections)), "pair_main.hip:_ZL4biasi w0 0/0 0/0;");
}

TEST_CASE("hip sections: code objects of other builds and compilers say what they have") {
  const std::string pgo = image_of("ir-pgo/program");
  CHECK(must(hip::read_code_object(pgo)).sections.version == dump("ir-pgo").view().version);

  const std::string older = image_of("containers/clang22.o");
  const hip::code_object_view code = must(hip::read_code_object(older));
  CHECK(code.tables.empty());
  CHECK(describe(hip::section_reader(code.sections)) == "_Z4addkPii w0 0 0 0 0;");
  std::string out;
  check_fails(hip::write_raw(code.sections, out), error_code::unsupported, "version 11, found 10");

  const std::string plain = image_of("containers/clang19-compressed.o");
  CHECK(describe(hip::section_reader(must(hip::read_code_object(plain)).sections)).empty());
}

TEST_CASE("hip sections: what is no linked code object is refused with the reason") {
  std::string unlinked = image_of("rdc/program");
  std::string astray = unlinked;
  unlinked[16] = 1;
  astray[0x22a8 + 24 + 18] = 1;  // The addend for the end of the names.
  const std::pair<std::string, std::string_view> cases[] = {{image_of("containers/rdc-offloading-v1.o"), "bitcode"},
                                                            {sample("rdc/program"), "another machine"},
                                                            {"text", "found \"text\""},
                                                            {unlinked, "not linked"}};
  for (const auto& each : cases) check_fails(hip::read_code_object(each.first), error_code::unsupported, each.second);
  check_fails(hip::read_code_object(astray), error_code::malformed, "no section holds the profile data at 0x2680");
}

TEST_CASE("hip sections: a profile's counters go back where the device had them") {
  const dump memory("hsa");
  const std::string raw = sample("hsa/gfx90a.hsa0.host.profraw");
  const std::string image = image_of("hsa/program");
  const hip::sections_view blank = must(hip::read_code_object(image)).sections;
  const auto whole = must(hip::lay_out_counters(profile_of(covkit::llvm::raw_reader(raw)), blank));
  CHECK(whole.counters == memory.counters);
  CHECK(whole.uniform_counters == memory.uniform);

  // This profile lacks twice_if_odd, has the host's lanes_hint, and has bits for uniform counters.
  const std::string indexed = sample("nonrdc/expected.profdata");
  const auto part = must(hip::lay_out_counters(profile_of(covkit::llvm::indexed_reader(indexed)), blank));
  hip::sections_view filled = blank;
  filled.counters = part.counters;
  filled.uniform_counters = part.uniform_counters;
  testing::check_contains(describe(hip::section_reader(filled)),
                          "_Z12twice_if_oddi w0 0/0 0/0;_Z10lanes_hinti w0 0/0 0/0;_Z4addkPii w0 128/128 80/0;");

  dump changed("hsa");
  changed.data[56] = 1;
  check_fails(hip::lay_out_counters(profile_of(covkit::llvm::raw_reader(raw)), changed.view()), error_code::mismatch,
              "\"_Z12twice_if_oddi\" has 1 counter here but 2 in the profile");
}

TEST_CASE("hip sections: single-byte counters survive both writers") {
  dump memory("ir-pgo");
  memory.counters.assign("\xff\0", 2);
  hip::sections_view sections = memory.view();
  sections.version |= covkit::profile_flag::single_byte;
  const std::string raw = written(sections, {.kernels = {"_Z4addkPii", "_Z4addkPii"}});
  CHECK(describe(covkit::llvm::raw_reader(raw)) == "_Z4addkPii w64 0/0 1/0;");
  CHECK(must(hip::lay_out_counters(profile_of(covkit::llvm::raw_reader(raw)), sections)).counters == memory.counters);
}

TEST_CASE("hip sections: damaged or cut sections are errors, and nothing is written") {
  dump memory("hsa");
  std::string out;
  check_fails(hip::write_raw(memory.view(), out, {.kernels = {"addk"}}), error_code::argument, "no record of \"addk\"");
  memory.counters.resize(96);
  check_fails(hip::write_raw(memory.view(), out), error_code::malformed, "byte 360: function 5 wants 16 bytes");
  memory.data.pop_back();
  check_fails(hip::write_raw(memory.view(), out), error_code::truncated, "truncated");
  check_fails(hip::section_reader(memory.view()).next(), error_code::truncated, "truncated");
  CHECK(out.empty());

  check_fails(hip::read_bounds_table(memory.table.substr(0, 56)), error_code::truncated, "the bounds table");
  memory.table[23] = 1;
  check_fails(hip::read_bounds_table(memory.table), error_code::malformed, "byte 16: bounds table");
}

}  // namespace hip_sections_test
