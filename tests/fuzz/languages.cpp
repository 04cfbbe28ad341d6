#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/summary.hpp>
#include <covkit/codec/object/archive.hpp>
#include <covkit/format/codecov/writer.hpp>
#include <covkit/format/coveragepy/reader.hpp>
#include <covkit/format/gcov/detail/stream.hpp>
#include <covkit/format/gcovr/reader.hpp>
#include <covkit/format/go/reader.hpp>
#include <covkit/format/istanbul/reader.hpp>
#include <covkit/format/jacoco/reader.hpp>
#include <covkit/format/llvm_json/reader.hpp>
#include <covkit/format/llvm_json/writer.hpp>
#include <covkit/load/detail/report_kinds.hpp>

#include "fuzz/target.hpp"

namespace languages_fuzz {

using namespace covkit;

read_options options() {
  return {.on_warning = [](const warning&) {}, .limits = fuzz::limits};
}

/// Whatever was read can be written, and comes back with as many lines that ran.
void check(std::string_view bytes, const result<coverage>& data) {
  detail::json_kind_of(bytes);
  detail::xml_kind_of(bytes);
  if (!data) return;
  std::string written;
  fuzz::require(static_cast<bool>(codecov::write(*data, written)));
  written.clear();
  fuzz::require(static_cast<bool>(llvm_json::write(*data, written)));
  const auto again = collect(llvm_json::reader(written));
  fuzz::require(static_cast<bool>(again));
  fuzz::require(summarize(*again).lines.hit <= summarize(*data).lines.hit);
}

template <class Reader>
void run(std::string_view bytes) {
  check(bytes, collect(Reader(bytes, options())));
}

void run_coveragepy(std::string_view bytes) {
  const auto source = [](std::string_view) { return "'''a'''\n\n\nclass A:\n  r'b'\n"; };
  check(bytes, collect(coveragepy::reader(bytes, options(), source)));
}

void run_stream(std::string_view bytes) { static_cast<void>(detail::gcov::split_stream(bytes, options())); }
void run_thin(std::string_view bytes) { static_cast<void>(detail::archive::read_thin_names({bytes, "in"})); }

const bool registered = fuzz::add({"go", {"languages/go/cover.out"}, run<go::reader>}) &&
                        fuzz::add({"jacoco", {"languages/jacoco/*.xml"}, run<jacoco::reader>}) &&
                        fuzz::add({"istanbul", {"languages/istanbul/*.json"}, run<istanbul::reader>}) &&
                        fuzz::add({"llvm_json", {"languages/llvm-json/*.json"}, run<llvm_json::reader>}) &&
                        fuzz::add({"gcovr", {"languages/gcovr/*.json"}, run<gcovr::reader>}) &&
                        fuzz::add({"coveragepy", {"languages/coveragepy/*.json"}, run_coveragepy}) &&
                        fuzz::add({"gcov_stream", {"languages/gcov-stream/*.bin"}, run_stream}) &&
                        fuzz::add({"thin_archive", {"languages/thin-archive/*.a"}, run_thin});

}  // namespace languages_fuzz
