// The part of size_walk that measures the expressions in template arguments and in decltype.
#pragma once

#include <string_view>
#include <utility>

#include <covkit/core/detail/itanium_walk.hpp>

namespace covkit::detail::itanium {

inline cost size_walk::expression() {
  const symbol_cursor::level deeper(from_);
  const bool in_conversion = std::exchange(in_conversion_, false);
  const cost whole = mark + bare_expression();
  in_conversion_ = in_conversion;
  return whole;
}

inline cost size_walk::bare_expression() {
  if (from_.take("L")) return literal();
  if (from_.peek() == 'T') return template_parameter();
  if (from_.take("sr")) return scoped_name();
  if (from_.take("dn")) return is_digit(from_.peek()) ? simple_name() : type();
  if (is_digit(from_.peek()) || from_.rest().starts_with("on")) return simple_name();
  if (from_.take("fpT")) return mark;
  if (from_.rest().starts_with("fp") || (from_.rest().starts_with("fL") && is_digit(from_.peek(2)))) {
    from_.bytes(from_.rest().find('_'));
    from_.expect("_");
    return keyword;
  }
  if (from_.take("u")) return operands("n*");
  const std::string_view code = from_.bytes(2);
  if (!from_.ok() || !is_lower(code[0])) {
    from_.fail();
    return {};
  }
  if (code == "pp" || code == "mm") from_.take("_");
  const cost all = operands(operands_of(code));
  const bool expands = code == "sp" || code == "sZ" || code[0] == 'f';
  return expands ? expanded(all) : all;
}

// One letter for each operand, as operands() reads them.
inline std::string_view size_walk::operands_of(std::string_view code) noexcept {
  constexpr std::pair<std::string_view, std::string_view> forms[] = {
      {"ad aw az co da de dl gs mm ng nt nx pp ps sp sz sZ te tw", "e"},
      {"at st ti", "t"},
      {"cc dc rc sc", "te"},
      {"cl il", "+"},
      {"tl", "t+"},
      {"cv", "tc"},
      {"na nw", "_ti"},
      {"dt pt", "em"},
      {"di", "me"},
      {"dX qu", "eee"},
      {"fl fr", "oe"},
      {"fL fR", "oee"},
      {"sP", "*"},
      {"tr", ""}};
  for (const auto& [codes, form] : forms) {
    if (code[1] != ' ' && contains(codes, code)) return form;
  }
  return "ee";
}

inline cost size_walk::operands(std::string_view form) {
  cost whole;
  for (const char operand : form) {
    switch (operand) {
      case 't': whole += type(); break;
      case 'n': whole += source_name(); break;
      case 'o': from_.bytes(2); break;  // The operator of a fold.
      case '+': whole += expressions("E"); break;
      case '_': whole += expressions("_"); break;
      case '*':
        while (from_.more()) whole += argument().whole;
        break;
      case 'c': whole += from_.take("_") ? expressions("E") : expression(); break;  // What is cast.
      case 'i':  // The initialiser of a new expression.
        if (!from_.take("E")) whole += from_.take("pi") ? expressions("E") : expression();
        break;
      case 'm': {  // A member.
        const std::string_view next = from_.rest().substr(0, 2);
        whole += next == "gs" || next == "sr" || next == "dn" || next == "L_" ? expression() : simple_name();
        break;
      }
      default: whole += expression();
    }
  }
  return whole;
}

inline cost size_walk::expressions(std::string_view end) {
  cost whole;
  while (from_.more(end)) whole += expression();
  return whole;
}

inline cost size_walk::literal() {
  const bool is_entity = from_.take("_Z") || from_.take("Z");
  const cost what = is_entity ? encoding() : type();
  const std::string_view value = from_.bytes(from_.rest().find('E'));
  from_.expect("E");
  return what + cost{static_cast<double>(value.size())};
}

inline cost size_walk::simple_name() {
  const cost plain = unqualified_name();
  return from_.peek() == 'I' ? with_arguments(plain) : plain;
}

inline cost size_walk::scoped_name() {
  const bool ambiguous = is_digit(from_.peek()) || is_lower(from_.peek()) || from_.next_is_one_of("CUL");
  has_ambiguous_scope_ |= ambiguous;
  const bool is_visited = ambiguous && visitor_ != nullptr;
  const auto expect_plain_name = [&] {
    if (is_visited && !is_digit(from_.peek()) && !from_.rest().starts_with("on")) from_.fail();
  };
  const std::size_t start = from_.position() - 2;
  cost whole;
  if (ambiguous && !given_.old_scopes) {
    while (from_.more()) {
      expect_plain_name();
      whole += simple_name();
    }
    expect_plain_name();
  } else {
    const bool nested = from_.peek() == 'N';
    const std::size_t known = parts_.size();
    whole = type();
    if (nested) parts_.doubt_last(parts_.size() - known);  // LLVM gives these scopes no numbers.
  }
  const std::size_t name = from_.position();
  whole += from_.take("dn") && !is_digit(from_.peek()) ? type() : simple_name();
  if (is_visited && from_.ok()) (*visitor_)(start, name, from_.position());
  return whole;
}

}  // namespace covkit::detail::itanium
