#include <covkit/load/gcov.hpp>
#include <covkit/load/llvm.hpp>
#include <covkit/load/loader.hpp>

#include "fuzz/target.hpp"

namespace recording_fuzz {

void run(std::string_view bytes) {
  static_cast<void>(covkit::load({{.name = "run.covrec", .bytes = bytes}}, {.threads = 1, .limits = fuzz::limits},
                                 {covkit::formats::gcov(), covkit::formats::llvm()}));
}

const bool registered = fuzz::add({"recording", {"recording/*.covrec"}, run});

}  // namespace recording_fuzz
