// Splits a name that is not mangled: one of C or of another language, or one that a tool has demangled.
#pragma once

#include <algorithm>
#include <string_view>

#include <covkit/model/detail/name_parts.hpp>

namespace covkit::detail::names {

/// The length of "operator<<" or "operator()" at the start of `text`, or 0. Its brackets open nothing.
constexpr std::size_t operator_size(std::string_view text) noexcept {
  const std::size_t whole = text.size();
  if (!consume(text, "operator")) return 0;
  for (const std::string_view sign : {"()", "<=>", "<<", "<", ">>", ">", "->"}) {
    if (consume(text, sign)) return whole - text.size() + (text.starts_with(" <") ? 1 : 0);
  }
  return 0;
}

/// The length of the bracketed group at the start of `text`. Inside round brackets, "<" and ">" may be operators.
constexpr std::size_t bracket_size(std::string_view text) noexcept {
  std::size_t round = 0;
  std::size_t angle = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (const std::size_t size = text[i] == 'o' ? operator_size(text.substr(i)) : 0; size != 0) {
      i += size - 1;
      continue;
    }
    if (text[i] == '(') ++round;
    if (text[i] == ')' && round != 0) --round;
    if (text[i] == '<' && round == 0) ++angle;
    if (text[i] == '>' && round == 0 && text[i - 1] != '-') --angle;
    if (round == 0 && angle == 0) return i + 1;
  }
  return text.size();
}

/// Whether the "<" at `at` opens template arguments. It does not in Python's "f.<lambda>" or Java's "A::<init>".
constexpr bool opens_arguments(std::string_view name, std::size_t at) noexcept {
  return at != 0 && name[at - 1] != '.' && !name.substr(at).starts_with("<init>") &&
         !name.substr(at).starts_with("<clinit>");
}

inline parts split_plain(std::string_view name) {
  constexpr std::string_view rust_hash = "::h0123456789abcdef";
  const std::size_t hash_at = name.size() - std::min(name.size(), rust_hash.size());
  if (hash_at != 0 && name.substr(hash_at).starts_with("::h") &&
      name.find_first_not_of("0123456789abcdef", hash_at + 3) == std::string_view::npos) {
    name = name.substr(0, hash_at);
  }
  if (!contains(name, "<")) return {.signature = std::string(name)};

  parts found;
  bool in_impl = name.starts_with('<');  // Rust's "<A as B>::f" has spaces, but no return type.
  for (std::string_view rest = name; !rest.empty();) {
    std::size_t size = std::max<std::size_t>(operator_size(rest), 1);
    if (rest.starts_with("operator ")) {
      size = std::min(rest.find('('), rest.size());
      found.signature += rest.substr(0, size);
    } else if (rest[0] == '<' && opens_arguments(name, name.size() - rest.size())) {
      size = bracket_size(rest);
      found.add_instance(rest.substr(0, size));
    } else if (rest[0] == '(') {
      size = bracket_size(rest);
      for (const std::string_view word : {" const", " volatile", " &&", " &"}) {
        if (rest.substr(size).starts_with(word)) size += word.size();
      }
      found.signature += rest.substr(0, size);
    } else if (rest[0] == '[') {
      size = std::min(rest.find(']'), rest.size() - 1) + 1;
      if (size == 2) found.add_stem("[]");  // Anything longer is a tag, such as "[abi:cxx11]".
    } else if (rest[0] == ' ' && !in_impl && !rest.starts_with(" (") && !rest.starts_with(" [")) {
      found = {};  // That was the return type.
    } else if (rest[0] != ' ' && rest[0] != ':') {
      in_impl &= rest[0] != '>';
      found.add_stem(rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  // A friend that is defined inside a class template shows the class's arguments only in its parameters.
  const bool may_be_friend = contains(name, "operator") || contains(name, "swap(");
  if (may_be_friend && found.instance == 0 && contains(found.signature, "<")) found.add_instance(found.signature);
  return found;
}

}  // namespace covkit::detail::names
