// Patch coverage: the coverage of the lines that a change adds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/adaptors.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/patch.hpp>

#ifndef COVKIT_LEAN_INCLUDES
#include <covkit/algorithm/merge.hpp>  // Released from here.
#endif

namespace covkit {

struct diff_options {
  /// The folder that the patch's paths, and relative covered paths, are relative to.
  std::string root = {};
  /// Hears warning_kind::no_common_path or warning_kind::wrong_root if no path of the patch is a covered file, and else
  /// warning_kind::unpaired_file if a changed file has no coverage but looks like one that has.
  warning_handler on_warning = {};
};

/// The lines `first` to `last`, both included.
struct line_range {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  friend bool operator==(const line_range&, const line_range&) = default;
};

/// The added lines, with every other point that starts on them.
/// The result is empty if the change touches no measured line. Empty `data` is an error.
COVKIT_API result<coverage> diff(const coverage& data, const patch& change, const diff_options& options = {});

namespace detail {
class diff_step;
}  // namespace detail

/// The same as an adaptor, `reader | diff(change)`, which lets the reader skip the files that the change does not
/// touch. Warnings come at the end, and so does the error if the reader had no coverage at all.
COVKIT_API detail::adaptor<detail::diff_step> diff(patch change, diff_options options = {});

/// The lines with a count of 0, as runs of consecutive line numbers.
COVKIT_API std::vector<line_range> missed_lines(const file_view& file);

/// One adaptor can serve many readers, since each gets a copy that has not started.
class detail::diff_step {
 public:
  diff_step(patch change, diff_options options)
      : change_(std::make_shared<const patch>(std::move(change))), options_(std::move(options)) {}

  COVKIT_API std::optional<std::string> operator()(std::string_view path);
  COVKIT_API file_view narrow(const file_view& file);
  COVKIT_API result<void> finish();

 private:
  struct state;
  COVKIT_API state& started();

  std::shared_ptr<const patch> change_;
  diff_options options_;
  std::shared_ptr<state> state_;  // Made at the first use, when the step has come to rest in its reader.
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/algorithm/detail/diff_body.hpp>
#endif
