// What one call of llvm-cov asks for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <covkit/resolve/llvm_cov.hpp>

#include "../arguments.hpp"
#include "selection.hpp"

namespace cli::llvm_cov {

enum class action : std::uint8_t { export_data, report, show };

struct request {
  action what = action::report;
  std::vector<std::string> binaries;
  /// Empty with -empty-profile.
  std::string profile;
  std::vector<std::string> architectures;
  std::string compilation_folder;
  file_selection files;
  function_selection functions;

  std::string format = "text";
  std::string output_folder;
  std::string title;
  covkit::llvm_cov::export_options exporting;
  covkit::llvm_cov::table_options table;
  covkit::llvm_cov::source_options showing;

  std::size_t threads = 0;
  covkit::limits limits;
};

/// `given` are the words after the action's name. Nothing if --help was answered.
covkit::result<std::optional<request>> read_request(action what, arguments given);

}  // namespace cli::llvm_cov
