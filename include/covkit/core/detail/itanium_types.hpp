// The part of size_walk that measures back references, template arguments and types.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include <covkit/core/detail/itanium_walk.hpp>

namespace covkit::detail::itanium {

inline cost size_walk::substitution() {
  from_.expect("S");
  if (is_lower(from_.peek())) {
    cost whole = from_.next_is_one_of("siod") ? abbreviation : keyword;
    from_.letter();
    if (from_.peek() != 'B') return whole;
    while (from_.take("B")) whole += source_name() + mark;
    return parts_.add(whole);
  }
  // "S_" is the first part, and the others count from "S0_" in base 36.
  constexpr std::size_t base = 36;
  constexpr std::size_t too_many = 1 << 16;
  const bool is_first = from_.peek() == '_';
  std::size_t number = 0;
  for (char c = 0; number < too_many && (is_digit(c = from_.peek()) || is_upper(c)); from_.letter())
    number = number * base + static_cast<std::size_t>(is_digit(c) ? c - '0' : c - 'A' + 10);
  from_.expect("_");
  const std::optional<cost> part = parts_.find(is_first ? 0 : number + 1);
  if (!part) from_.fail();
  return part.value_or(cost{});
}

inline cost size_walk::template_parameter() {
  from_.expect("T");
  if (from_.take("L")) number_and_underscore();
  const std::size_t index = from_.peek() == '_' ? 0 : from_.decimal() + 1;
  from_.expect("_");
  return {mark.text, 1, index < in_scope_.each.size() ? in_scope_.each[index].size() : 0};
}

inline cost size_walk::with_arguments(const cost& owner) {
  const bool in_conversion = std::exchange(in_conversion_, false);
  from_.expect("I");
  cost whole = owner + mark;
  argument_list list;
  list.each.reserve(4);
  while (from_.more()) {
    const sized_argument one = argument();
    whole += one.whole;
    list.each.push_back(one.element);
    list.largest = larger(list.largest, one.element);
  }
  in_conversion_ = in_conversion;
  // The parameters of a conversion operator mean the arguments of whichever template it is printed in.
  if (template_conversions_ != 0) whole += list.largest * whole.parameters;
  last_arguments_ = std::move(list);
  return whole;
}

inline size_walk::sized_argument size_walk::argument() {
  const symbol_cursor::level deeper(from_);
  cost whole = mark;
  if (is_declaration()) whole += declaration();
  if (from_.take("J") || from_.take("I")) {
    cost element;
    double size = 0;
    for (; from_.more(); ++size) {
      const cost one = argument().whole;
      whole += one;
      element = larger(element, one);
    }
    longest_pack_ = std::max(longest_pack_, size);
    return {whole, element};
  }
  const bool enclosed = from_.take("X");
  whole += enclosed || from_.take("Q") || from_.peek() == 'L' ? expression() : type();
  if (enclosed) from_.expect("E");
  return {whole, whole};
}

inline bool size_walk::is_declaration() const noexcept {
  return from_.peek() == 'T' && from_.next_is_one_of("ykntp", 1);
}

inline cost size_walk::declaration() {
  const symbol_cursor::level deeper(from_);
  if (from_.take("Ty")) return keyword;
  if (from_.take("Tk")) return keyword + name();
  if (from_.take("Tn")) return keyword + type();
  if (from_.take("Tp")) return keyword + declaration();
  from_.expect("Tt");
  cost whole = keyword;
  while (from_.more()) whole += from_.take("Q") ? expression() : declaration();
  return whole;
}

inline cost size_walk::expanded(const cost& pattern) const noexcept { return (pattern + mark) * given_.longest_pack; }

inline cost size_walk::type() {
  const symbol_cursor::level deeper(from_);
  if (is_qualifier()) return parts_.add(qualified_type());
  const char first = from_.peek();
  if (is_lower(first) && first != 'u') {
    from_.letter();
    return keyword;
  }
  if (first == 'D') return two_letter_type();
  if (first == 'S' && from_.peek(1) != 't') {
    const cost known = substitution();
    return from_.peek() == 'I' ? parts_.add(with_arguments(known)) : known;
  }
  return parts_.add(compound_type(first) + mark);
}

inline cost size_walk::compound_type(char first) {
  if (from_.take("Ts") || from_.take("Tu") || from_.take("Te")) return name();
  if (first == 'T') return parameter_type();
  if (first == 'F') return function_type();
  if (!from_.next_is_one_of("PROCGMAUu")) return name();
  from_.letter();
  cost before;
  if (first == 'M') {
    before = type();
  } else if (first == 'A') {
    before = dimension();
  } else if (first == 'U' || first == 'u') {
    before = source_name();
    if (from_.peek() == 'I') before = with_arguments(before);
  }
  return first == 'u' ? before : before + type();
}

inline cost size_walk::parameter_type() {
  const cost parameter = template_parameter();
  if (from_.peek() != 'I') return parameter;
  if (!in_conversion_) return with_arguments(parts_.add(parameter));
  // The arguments are most likely the operator's. If they are the parameter's, there is one more part.
  parts_.add_doubtful(parameter);
  return parameter;
}

inline bool size_walk::is_qualifier() const noexcept {
  return from_.next_is_one_of("rVK") || (from_.peek() == 'D' && from_.next_is_one_of("xoOw", 1));
}

inline cost size_walk::qualified_type() {
  cost whole;
  for (; is_qualifier(); whole += keyword) {
    if (from_.take("DO")) {
      whole += expressions("E");
    } else if (from_.take("Dw")) {
      while (from_.more()) whole += type();
    } else {
      from_.bytes(from_.peek() == 'D' ? 2 : 1);
    }
  }
  return whole + (from_.peek() == 'F' ? function_type() : type());
}

inline cost size_walk::function_type() {
  from_.expect("F");
  from_.take("Y");
  cost whole = mark;
  while (!from_.take("RE") && !from_.take("OE") && from_.more()) whole += type();
  return whole;
}

inline cost size_walk::dimension() {
  const cost size =
      is_digit(from_.peek()) || from_.peek() == '_' ? cost{static_cast<double>(from_.digits().size())} : expression();
  from_.expect("_");
  return size;
}

inline cost size_walk::two_letter_type() {
  from_.expect("D");
  switch (from_.letter()) {
    case 'p': return parts_.add(expanded(type()));
    case 't':
    case 'T': {
      const cost operand = expression();
      from_.expect("E");
      return parts_.add(keyword + operand);
    }
    case 'v': {
      if (!is_digit(from_.peek())) from_.take("_");
      const cost size = dimension();
      return parts_.add(keyword + size + type());
    }
    case 'k':
    case 'K': return keyword + name();
    case 'B':
    case 'U': return keyword + dimension();
    case 'F':
      from_.decimal();
      if (!from_.take("x") && !from_.take("b")) from_.expect("_");
      return keyword;
    default: return keyword;
  }
}

}  // namespace covkit::detail::itanium
