// The syntax of `llvm-cov export`, version 3.1.0. Give it the files, then any functions, and then the totals.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/format/llvm_json/detail/listing.hpp>

namespace covkit::detail::llvm_export {

class json_printer {
 public:
  explicit json_printer(output_ref to) : out_(to) { out_ << R"({"data":[{"files":[)"; }

  void add_summary(std::string_view path, const totals& sum) {
    out_ << std::exchange(separator_, ",") << R"({"filename":)";
    put_text(out_, path);
    end_file(sum);
  }

  void add(const listed_text& file, const totals& sum, bool with_expansions = true) {
    out_ << std::exchange(separator_, ",") << R"({"branches":)";
    put_list(out_, file.branches, [this](const listed_region* each) { put(out_, *each); });
    if (with_expansions) {
      described_ = nullptr;
      put_list(out_ << R"(,"expansions":)", file.expansions, [this](const auto& each) { put_expansion(each); });
    }
    put_text(out_ << R"(,"filename":)", file.path);
    put_list(out_ << R"(,"mcdc_records":)", file.decisions, [this](const auto* each) { put_decision(*each); });
    put_list(out_ << R"(,"segments":)", file.segments, [this](const listed_segment& each) {
      out_ << '[' << each.line << ',' << each.column << ',' << as_signed(each.count) << ',' << truth(each.counted)
           << ',' << truth(each.entry) << ',' << truth(each.gap) << ']';
    });
    end_file(sum);
  }

  void start_functions() {
    out_ << R"(],"functions":[)";
    separator_ = {};
  }

  void add(const listed_function& function) {
    out_ << std::exchange(separator_, ",") << R"({"branches":[)";
    std::string_view comma;
    for (const listed_region& each : function.branches) {
      if (is_exported(each)) put(out_ << std::exchange(comma, ","), each);
    }
    put_files(out_ << R"(],"count":)" << as_signed(function.count), function);
    put_list(out_ << R"(,"mcdc_records":)", function.decisions, [this](const auto& each) { put_decision(each); });
    put_text(out_ << R"(,"name":)", function.name);
    put_regions(out_ << R"(,"regions":)", function);
    out_ << '}';
  }

  const result<void>& status() const noexcept { return out_.status(); }

  result<void> finish(const totals& sum) {
    out_ << R"(],"totals":)";
    put_summary(sum);
    out_ << R"(}],"type":"llvm.coverage.json.export","version":"3.1.0"})";
    return out_.flush();
  }

 private:
  static constexpr std::string_view truth(bool value) noexcept { return value ? "true" : "false"; }
  static std::uint64_t as_signed(std::uint64_t count) noexcept { return std::min<std::uint64_t>(count, INT64_MAX); }

  template <class List, class Put>
  static void put_list(output_buffer& out, const List& list, const Put& put_item) {
    out << '[';
    std::string_view comma;
    for (const auto& each : list) {
      out << std::exchange(comma, ",");
      put_item(each);
    }
    out << ']';
  }

  static void put_text(output_buffer& out, std::string_view text) {
    // Mangled names are most of the output. Without an early exit, the compiler tests many bytes at once.
    unsigned char special = 0;
    for (const char c : text) special |= static_cast<unsigned char>((c < ' ') | (c > '~') | (c == '"') | (c == '\\'));
    if (special == 0) {
      out << '"' << text << '"';
    } else {
      out << json_string(text);
    }
  }

  static void put(output_buffer& out, const listed_region& at) {
    out << '[' << at.line << ',' << at.column << ',' << at.end_line << ',' << at.end_column << ','
        << as_signed(at.count);
    if (at.kind >= listed_kind::branch) out << ',' << as_signed(at.false_count);
    out << ',' << at.file << ',' << at.expanded_file << ',' << static_cast<unsigned>(at.kind) << ']';
  }

  static void put_regions(output_buffer& out, const listed_function& function) {
    put_list(out, function.regions, [&](const listed_region& each) { put(out, each); });
  }

  static void put_files(output_buffer& out, const listed_function& function) {
    put_list(out << R"(,"filenames":)", function.files, [&](std::string_view each) { put_text(out, each); });
  }

  void put_expansion(const listed_expansion& use) {
    // Each use of a macro repeats all files and regions of its function, so their text is made once.
    if (std::exchange(described_, use.function) != use.function) {
      files_text_.clear();
      regions_text_.clear();
      put_files(to_files_text_, *use.function);
      put_regions(to_regions_text_, *use.function);
      [[maybe_unused]] const bool in_memory = to_files_text_.flush() && to_regions_text_.flush();
    }
    out_ << R"({"branches":[)";
    std::string_view comma;
    walker_.for_each_branch(use,
                            [&](const listed_region& each, auto) { put(out_ << std::exchange(comma, ","), each); });
    put(out_ << ']' << files_text_ << R"(,"source_region":)", *use.site);
    out_ << R"(,"target_regions":)" << regions_text_ << '}';
  }

  void put_decision(const listed_decision& decision) {
    const listed_region& at = decision.extent;
    const auto trues = static_cast<std::size_t>(
        std::count_if(decision.vectors.begin(), decision.vectors.end(), [](const auto& each) { return each.outcome; }));
    out_ << '[' << at.line << ',' << at.column << ',' << at.end_line << ',' << at.end_column << ',' << trues << ','
         << decision.vectors.size() - trues << ',' << at.file << ",0," << static_cast<unsigned>(at.kind) << ',';
    put_list(out_, decision.conditions, [this](const decision_member& each) { out_ << truth(each.independent); });
    put_list(out_ << ',', decision.vectors, [this](const listed_vector& each) {
      put_list(out_ << R"({"conditions":)", each.values,
               [this](char value) { out_ << (value == '-' ? "null" : truth(value == 'T')); });
      out_ << R"(,"executed":true,"result":)" << truth(each.outcome) << '}';
    });
    out_ << ']';
  }

  void end_file(const totals& sum) {
    out_ << R"(,"summary":)";
    put_summary(sum);
    out_ << '}';
  }

  void put_summary(const totals& sum) {
    const auto put_tally = [this](std::string_view lead, tally of, bool with_missed) {
      out_ << lead << R"(":{"count":)" << of.found << R"(,"covered":)" << of.hit;
      if (with_missed) out_ << R"(,"notcovered":)" << of.missed();
      char digits[32];
      const auto end = std::to_chars(digits, digits + sizeof digits, percent_of(of), std::chars_format::general,
                                     std::numeric_limits<double>::max_digits10);
      out_ << R"(,"percent":)" << std::string_view(digits, static_cast<std::size_t>(end.ptr - digits)) << '}';
    };
    put_tally("{\"branches", sum.branches, true);
    put_tally(",\"functions", sum.functions, false);
    put_tally(",\"instantiations", sum.instances, false);
    put_tally(",\"lines", sum.lines, false);
    put_tally(",\"mcdc", sum.conditions, true);
    put_tally(",\"regions", sum.regions, true);
    out_ << '}';
  }

  output_buffer out_;
  std::string_view separator_;
  expansion_walker walker_;
  /// The function that the two texts are of.
  const listed_function* described_ = nullptr;
  std::string files_text_;
  std::string regions_text_;
  output_buffer to_files_text_{files_text_};
  output_buffer to_regions_text_{regions_text_};
};

}  // namespace covkit::detail::llvm_export
