#include <algorithm>
#include <string>
#include <vector>

#include <covkit/format/hip/image_reader.hpp>

#include "support/checks.hpp"

namespace hip_image_reader_test {

using covkit::error_code;
using covkit::detail::append_word;
using covkit::detail::concat;
using testing::check_fails;
using testing::must;
using testing::read_data;
using image = covkit::hip::image_view;

static_assert(covkit::reader<covkit::hip::image_reader, image>);

std::string summary(const image& one) {
  constexpr std::string_view kinds[] = {"host", "code", "bitcode", "other"};
  return concat(one.bundle, ' ', kinds[static_cast<int>(one.kind)], ' ', one.target, ';');
}
std::string file_name(const image& one) { return concat(one.file_name, ';'); }
std::string content(const image& one) { return std::string(one.bytes); }
std::string md5sum_line(const image& one) {
  std::string line;
  for (const auto word : covkit::detail::md5(one.bytes))
    line += covkit::detail::hex(covkit::detail::byte_swap(word), 8);
  return concat(line, "  ", one.file_name, '\n');
}

covkit::result<std::string> list(const std::string& bytes, std::string (*show)(const image&) = summary) {
  covkit::hip::image_reader images(bytes, {.name = "some/program"});
  for (std::string text;;) {
    const auto next = images.next();
    if (!next) return images.next().error();
    if (*next == nullptr) return text;
    text += show(**next);
  }
}

std::string container(std::string_view name) { return read_data(concat("hip/containers/", name)); }

std::string bundle(const std::vector<std::string>& ids) {
  std::string table = "__CLANG_OFFLOAD_BUNDLE__";
  append_word<std::uint64_t>(table, ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    for (const std::uint64_t word : {512 + i, std::size_t{1}, ids[i].size()}) append_word(table, word);
    table += ids[i];
  }
  table.resize(512 + ids.size(), 'x');
  return table;
}

template <class Word>
std::string with(std::string bytes, std::size_t at, Word value) {
  covkit::detail::store_word(bytes.data() + at, value);
  return bytes;
}

TEST_CASE("hip images: names and bytes are those that LLVM's tools extract") {
  const auto lists = testing::data_files("hip/*/images.md5");
  CHECK(lists.size() == 14);
  for (const std::string& path : lists) {
    const std::string program = testing::read_file(concat(covkit::detail::parent_path(path), "/program"));
    std::string expected = testing::read_file(path);
#ifdef _WIN32
    std::replace(expected.begin(), expected.end(), ':', '_');  // No file name can hold a colon there.
#endif
    CHECK(must(list(program, md5sum_line)) == expected);
  }
}

TEST_CASE("hip images: every kind of container is read") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"plain.hipfb", "0 host ;0 code gfx90a;"},
      {"ccob-v2-zstd.hipfb", "0 host ;0 code gfx90a;"},
      {"ccob-v3-zlib.hipfb", "0 host ;0 code gfx90a;"},
      {"clang19-compressed.o", "0 host ;0 code gfx90a;"},
      {"clang22.o", "0 host ;0 code gfx90a;"},
      {"offloadbinary-v1.bin", "0 code gfx90a;"},
      {"offloadbinary-v2.bin", "0 code gfx90a:xnack-;0 code gfx1100;"},
      {"rdc-offloading-v1.o", "0 bitcode gfx1100;1 bitcode gfx90a;"},
      {"rdc-offloading-v2.o", "0 bitcode gfx90a;0 bitcode gfx1100;"},
      {"rdc-old-driver.o", "0 bitcode gfx90a;0 bitcode gfx1100;0 host ;"},
  };
  CHECK(testing::data_files("hip/containers/*").size() == std::size(cases));
  for (const auto& each : cases) CHECK(must(list(container(each.first))) == each.second);

  const std::string code = must(list(read_data("hip/nonrdc/program"), content));
  for (const char* name : {"plain.hipfb", "ccob-v2-zstd.hipfb", "ccob-v3-zlib.hipfb", "offloadbinary-v1.bin"}) {
    CHECK(must(list(container(name), content)) == code);
  }
  CHECK(must(list(code, content)) == code);
  CHECK(must(list(code, file_name)) == "program.0.hip-amdgcn-amd-amdhsa--gfx90a;");
  CHECK(must(list(container("offloadbinary-v1.bin"), file_name)) == "program.0.hip-amdgcn-amd-amdhsa--gfx90a;");
  CHECK(must(list(read_data("hip/module/program"))).empty());
  // An entry marked as metadata has no image.
  CHECK(must(list(with(container("offloadbinary-v2.bin"), 36, std::uint32_t{1}))) == "0 code gfx1100;");
}

TEST_CASE("hip images: containers of any kind may follow each other, also those of version 1 that state no size") {
  const std::string zstd = container("ccob-v2-zstd.hipfb");
  const std::string zlib = container("ccob-v3-zlib.hipfb");
  const std::string old_zstd = with(zstd.substr(0, 8), 4, std::uint16_t{1}) + zstd.substr(12);
  const std::string old_zlib = with(zlib.substr(0, 8), 4, std::uint16_t{1}) + zlib.substr(16, 4) + zlib.substr(24);
  const std::string all = old_zstd + old_zlib + container("plain.hipfb") + std::string(5, '\0') + zstd + '\0';
  CHECK(must(list(all)) == "0 host ;0 code gfx90a;1 host ;1 code gfx90a;2 host ;2 code gfx90a;3 host ;3 code gfx90a;");
}

TEST_CASE("hip images: a target keeps its own dashes") {
  CHECK(must(list(bundle({"hipv4-amdgcn-amd-amdhsa--gfx11-generic:xnack-", "hip-amdgcn-amd-amdhsa-gfx906:xnack-",
                          "hip-amdgcn-amd-amdhsa-unknown-gfx942", "hip-spirv64-amd-amdhsa--amdgcnspirv"}))) ==
        "0 other gfx11-generic:xnack-;0 other gfx906:xnack-;0 other gfx942;0 other amdgcnspirv;");
  using covkit::detail::amdgpu::targets_agree;
  CHECK(targets_agree("gfx90a", "gfx90a:sramecc+:xnack-"));
  CHECK(targets_agree("gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
  CHECK_FALSE(targets_agree("gfx90a:xnack+", "gfx90a:sramecc+:xnack-"));
  CHECK_FALSE(targets_agree("gfx90", "gfx90a"));
}

TEST_CASE("hip images: a file name neither leaves its folder nor repeats") {
  CHECK(must(list(bundle({"/../../up", "\\..\\up", "a\nb", "a_b", "a/b"}), file_name)) ==
        "program.0._.._.._up;program.0._.._up;program.0.a_b;program.0.a_b.3;program.0.a_b.4;");
}

TEST_CASE("hip images: a cut container is truncated") {
  for (const char* name : {"plain.hipfb", "ccob-v2-zstd.hipfb", "ccob-v3-zlib.hipfb", "offloadbinary-v2.bin"}) {
    const std::string whole = container(name);
    for (std::size_t size = 0; size < whole.size(); size += size < 200 ? 1 : 997) {
      check_fails(list(whole.substr(0, size)), error_code::truncated, "truncated");
    }
  }
}

TEST_CASE("hip images: damage and unknown versions are errors with a place") {
  const std::string zstd = container("ccob-v2-zstd.hipfb");
  const std::string binary = container("offloadbinary-v2.bin");
  check_fails(list("plain text"), error_code::malformed, "expected a binary or an offload bundle");
  check_fails(list(zstd + "junk"), error_code::malformed, "some/program: byte 6670: expected an offload bundle");
  check_fails(list(with(zstd, 16, std::uint64_t{1})), error_code::malformed, "expected hash 0x0000000000000001");
  check_fails(list(with(zstd, 24, std::uint32_t{1})), error_code::malformed, "byte 24: damaged zstd data");
  check_fails(list(with(zstd, 4, std::uint16_t{4})), error_code::unsupported, "version 4");
  check_fails(list(with(zstd, 6, std::uint16_t{2})), error_code::unsupported, "method 2");
  check_fails(list(with(container("ccob-v3-zlib.hipfb"), 16, ~std::uint64_t{0})), error_code::limit, "inflated_bytes");
  check_fails(list(with(binary, 4, std::uint32_t{3})), error_code::unsupported, "OffloadBinary of version 3");
  check_fails(list(with(binary, 24, ~std::uint64_t{0})), error_code::truncated, "the entry table");
  check_fails(list(with(binary, 64, std::uint64_t{40000})), error_code::malformed, "overlap");
  check_fails(list(with(with(bundle({"a", "b", "c"}), 32, std::uint64_t{0}), 40, std::uint64_t{515})),
              error_code::malformed, "overlap");

  std::string no_bundle = zstd.substr(0, 8);
  append_word<std::uint64_t>(no_bundle, std::uint64_t{2} << 32 | 35);
  append_word(no_bundle, covkit::detail::md5_prefix("hi"));
  check_fails(list(no_bundle + std::string("\x28\xb5\x2f\xfd\x20\x02\x11\0\0hi", 11)), error_code::malformed,
              "in the compressed data, found \"hi\"");
}

}  // namespace hip_image_reader_test
