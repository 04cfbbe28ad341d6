// Splits a name that is mangled by Rust's v0 scheme. The letters are those of Rust's RFC 2603.
#pragma once

#include <string_view>

#include <covkit/model/detail/name_parts.hpp>

namespace covkit::detail::names {

// NOLINTBEGIN(misc-no-recursion): the grammar nests, and symbol_cursor::nested() bounds the depth.
class rust_splitter {
 public:
  /// `symbol` is what follows "_R".
  explicit rust_splitter(std::string_view symbol) noexcept : in_(symbol) {}

  /// Rust has no overloads, so the stem says it all. A name that breaks off stands alone.
  parts split() && {
    const std::string_view whole = in_.rest();
    path(&found_);
    return in_.failed() ? parts{.signature = std::string(whole)} : std::move(found_);
  }

 private:
  /// `into` is null for a path that is only stepped over.
  void path(parts* into) {
    in_.nested([&] {
      switch (const char mark = in_.next()) {
        case 'C': return identifier(nullptr);  // One source file is built into several crates, such as its tests.
        case 'B': return in_.skip_past('_');
        case 'N':
          in_.next();
          path(into);
          return identifier(into);
        case 'I': path(into); return types();
        case 'M':
        case 'X':
          disambiguator(into);
          path(into);
          type();
          return mark == 'X' ? path(nullptr) : void();
        case 'Y': type(); return path(nullptr);
        default: return in_.fail();
      }
    });
  }

  /// Tells apart the closures of a function, and the impls of a module.
  void disambiguator(parts* into) noexcept {
    const std::string_view start = in_.rest();
    if (in_.skip("s")) in_.skip_past('_');
    if (into != nullptr) into->add_stem(in_.since(start));
  }

  void identifier(parts* into) noexcept {
    disambiguator(into);
    in_.skip("u");
    const std::size_t size = in_.skip("0") ? 0 : in_.number();
    if (size != 0) in_.skip("_");
    const std::string_view text = in_.take(size);
    if (into != nullptr) into->add_stem(text);
  }

  void types() {
    while (in_.list_goes_on()) type();
  }

  /// Also takes what else a generic argument can be.
  void type() {
    in_.nested([this] {
      if (contains("CBNIMXY", in_.rest().substr(0, 1))) return path(nullptr);
      const char mark = in_.next();
      if ((mark == 'F' || mark == 'D') && in_.skip("G")) in_.skip_past('_');
      if ((mark == 'R' || mark == 'Q') && in_.skip("L")) in_.skip_past('_');
      if (mark == 'F') function_head();
      if (mark == 'D') traits();
      if (mark == 'T' || mark == 'F') types();
      if (contains("ASRQPOFD", {&mark, 1})) type();
      if (mark == 'L') in_.skip_past('_');
      if ((mark == 'A' || mark == 'K') && !in_.skip("p")) in_.skip_past('_');  // A constant.
    });
  }

  void function_head() noexcept {
    in_.skip("U");
    if (in_.skip("K") && !in_.skip("C")) identifier(nullptr);
  }

  void traits() {
    while (in_.list_goes_on()) {
      if (in_.skip("p")) identifier(nullptr);
      type();
    }
  }

  symbol_cursor in_;
  parts found_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace covkit::detail::names
