// The values of warning::kind. docs/warnings.md says what each one means.
#pragma once

#include <string_view>

namespace covkit::warning_kind {

// Inputs
inline constexpr std::string_view skipped = "skipped";
inline constexpr std::string_view empty_input = "empty-input";
inline constexpr std::string_view unfinished_test = "unfinished-test";
inline constexpr std::string_view empty_folder = "empty-folder";
inline constexpr std::string_view unknown_record = "unknown-record";
inline constexpr std::string_view newer_version = "newer-version";
inline constexpr std::string_view no_end_of_record = "no-end-of-record";
inline constexpr std::string_view ambiguous_source = "ambiguous-source";
inline constexpr std::string_view ambiguous_start = "ambiguous-start";

// Counts
inline constexpr std::string_view negative_count = "negative-count";
inline constexpr std::string_view saturated = "saturated";
inline constexpr std::string_view function_start = "function-start";
inline constexpr std::string_view test_names_differ = "test-names-differ";
inline constexpr std::string_view dropped = "dropped";
inline constexpr std::string_view totals_differ = "totals-differ";

// Source files
inline constexpr std::string_view unused_pattern = "unused-pattern";
inline constexpr std::string_view unused_mapping = "unused-mapping";
inline constexpr std::string_view missing_source = "missing-source";
inline constexpr std::string_view newer_source = "newer-source";
inline constexpr std::string_view unclosed_exclusion = "unclosed-exclusion";
inline constexpr std::string_view unreachable_ran = "unreachable-ran";
inline constexpr std::string_view unknown_extent = "unknown-extent";
inline constexpr std::string_view idle_filter = "idle-filter";

// Changes
inline constexpr std::string_view no_common_path = "no-common-path";
inline constexpr std::string_view wrong_root = "wrong-root";
inline constexpr std::string_view unpaired_file = "unpaired-file";
inline constexpr std::string_view binary_change = "binary-change";
inline constexpr std::string_view stale_coverage = "stale-coverage";
inline constexpr std::string_view no_common_base = "no-common-base";
inline constexpr std::string_view only_in_base = "only-in-base";

// Outputs
inline constexpr std::string_view unknown_extension = "unknown-extension";
inline constexpr std::string_view withheld_source = "withheld-source";

// gcov
inline constexpr std::string_view unsolvable_graph = "unsolvable-graph";
inline constexpr std::string_view unknown_functions = "unknown-functions";
inline constexpr std::string_view missing_functions = "missing-functions";
inline constexpr std::string_view no_arc_counters = "no-arc-counters";
inline constexpr std::string_view no_counters = "no-counters";
inline constexpr std::string_view inexact_count = "inexact-count";
inline constexpr std::string_view no_rows = "no-rows";

// LLVM
inline constexpr std::string_view no_profile = "no-profile";
inline constexpr std::string_view stale_profile = "stale-profile";
inline constexpr std::string_view counts_without_binary = "counts-without-binary";
inline constexpr std::string_view found_binaries = "found-binaries";
inline constexpr std::string_view no_mapping = "no-mapping";
inline constexpr std::string_view broken_decision = "broken-decision";
inline constexpr std::string_view counter_mismatch = "counter-mismatch";
inline constexpr std::string_view bitmap_mismatch = "bitmap-mismatch";
inline constexpr std::string_view value_site_mismatch = "value-site-mismatch";
inline constexpr std::string_view profile_version = "profile-version";
inline constexpr std::string_view profile_data_dropped = "profile-data-dropped";

// HIP
inline constexpr std::string_view no_device_profile = "no-device-profile";
inline constexpr std::string_view no_device_mapping = "no-device-mapping";
inline constexpr std::string_view device_bitcode = "device-bitcode";
inline constexpr std::string_view not_collected = "not-collected";
inline constexpr std::string_view drained_twice = "drained-twice";
inline constexpr std::string_view missing_bitmap = "missing-bitmap";
inline constexpr std::string_view sides_merged = "sides-merged";
inline constexpr std::string_view unknown_architecture = "unknown-architecture";

// Call profiles
inline constexpr std::string_view unfinished_profile = "unfinished-profile";
inline constexpr std::string_view no_sources = "no-sources";
inline constexpr std::string_view line_not_in_baseline = "line-not-in-baseline";
inline constexpr std::string_view function_not_in_baseline = "function-not-in-baseline";
inline constexpr std::string_view baseline_unmatched = "baseline-unmatched";

}  // namespace covkit::warning_kind
