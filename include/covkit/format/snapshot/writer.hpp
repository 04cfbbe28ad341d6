// Writes a snapshot: covkit's own file, which holds everything that a coverage does.
//
// The bytes depend on the records alone, not on their order. The index comes first in the file, so the writer holds the
// packed records and nothing is written before finish(). Points that break the order of a file_view are an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit::detail::snapshots {
struct packed_record;
}  // namespace covkit::detail::snapshots

namespace covkit::snapshot {

struct write_options {
  /// What loading the data gave. The kinds that put its counts in doubt, such as warning_kind::stale_profile, are
  /// stored, and whoever reads the snapshot is warned again. All others are ignored.
  std::vector<warning> warnings = {};
  /// For write(). 0 is one per processor.
  std::size_t threads = 0;
  covkit::executor executor = {};
};

/// A path and test name that is put twice is stored twice, as in a tracefile, and adds up when it is loaded.
class writer {
 public:
  COVKIT_API explicit writer(output_ref out, write_options options = {});
  COVKIT_API writer(writer&&) noexcept;
  COVKIT_API writer& operator=(writer&&) noexcept;
  COVKIT_API ~writer();

  COVKIT_API result<void> put(const file_view& file);
  COVKIT_API result<void> finish();

 private:
  output_ref out_;
  write_options options_;
  std::vector<detail::snapshots::packed_record> records_;
};

COVKIT_API result<void> write(const coverage& data, output_ref out, const write_options& options = {});

}  // namespace covkit::snapshot

#ifndef COVKIT_COMPILED
#include <covkit/format/snapshot/detail/writer_body.hpp>
#endif
