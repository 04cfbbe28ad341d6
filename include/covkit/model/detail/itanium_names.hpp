// Splits a name that is mangled by the Itanium C++ ABI, as those of GCC, clang and Rust's legacy scheme are.
//
// It steps over template arguments and expands nothing, so it takes linear time. A demangler takes far longer, and
// the one in libstdc++ refuses names of more than 1024 bytes. The letters are those of the ABI's section 5.1.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <covkit/model/detail/name_parts.hpp>

namespace covkit::detail::names {

// NOLINTBEGIN(misc-no-recursion): the grammar nests, and symbol_cursor::nested() bounds the depth.
class itanium_splitter {
 public:
  /// `symbol` is what follows "_Z".
  explicit itanium_splitter(std::string_view symbol) noexcept : in_(symbol) {}

  /// A name that breaks off keeps the stem that was read up to there.
  parts split() && {
    const std::string_view whole = in_.rest();
    skip_thunk();
    name(&found_);
    const std::string_view parameters = in_.rest().substr(0, in_.rest().find('.'));  // ".cold" marks a copy.
    found_.signature += parameters;
    if (may_be_friend_ && !has_own_arguments_) note_friend(parameters);
    if (in_.failed() && !has_own_arguments_) return {.signature = std::string(whole)};
    if (in_.failed()) found_.add_instance(whole);
    return std::move(found_);
  }

 private:
  /// An operator or a swap() that is defined inside a class template is no template itself, so the class's arguments
  /// show only in its parameters.
  void note_friend(std::string_view parameters) {
    itanium_splitter list(parameters);
    std::string shape;
    while (!list.in_.rest().empty()) {
      const std::size_t before = list.argument_lists_;
      list.type();
      shape += list.argument_lists_ != before && !contains(shape, "T") ? 'T' : '-';
    }
    if (!contains(shape, "T")) return;
    found_.add_stem(shape);
    found_.add_instance(parameters);
  }

  /// A thunk adjusts `this` and goes on to the function that it names.
  void skip_thunk() noexcept {
    const bool covariant = in_.skip("Tc");
    if (!covariant && (in_.peek() != 'T' || (in_.peek(1) != 'h' && in_.peek(1) != 'v'))) return;
    in_.skip("T");
    for (int offsets = covariant ? 2 : 1; offsets != 0; --offsets) {
      if (in_.next() == 'v') in_.skip_past('_');
      in_.skip_past('_');
    }
  }

  /// `into` is null for a name that is only stepped over.
  void name(parts* into) {
    if (in_.skip("Z")) return in_.nested([&] { local_name(into); });
    if (in_.skip("N")) {
      const std::string_view start = in_.rest();
      while (is_one_of("rVKROH")) in_.next();
      if (into != nullptr) into->signature += in_.since(start);
      while (in_.list_goes_on()) into == nullptr&& is_digit(in_.peek()) ? skip_identifier() : component(into);
      return;
    }
    in_.skip("St");
    in_.skip("L");
    component(into);
    while (in_.peek() == 'B') component(into);
    if (in_.peek() == 'I') component(into);
  }

  /// Something inside a function, such as a lambda.
  void local_name(parts* into) {
    name(into);
    const std::string_view start = in_.rest();
    types();
    if (into != nullptr) into->add_instance(in_.since(start));
    if (in_.skip("d")) in_.skip_past('_');
    if (!in_.skip("s")) name(into);
    if (in_.peek() != '_' || (in_.peek(1) != '_' && !is_digit(in_.peek(1)))) return;
    const std::string_view discriminator = in_.rest();
    if (in_.skip("__")) {
      in_.skip_past('_');
    } else {
      in_.take(2);
    }
    if (into != nullptr) into->add_stem(in_.since(discriminator));
  }

  void component(parts* into) {
    const std::string_view start = in_.rest();
    const char first = in_.peek();
    if (into != nullptr && first != 'B')
      may_be_friend_ = is_lower(first) || (first == '4' && start.starts_with("4swap"));
    if (into != nullptr && first != 'B' && first != 'I') into->is_constructor = first == 'C';
    if (is_digit(first)) return identifier(into);
    if (in_.skip("L") || in_.skip("M")) return;
    if (in_.skip("B")) return identifier(nullptr);  // A tag such as "cxx11" comes and goes with the return type.
    if (in_.skip("I")) {
      has_own_arguments_ |= into != nullptr;
      ++argument_lists_;
      arguments();
      if (into != nullptr) into->add_instance(in_.since(start));
      return;
    }
    if (in_.skip("Ul") || in_.skip("cv") || in_.skip("CI")) return typed_component(start, into);
    if (first == 'S' || first == 'T') {
      reference();
    } else if (in_.skip("Ut")) {
      in_.skip_past('_');
    } else if (in_.skip("Dt") || in_.skip("DT")) {
      expressions();
    } else if (in_.skip("li")) {
      identifier(nullptr);
    } else if (first == 'C' || first == 'D' || is_lower(first)) {
      in_.take(2);
    } else {
      in_.fail();
    }
    // The digit after C or D tells the variants of one constructor or destructor apart.
    if (into != nullptr) into->add_stem(first == 'C' || first == 'D' ? start.substr(0, 1) : in_.since(start));
  }

  /// A lambda, a conversion or an inherited constructor. Their types may depend on a template's arguments.
  void typed_component(std::string_view start, parts* into) {
    if (start[0] == 'C') in_.next();
    const std::string_view from = in_.rest();
    start[0] == 'U' ? types() : type();
    if (into != nullptr) into->signature += in_.since(from);
    const std::string_view ordinal = in_.rest();
    if (start[0] == 'U') in_.skip_past('_');
    if (into == nullptr) return;
    into->add_stem(start.substr(0, 2));
    into->signature += in_.since(ordinal);
  }

  /// Most of a long name is these.
  [[gnu::always_inline]] void skip_identifier() noexcept { in_.take(in_.number()); }

  void identifier(parts* into) {
    constexpr std::size_t rust_hash_size = 17;
    const std::string_view text = in_.take(in_.number());
    if (into == nullptr) return;
    if (text.size() == rust_hash_size && text[0] == 'h' && in_.peek() == 'E' &&
        text.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos) {
      into->add_instance(text);
    } else if (!contains(text, "$")) {
      into->add_stem(text);
    } else if (text.starts_with("$_")) {
      into->signature += text;  // clang numbers these lambdas afresh in each translation unit.
    } else {
      // Rust spells out type arguments, as in "drop_in_place$LT$u8$GT$". "_$LT$" starts the name of an impl instead.
      into->add_stem(text.starts_with("_$LT$") ? text : text.substr(0, text.find("$LT$")));
    }
  }

  /// A substitution or a template parameter.
  void reference() noexcept {
    if (in_.next() == 'S' && is_lower(in_.peek())) {
      in_.next();
    } else {
      in_.skip_past('_');
    }
  }

  void arguments() {
    while (in_.list_goes_on()) type();
  }
  void types() { arguments(); }

  /// Also takes what else a template argument can be.
  void type() {
    in_.nested([this] {
      while (is_one_of("rVKPROCG")) in_.next();
      const char first = in_.peek();
      if (is_lower(first) && first != 'u') return void(in_.next());
      if (first == 'T' && is_lower(in_.peek(1))) return parameter_declaration();
      if (is_digit(first) || is_one_of("NZST")) return name(nullptr);
      marked_type(in_.next());
    });
  }

  void marked_type(char mark) {
    switch (mark) {
      case 'I':
      case 'J': return arguments();
      case 'X': return expressions();
      case 'Q': return expression();
      case 'L': return literal();
      case 'D': return extended_type(in_.next());
      case 'u': return name(nullptr);
      case 'F':
        in_.skip("Y");
        while (!in_.skip("RE") && !in_.skip("OE") && in_.list_goes_on()) type();
        return;
      case 'A': return sized_type();
      case 'U': name(nullptr); return type();
      case 'M': type(); return type();
      default: return in_.fail();
    }
  }

  void extended_type(char mark) {
    if (mark == 'p' || mark == 'o' || mark == 'x') return type();
    if (mark == 't' || mark == 'T') return expressions();
    if (mark == 'v') return sized_type();
    if (mark == 'k' || mark == 'K') return name(nullptr);
    if (mark == 'O') {
      expressions();
      type();
    } else if (mark == 'F' || mark == 'B' || mark == 'U') {
      in_.number();
      in_.next();
    }
  }

  /// An array or a vector.
  void sized_type() {
    if (is_digit(in_.peek())) in_.number();
    if (in_.peek() != '_') expression();
    in_.next();
    type();
  }

  void parameter_declaration() {
    const std::string_view code = in_.take(2);
    if (code == "Tt") return arguments();
    if (code != "Ty") type();
  }

  void literal() {
    if (in_.skip("_Z") || in_.skip("Z")) {
      name(nullptr);
      return types();
    }
    type();
    in_.skip_past('E');
  }

  void expressions() {
    while (in_.list_goes_on()) expression();
  }

  void expression() {
    in_.nested([this] {
      in_.skip("gs");
      if (!is_lower(in_.peek())) return type();
      if (in_.skip("on")) return name(nullptr);
      if (in_.skip("fp") || (in_.peek(1) == 'L' && is_digit(in_.peek(2)))) return in_.skip_past('_');
      if (in_.skip("sr")) return qualified_name();
      if (in_.skip("u")) return arguments();
      operation(in_.take(2));
    });
  }

  /// "A::b", where A is a type, or else a list of names that "E" closes.
  void qualified_name() {
    const bool is_list = is_digit(in_.peek());
    type();
    if (is_list) {
      // GCC once wrote a type here, with no "E". So the list is only one if a name follows its end.
      symbol_cursor as_type = in_;
      while (is_digit(in_.peek())) name(nullptr);
      if (!in_.skip("E") || (!is_digit(in_.peek()) && !in_.rest().starts_with("on"))) in_ = as_type;
    }
    expression();
  }

  void operation(std::string_view code) {
    const auto among = [code](std::string_view codes) { return code.size() == 2 && contains(codes, code); };
    if (among("cl il")) return expressions();
    if (among("sP")) return arguments();
    if (among("st at ti dn")) return type();
    if (among("nw na rq rQ")) return in_.fail();
    if (among("tl cv dc sc cc rc")) {
      type();
      return code == "tl" || (code == "cv" && in_.skip("_")) ? expressions() : expression();
    }
    if (among("fl fr fL fR")) in_.take(2);
    if (among("pp mm")) in_.skip("_");
    const bool unary = among("ps ng ad de co nt pp mm sz az sZ sp te nx tw dl da aw fl fr");
    for (int operands = code == "qu" ? 3 : unary ? 1 : 2; operands != 0; --operands) expression();
  }

  static constexpr bool is_lower(char c) noexcept { return c >= 'a' && c <= 'z'; }
  /// The letters fold into one constant, so the test is a single branch.
  template <std::size_t Size>
  [[gnu::always_inline]] bool is_one_of(const char (&letters)[Size]) const noexcept {
    const std::uint64_t set = [&]<std::size_t... At>(std::index_sequence<At...>) {
      return ((std::uint64_t{1} << (letters[At] - 'A')) | ...);
    }(std::make_index_sequence<Size - 1>());
    const auto place = static_cast<unsigned>(in_.peek() - 'A');
    return place < 64 && ((set >> place) & 1) != 0;
  }

  symbol_cursor in_;
  parts found_;
  bool has_own_arguments_ = false;
  bool may_be_friend_ = false;
  std::size_t argument_lists_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace covkit::detail::names
