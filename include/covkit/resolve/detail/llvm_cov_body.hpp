// The definitions for llvm_cov.hpp.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/llvm_json/detail/printer.hpp>
#include <covkit/resolve/detail/llvm_cov_source.hpp>
#include <covkit/resolve/detail/llvm_cov_table.hpp>
#include <covkit/resolve/detail/llvm_cov_tracefile.hpp>
#include <covkit/resolve/llvm_cov.hpp>

namespace covkit {
namespace detail::llvm_export {

/// No path leads out of the report's folder, and no two share a page.
inline std::string page_for(std::string_view path) {
  std::string page = "coverage";
  while (!path.empty()) {
    std::string_view name = take_until(path, '/');
    if (name.size() == 2 && name.back() == ':') name.remove_suffix(1);
    if (!name.empty()) page += concat('/', name == ".." ? "^" : name);
  }
  return page + ".txt";
}

}  // namespace detail::llvm_export

namespace llvm_cov {

COVKIT_API result<void> write_json(const subject& of, output_ref out, const export_options& options) {
  using detail::llvm_export::catalog;
  using depth = detail::llvm_export::catalog_depth;
  // llvm-cov lists all functions, whichever files it is asked for.
  const bool lists_functions = options.functions && !options.summary_only;
  COVKIT_ASSIGN(const catalog all, catalog::of(of, lists_functions        ? depth::all_functions
                                                   : options.summary_only ? depth::totals
                                                                          : depth::chosen_functions));
  std::vector<std::uint32_t> paths(all.chosen().begin(), all.chosen().end());
  std::sort(paths.begin(), paths.end());
  detail::llvm_export::json_printer printer(out);
  detail::llvm_export::text_maker texts(all);
  totals sum;
  for (const std::uint32_t path : paths) {
    const totals own = all.totals_of(path);
    sum += own;
    if (options.summary_only) {
      printer.add_summary(all.path(path), own);
    } else {
      printer.add(texts.whole_file(path), own, options.expansions);
    }
    COVKIT_TRY(printer.status());
  }
  if (lists_functions) {
    printer.start_functions();
    for (const auto* function : all.functions()) printer.add(*function);
  }
  return printer.finish(sum);
}

COVKIT_API result<void> write_tracefile(const subject& of, output_ref out, const export_options& options) {
  using detail::llvm_export::catalog;
  using depth = detail::llvm_export::catalog_depth;
  COVKIT_ASSIGN(const catalog all, catalog::of(of, options.summary_only ? depth::totals : depth::chosen_functions));
  return detail::llvm_export::print_tracefile(all, out, options);
}

COVKIT_API result<void> write_table(const subject& of, output_ref out, const table_options& options) {
  using detail::llvm_export::catalog;
  COVKIT_ASSIGN(const catalog all, catalog::of(of, detail::llvm_export::catalog_depth::totals));
  return detail::llvm_export::table_printer(all, out, options).print();
}

COVKIT_API result<void> write_sources(const subject& of, output_ref out, const source_options& options) {
  using detail::llvm_export::catalog;
  COVKIT_ASSIGN(const catalog all, catalog::of(of, detail::llvm_export::catalog_depth::chosen_functions));
  detail::llvm_export::source_printer printer(all, options, of);
  for (const std::uint32_t path : all.chosen()) {
    COVKIT_ASSIGN(const std::string text, printer.text_of(path, all.chosen().size() != 1));
    COVKIT_TRY(out.write(text));
  }
  printer.sources().warn_of_missing(of.on_warning);
  return {};
}

COVKIT_API result<void> write_pages(
    const subject& of, const std::function<result<void>(const std::string& path, std::string_view content)>& on_page,
    const source_options& options, const table_options& index) {
  using detail::llvm_export::catalog;
  COVKIT_ASSIGN(const catalog all, catalog::of(of, detail::llvm_export::catalog_depth::chosen_functions));
  detail::llvm_export::source_printer printer(all, options, of);
  for (const std::uint32_t path : all.chosen()) {
    COVKIT_ASSIGN(const std::string text, printer.text_of(path, true));
    if (!text.empty()) COVKIT_TRY(on_page(detail::llvm_export::page_for(all.path(path)), "Coverage Report\n" + text));
  }
  printer.sources().warn_of_missing(of.on_warning);
  std::string table;
  COVKIT_TRY(detail::llvm_export::table_printer(all, table, index).print());
  return on_page("index.txt", table);
}

}  // namespace llvm_cov
}  // namespace covkit
