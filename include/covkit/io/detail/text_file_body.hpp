// The definitions for text_file.hpp.
#pragma once

#include <bit>
#include <cwchar>
#include <locale>
#include <string>
#include <utility>

#include <covkit/core/detail/bytes.hpp>
#include <covkit/io/text_file.hpp>

namespace covkit {
namespace detail {

COVKIT_API result<input_file> decode_text(input_file file, const std::string& name) {
  const std::string_view bytes = file.bytes();
  const bool little = bytes.starts_with("\xFF\xFE");
  if (!little && !bytes.starts_with("\xFE\xFF")) return file;
  if (bytes.size() % 2 != 0) {
    return error{error_code::truncated, "truncated: UTF-16 text ends in half a character", {name, 0, bytes.size() - 1}};
  }
  std::u16string units(bytes.size() / 2 - 1, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = load_word<std::uint16_t>(bytes.data() + 2 * i + 2, little ? std::endian::little : std::endian::big);
  }
  std::string text(3 * units.size() + 4, '\0');
  std::mbstate_t state{};
  const char16_t* const last = units.data() + units.size();
  const char16_t* stop = nullptr;
  char* end = nullptr;
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // The standard has no replacement yet.
#endif
  std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic())
      .out(state, units.data(), last, stop, text.data(), text.data() + text.size(), end);
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
  if (stop != last) {
    const auto offset = 2 + 2 * static_cast<std::uint64_t>(stop - units.data());
    return error{error_code::malformed, "expected UTF-16 text, found a lone surrogate", {name, 0, offset}};
  }
  text.resize(static_cast<std::size_t>(end - text.data()));
  return input_file(std::move(text));
}

}  // namespace detail

COVKIT_API result<input_file> open_text(const std::string& path, read_mode mode) {
  COVKIT_ASSIGN(input_file file, input_file::open(path, mode));
  return detail::decode_text(std::move(file), path);
}

}  // namespace covkit
