#include <string>
#include <vector>

#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/load.hpp>

#include "support/coverage.hpp"
#include "support/made_mapping.hpp"

namespace load_hip_test {

using covkit::error_code;
using covkit::side;
using covkit::detail::concat;
using testing::check_contains;
using testing::check_fails;
using testing::must;
using paths = std::vector<std::string>;

std::string sample(const std::string& name) { return testing::data_path("hip/" + name); }

/// A case's binaries, and its raw profiles or one other profile.
paths inputs_of(const std::string& name, const std::string& profile = "") {
  paths all = testing::data_files(concat("hip/", name, "/*.co"));
  all.push_back(sample(name + "/program"));
  all.push_back(sample(concat(name, '/', profile)));
  return all;
}

struct loaded {
  explicit loaded(const paths& inputs, covkit::load_options options = {}) {
    options.markers = false;
    options.on_warning = warnings.handler();
    data = must(covkit::load(inputs, options));
  }

  /// "LINE=COUNT " for the lines in a range of one file.
  std::string lines(std::string_view file, std::uint32_t first = 0, std::uint32_t last = 99) const {
    std::string text;
    for (const covkit::file_view& each : data.files()) {
      for (std::size_t i = 0; each.path.ends_with(file) && i < each.lines.size(); ++i) {
        const std::uint32_t line = each.lines.keys[i];
        if (line >= first && line <= last) text += concat(line, '=', each.lines.counts[i], ' ');
      }
    }
    return text;
  }

  /// Its side and count.
  std::string function(std::string_view name) const {
    constexpr std::string_view sides[] = {"unknown", "host", "device", "both"};
    for (const covkit::file_view& each : data.files()) {
      for (std::size_t i = 0; i < each.functions.size(); ++i) {
        const covkit::function& key = each.functions.keys[i];
        if (key.name == name) return concat(sides[static_cast<int>(key.side)], ' ', each.functions.counts[i]);
      }
    }
    return "absent";
  }

  std::string kinds() const {
    std::string text;
    for (const covkit::warning& note : warnings.all()) text += concat(note.kind, ' ');
    return text;
  }

  testing::warning_list warnings;
  covkit::coverage data;
};

std::string expected(const std::string& name) {
  return testing::points(testing::parse_tracefile(testing::read_file(sample(name))));
}

TEST_CASE("hip load: counts are llvm-cov's, from raw profiles and from a merged one") {
  for (const std::string name : {"nonrdc", "rdc", "hsa", "rdc-shared-kernel", "multiarch", "module"}) {
    CAPTURE(name);
    const loaded device(inputs_of(name, "expected.profdata"), {.side = side::device});
    CHECK(testing::points(device.data) == expected(name + "/expected.device.info"));
  }
  // In the other cases llvm-cov loses one body of lanes_hint.
  for (const std::string name : {"rdc", "rdc-shared-kernel", "module"}) {
    CAPTURE(name);
    for (const char* profile : {"", "expected.profdata", "expected.proftext"}) {
      CHECK(testing::points(loaded(inputs_of(name, profile)).data) == expected(name + "/expected.info"));
    }
  }
  CHECK(testing::points(loaded(inputs_of("compressed-zstd")).data) ==
        testing::points(loaded(inputs_of("nonrdc-two-units"), {.threads = 1}).data));
}

TEST_CASE("hip load: with raw profiles a function of both sides is seen per side, and never counts twice") {
  CHECK(loaded(inputs_of("hsa"), {.side = side::host}).function("_Z8clamp_toii") == "host 1");
  CHECK(loaded(inputs_of("hsa"), {.side = side::device}).function("_Z8clamp_toii") == "device 80");
  for (const char* profile : {"", "expected.profdata"}) {
    const loaded both(inputs_of("hsa", profile));
    CHECK(both.function("_Z8clamp_toii") == "both 81");
    CHECK(both.lines("clamp.h") == "5=81 6=81 7=17 8=64 9=81 ");
    CHECK(both.function("main") == "host 1");
    CHECK(both.function("_Z4addkPii") == "device 128");
    // The host ran its body of lanes_hint once, and 48 lanes ran the device's.
    CHECK(both.lines("single.hip", 10, 16) == "10=49 11=48 12=48 13=48 14=0 15=1 16=49 ");
    CHECK(both.kinds().empty());
  }
  for (const side one : {side::host, side::device}) {
    check_contains(loaded(inputs_of("hsa", "expected.profdata"), {.side = one}).warnings.of("sides-merged"),
                   "clamp_to");
  }
}

TEST_CASE("hip load: each architecture's mapping counts once, and one can be selected") {
  const auto addk = [](const paths& architectures) {
    return loaded(inputs_of("multiarch"), {.architectures = architectures}).function("_Z4addkPii");
  };
  CHECK(addk({}) == "device 256");
  CHECK(addk({"gfx90a"}) == "device 128");
  CHECK(addk({"gfx90a:xnack-", "gfx1100"}) == "device 256");
  CHECK(addk({"gfx942"}) == "device 0");
  check_fails(covkit::load(inputs_of("multiarch"), {.architectures = {"gfx90a:xnack+"}}), error_code::argument,
              "there is code for gfx1100, gfx90a:xnack-, gfx942");
  CHECK_FALSE(loaded(inputs_of("multiarch", "expected.profdata"), {.architectures = {"gfx90a"}})
                  .warnings.of("unknown-architecture")
                  .empty());
}

TEST_CASE("hip load: functions that the runtime did not collect are named, and can be left out") {
  for (const char* profile : {"", "expected.profdata"}) {
    const loaded kept(inputs_of("nonrdc", profile));
    CHECK(kept.kinds() == "not-collected ");
    for (const char* part : {"twice_if_odd", "lanes_hint", "-Xarch_device"}) {
      check_contains(kept.warnings.of("not-collected"), part);
    }
    CHECK_FALSE(covkit::detail::contains(kept.warnings.of("not-collected"), "never_launched"));
    CHECK(kept.function("_Z12twice_if_oddi") == "device 0");

    const loaded dropped(inputs_of("nonrdc", profile), {.drop_uncollected = true});
    CHECK(dropped.kinds().empty());
    CHECK(dropped.lines("single.hip", 1, 16) == "10=1 15=1 16=1 ");
    CHECK(dropped.function("_Z14never_launchedPii") == "device 0");
  }
  check_contains(loaded(inputs_of("rdc")).warnings.of("not-collected"), "pair_lib.hip:");
  CHECK(loaded(inputs_of("rdc-hsa")).kinds().empty());
}

TEST_CASE("hip load: records that were drained twice are flagged, and can be counted once") {
  const loaded doubled(inputs_of("rdc-shared-kernel"));
  check_contains(doubled.warnings.of("drained-twice"), "gfx90a.1.host.profraw: the runtime wrote the counters of 1 ");
  CHECK(doubled.function("_Z4fillIiEvPT_i") == "device 192");
  const loaded once(inputs_of("rdc-shared-kernel"), {.count_drains_once = true});
  CHECK(once.function("_Z4fillIiEvPT_i") == "device 96");
  CHECK(once.lines("shared_a.hip") == doubled.lines("shared_a.hip"));
  CHECK(once.kinds().empty());
  CHECK(loaded(inputs_of("module"), {.count_drains_once = true}).function("_Z4foldi") == "device 48");
}

TEST_CASE("hip load: equal records of two runs, devices or images are two measurements") {
  const std::string profile = testing::read_file(sample("module/gfx90a.0.host.profraw"));
  const std::string image = testing::read_file(sample("module/module.gfx90a.co"));
  const auto addk = [&](const paths& names, const std::string& second_image) {
    const testing::scratch_folder folder;
    for (const std::string& name : names) folder.write(name, name.starts_with("gfx") ? profile : "");
    const paths inputs{folder.path(), folder.write("a.co", image), folder.write("b.co", second_image)};
    return loaded(inputs, {.count_drains_once = true}).function("_Z4addkPii");
  };
  CHECK(addk({"gfx90a.0.a.profraw", "gfx90a.1.a.profraw"}, image) == "device 64");
  CHECK(addk({"gfx90a.0.a.profraw", "gfx90a.1.a.profraw"}, image + "another unit") == "device 128");
  for (const paths& names : {paths{"gfx90a.0.a.profraw", "gfx90a.1.b.profraw"},
                             {"gfx90a.0.a.profraw", "gfx942.1.a.profraw"},
                             {"gfx90a.hsa0.a.profraw", "gfx90a.hsa1.a.profraw"},
                             {"gfx90a.100.profraw", "gfx90a.101.profraw"},
                             {"gfx90a.100.a.profraw", "gfx90a.101.a.profraw", "100.a.profraw", "101.a.profraw"}}) {
    CAPTURE(names[1]);
    CHECK(addk(names, image) == "device 128");
  }
}

/// Builds programs whose function f spans lines 1 to 4, and in which an #ifdef leaves out one line.
struct made_program {
  static std::vector<testing::made_section> body(std::uint64_t skipped_line) {
    const testing::numbers whole{testing::head::counter(0), 1, 1, 3, 2};
    if (skipped_line == 0) return testing::mapping_sections({{.hash = 0, .files = {{{0, 1, 1, 3, 2}}}}});
    return testing::mapping_sections({{.files = {{whole, {testing::head::skipped, skipped_line - 1, 1, 0, 9}}}}});
  }

  static std::string elf(const std::vector<testing::made_section>& sections, std::uint16_t machine) {
    std::string bytes = testing::make_elf(sections);
    covkit::detail::store_word(bytes.data() + 18, machine);
    return bytes;
  }

  std::string host(std::uint64_t skipped_line) const { return folder.write("host", elf(body(skipped_line), 62)); }

  std::string image(const std::string& target, std::uint64_t skipped_line) const {
    auto sections = body(skipped_line);
    const std::string id = "amdgcn-amd-amdhsa--" + target;
    sections.push_back({".note", concat("\255amdhsa.target\xd9", static_cast<char>(id.size()), id)});
    return folder.write(target + ".co", elf(sections, 224));
  }

  std::string raw(const std::string& name, std::uint64_t count) const {
    const testing::numbers counts{count};
    covkit::profile_record record{.name = "f", .hash = 7, .counters = counts};
    if (name.starts_with("gfx")) record.uniform_counters = counts;
    covkit::profile_merger merger;
    must(merger.put(record));
    must(merger.finish());
    std::string bytes;
    must(covkit::llvm::write_raw(merger.take(), bytes, {.for_llvm = 23}));
    return folder.write(name + ".profraw", bytes);
  }

  testing::scratch_folder folder;
};

TEST_CASE("hip load: bodies that differ in their lines but not in their hash all count") {
  const made_program make;
  const std::string host = make.host(2);
  const std::string cdna = make.image("gfx90a", 3);
  const std::string rdna = make.image("gfx1100", 2);
  CHECK(loaded({host, cdna, make.raw("a", 1), make.raw("gfx90a.a", 64)}).lines("a.c") == "1=65 2=64 3=1 4=65 ");
  // A line that only an idle architecture compiled has not run.
  CHECK(loaded({cdna, rdna, make.raw("gfx90a.a", 64)}).lines("a.c") == "1=64 2=64 3=0 4=64 ");
  // Where the counts cannot be told apart, every line gets their sum, once.
  const loaded merged({host, cdna, make.folder.write("a.proftext", "f\n7\n1\n65\n")});
  CHECK(merged.lines("a.c") == "1=65 2=65 3=65 4=65 ");
  CHECK(merged.function("f") == "both 65");
  const std::string family = make.image("gfx11-generic", 2);
  const paths unsure{cdna, family, make.raw("gfx1101.a", 32)};
  CHECK(loaded(unsure).lines("a.c") == "1=32 2=32 3=32 4=32 ");
  CHECK(loaded(unsure, {.architectures = {"gfx11-generic"}}).lines("a.c") == "1=32 3=32 4=32 ");
  // The side that never uses an inline function has a placeholder, which knows of no #ifdef.
  CHECK(loaded({make.host(0), cdna, make.raw("gfx90a.a", 64)}).lines("a.c") == "1=64 2=64 4=64 ");
}

TEST_CASE("hip load: what is missing gets a warning that says what to pass") {
  const std::string program = sample("nonrdc/program");
  CHECK(loaded({program}).kinds() == "no-profile ");
  CHECK(loaded({program, sample("nonrdc/host.profraw")}).kinds() == "no-device-profile ");
  CHECK(loaded({program, sample("nonrdc/host.profraw")}, {.side = side::host}).kinds().empty());
  CHECK(loaded({sample("module/program"), sample("module")}).kinds() == "no-device-mapping ");
  check_contains(loaded({sample("containers/clang19-compressed.o")}).warnings.of("no-device-mapping"), "clang 23");
  const loaded mcdc(inputs_of("mcdc"));
  CHECK(mcdc.kinds() == "missing-bitmap ");
  CHECK(mcdc.lines("decide.hip", 3, 8) == "3=64 4=64 5=5 6=59 7=59 8=64 ");
}

TEST_CASE("hip load: bare containers are inputs, and bitcode is refused with the reason") {
  for (const char* name : {"plain.hipfb", "ccob-v3-zlib.hipfb", "offloadbinary-v2.bin"}) {
    CHECK(loaded({sample(concat("containers/", name)), sample("nonrdc")}).function("_Z4addkPii") == "device 128");
  }
  const testing::scratch_folder folder;
  const std::string object = sample("containers/rdc-old-driver.o");
  for (const std::string& input : {object, sample("containers/rdc-offloading-v2.o"), folder.write("a", "BC\xC0\xDE")}) {
    check_fails(covkit::load({input}), error_code::unsupported, "bitcode has no coverage sections; pass the linked");
  }
  CHECK(loaded({object}, {.side = side::host}).function("main") == "host 0");

  std::string mixed = testing::read_file(sample("containers/offloadbinary-v2.bin"));
  mixed.replace(0x108, 4, "BC\xC0\xDE");
  CHECK_FALSE(loaded({folder.write("mixed", mixed)}).warnings.of("device-bitcode").empty());
}

TEST_CASE("hip load: inputs that give nothing are errors, and a cut profile can be skipped") {
  check_fails(covkit::load(testing::data_files("hip/nonrdc/*.profraw")), error_code::no_data, "also pass the program");
  check_fails(covkit::load(inputs_of("ir-pgo")), error_code::no_data, "no coverage mapping for the host or a device");
  check_fails(covkit::load({sample("rdc/program"), sample("ir-pgo")}), error_code::mismatch, "no function in common");
  check_fails(covkit::load(inputs_of("rdc-hsa"), {.side = side::host}), error_code::no_data, "for host code");
  check_fails(covkit::load({sample("module/program")}, {.side = side::device}), error_code::no_data, "for device code");

  const testing::scratch_folder folder;
  paths inputs = inputs_of("hsa");
  inputs.push_back(
      folder.write("gfx90a.cut.profraw", testing::read_file(sample("nonrdc/gfx90a.host.profraw")).substr(0, 300)));
  check_fails(covkit::load(inputs), error_code::truncated, "gfx90a.cut.profraw");
  CHECK(loaded(inputs, {.keep_going = true}).kinds() == "skipped ");
}

}  // namespace load_hip_test
