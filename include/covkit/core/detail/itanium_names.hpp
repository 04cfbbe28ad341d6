// The part of size_walk that measures functions, scopes and operators.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include <covkit/core/detail/itanium_walk.hpp>

namespace covkit::detail::itanium {

inline cost size_walk::encoding() {
  const symbol_cursor::level deeper(from_);
  if (from_.next_is_one_of("TG")) return abbreviation + special_name();
  const cost named = name();
  argument_list outer = std::exchange(in_scope_, std::move(last_arguments_));
  last_arguments_ = {};
  cost signature;
  while (!from_.rest().empty() && !from_.next_is_one_of("E.")) signature += from_.take("Q") ? expression() : type();
  last_arguments_ = std::exchange(in_scope_, std::move(outer));
  return last_arguments_.each.empty() ? named + signature : named + signature.bound_to(last_arguments_.largest);
}

inline cost size_walk::special_name() {
  if (from_.take("TH") || from_.take("TW") || from_.take("GV")) return name();
  if (from_.take("GA") || from_.take("GTt") || from_.take("GTn")) return encoding();
  if (from_.take("TA")) return argument().whole;
  if (from_.take("GR")) {
    const cost owner = name();
    from_.bytes(from_.rest().find('_') + 1);
    return owner;
  }
  from_.expect("T");
  if (from_.next_is_one_of("hvc")) {
    for (int offsets = from_.take("c") ? 2 : 1; offsets > 0; --offsets) {
      if (from_.letter() == 'v') number_and_underscore();
      number_and_underscore();
    }
    return encoding();
  }
  if (from_.letter() != 'C') return type();
  const cost derived = type();
  number_and_underscore();
  return derived + type();
}

inline cost size_walk::name() {
  const symbol_cursor::level deeper(from_);
  if (from_.take("N")) return nested_name();
  if (from_.take("Z")) return local_name();
  const bool known = from_.peek() == 'S' && from_.peek(1) != 't';
  const cost plain = known ? substitution() : from_.take("St") ? mark + unqualified_name() : unqualified_name();
  last_arguments_ = {};
  if (from_.peek() != 'I') return plain;
  return with_arguments(known ? plain : parts_.add(plain));
}

inline cost size_walk::nested_name() {
  cost whole;
  for (; from_.next_is_one_of("rVKROH"); from_.letter()) whole += mark;
  while (from_.more()) {
    if (from_.take("M")) continue;
    const char first = from_.peek();
    if (first == 'I') {
      whole = with_arguments(whole);
    } else if (first == 'D' && from_.next_is_one_of("tT", 1)) {
      whole += type();
      parts_.doubt_last();
    } else {
      whole += first == 'S' ? substitution() : first == 'T' ? template_parameter() : unqualified_name();
    }
    if (first != 'I') last_arguments_ = {};
    if (first != 'S' && from_.peek() != 'E') parts_.add(whole);
  }
  return whole;
}

inline cost size_walk::local_name() {
  cost whole = encoding() + mark;
  from_.expect("E");
  // Some demanglers let the parameters in a local name mean the arguments of the function around it.
  argument_list outer = std::exchange(in_scope_, std::move(last_arguments_));
  last_arguments_ = {};
  if (from_.take("d")) number_and_underscore();
  whole += from_.take("s") ? keyword : name();
  in_scope_ = std::move(outer);
  discriminator();
  return whole;
}

inline cost size_walk::unqualified_name() {
  cost whole = mark;
  while (from_.take("WP") || from_.take("W")) parts_.add_doubtful(whole += source_name());
  from_.take("F");
  if (is_digit(from_.peek())) {
    whole += source_name();
  } else if (from_.take("L")) {
    whole += source_name();
    discriminator();
  } else if (from_.take("Ut")) {
    number_and_underscore();
    parts_.add_doubtful(whole += keyword);
  } else if (from_.take("Ul")) {
    while (from_.more()) whole += is_declaration() ? declaration() : from_.take("Q") ? expression() : type();
    number_and_underscore();
    whole += keyword;
  } else if (from_.take("DC")) {
    while (from_.more()) whole += source_name();
  } else if (from_.next_is_one_of("CD")) {
    const bool inherited = from_.take("CI");
    from_.bytes(inherited ? 1 : 2);
    if (inherited) whole += type();
    whole += cost{longest_name_};  // A constructor repeats the name of its class.
  } else {
    whole += operator_name();
  }
  while (from_.take("B")) whole += source_name() + mark;
  return whole;
}

inline cost size_walk::operator_name() {
  from_.take("on");
  if (from_.take("li")) return keyword + source_name();
  if (from_.take("cv")) return keyword + conversion_type();
  if (!is_lower(from_.letter())) from_.fail();
  return is_digit(from_.letter()) ? keyword + source_name() : keyword;
}

// Its parameters mean arguments that come later. To see whose those are, GCC's demangler reads them twice, so the
// time doubles with each such operator.
inline cost size_walk::conversion_type() {
  constexpr int most_conversions = 6;
  const bool outer = std::exchange(in_conversion_, true);
  const cost target = type();
  in_conversion_ = outer;
  if (target.parameters != 0 && ++template_conversions_ > most_conversions) from_.fail();
  return target;
}

inline cost size_walk::source_name() {
  const auto size = static_cast<double>(from_.bytes(from_.decimal()).size());
  longest_name_ = std::max(longest_name_, size);
  return {size};
}

inline void size_walk::discriminator() noexcept {
  if (from_.peek() != '_' || !(is_digit(from_.peek(1)) || from_.peek(1) == '_')) return;
  if (from_.take("__")) return number_and_underscore();
  from_.letter();
  from_.digits();
}

inline void size_walk::number_and_underscore() noexcept {
  from_.take("n");
  from_.digits();
  from_.expect("_");
}

}  // namespace covkit::detail::itanium
