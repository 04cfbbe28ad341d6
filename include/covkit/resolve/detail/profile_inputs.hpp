// Recognises an LLVM profile by its content, and hands it to a merger through the right reader.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/format/llvm/text_reader.hpp>
#include <covkit/profile/merger.hpp>

namespace covkit::detail {

enum class profile_format : std::uint8_t { unknown, raw, indexed, text, sample, memprof, contextual };

inline profile_format text_profile_format(std::string_view bytes) {
  llvm_profile::text_lines lines(bytes);
  const std::string_view first = lines.take();
  if (first.starts_with(':') && first.size() > 1 && is_letter(first[1])) return profile_format::text;
  if (first == "---" && (lines.peek().starts_with("HeapProfileRecords") || lines.peek().starts_with("DataAccess"))) {
    return profile_format::memprof;
  }
  if (llvm_profile::parse_text_number(lines.peek())) return profile_format::text;
  if (lines.at_end() && contains(bytes, "\n# Func")) return profile_format::text;  // Cut in its first record.
  // NAME:SAMPLES:HEAD_SAMPLES, and then indented lines.
  const std::size_t last = first.rfind(':');
  const std::size_t middle = first.substr(0, last).rfind(':');
  const bool sample = middle != std::string_view::npos && parse_number(first.substr(last + 1)) &&
                      parse_number(first.substr(middle + 1, last - middle - 1));
  return sample ? profile_format::sample : profile_format::unknown;
}

/// A file that is cut inside its magic number goes to the reader that will call it truncated.
inline profile_format profile_format_of(std::string_view bytes) {
  constexpr std::pair<std::string_view, profile_format> magics[] = {
      {"\x81rforpl\xff", profile_format::raw},     {"\x81Rforpl\xff", profile_format::raw},
      {"\xfflprofr\x81", profile_format::raw},     {"\xfflprofR\x81", profile_format::raw},
      {"\xfflprofi\x81", profile_format::indexed}, {"\x81rforpm\xff", profile_format::memprof}};
  for (const auto& [magic, format] : magics) {
    if (!bytes.empty() && magic.starts_with(bytes.substr(0, magic.size()))) return format;
  }
  constexpr std::uint64_t sample_magic = 0x5350524f463432;  // "SPROF42", and then a byte for the encoding.
  if (cursor(bytes.substr(0, 10)).uleb() >> 8 == sample_magic || bytes.starts_with("adcg*704")) {
    return profile_format::sample;
  }
  if (bytes.starts_with("CTXP")) return profile_format::contextual;
  return text_profile_format(bytes);
}

/// Also true of the kinds that add_profile() refuses by name.
inline bool is_profile(std::string_view bytes) { return profile_format_of(bytes) != profile_format::unknown; }

/// May complete, change or remove the modules of a raw profile before they are read.
using module_hook = std::function<result<void>(std::vector<llvm_profile::raw_sections>&, const std::string& file)>;

inline result<void> add_profile(profile_merger& merger, std::string_view bytes, const read_options& options,
                                std::uint64_t weight, std::uint64_t rank, const module_hook& hook = {}) {
  const profile_source source{options.name, weight, rank};
  const auto refuse = [&](std::string_view kind) {
    return llvm_profile::unsupported(concat("this is ", kind, " profile; covkit reads instrumentation profiles only"),
                                     options.name);
  };
  switch (profile_format_of(bytes)) {
    case profile_format::raw: {
      COVKIT_ASSIGN(auto modules, llvm_profile::split_raw_profile(bytes, options.name));
      if (hook) COVKIT_TRY(hook(modules, options.name));
      return merger.add(block_reader(llvm_profile::open_raw_blocks(modules, options)), source);
    }
    case profile_format::indexed: return merger.add(llvm::indexed_reader(bytes, options), source);
    case profile_format::text: return merger.add(llvm::text_reader(bytes, options), source);
    case profile_format::sample: return refuse("a sample");
    case profile_format::memprof: return refuse("a MemProf");
    case profile_format::contextual: return refuse("a contextual");
    case profile_format::unknown: break;
  }
  if (!llvm_profile::text_lines(bytes).at_end()) {
    return llvm_profile::unsupported(
        "expected a raw, indexed or text profile of LLVM, found " + excerpt(bytes.substr(0, 32)), options.name);
  }
  warn(options.on_warning, warning_kind::empty_input,
       "the profile is empty; its program may have ended without writing it", {options.name});
  return {};
}

}  // namespace covkit::detail
