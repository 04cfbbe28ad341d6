// The arithmetic behind itanium_walk.hpp: what each part of a mangled C++ name costs to print, and what the name's back
// references stand for. Every figure errs upward. Nothing here fails.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace covkit::detail::itanium {

/// The numbers are doubles so that they stop at a ceiling and never wrap.
struct cost {
  /// Roughly the bytes of output, apart from template parameters.
  double text = 0;
  /// The uses of template parameters. GCC's demangler gives them another meaning wherever the part is repeated.
  double parameters = 0;
  /// The largest size that one of them has where it is written, which is the meaning that LLVM's demangler keeps.
  double widest = 0;

  double size() const noexcept { return capped(text + parameters * widest); }

  cost& operator+=(const cost& more) noexcept {
    return *this = {capped(text + more.text), capped(parameters + more.parameters), std::max(widest, more.widest)};
  }
  friend cost operator+(cost a, const cost& b) noexcept { return a += b; }
  friend cost operator*(const cost& a, double times) noexcept {
    return {capped(a.text * times), capped(a.parameters * times), times == 0 ? 0 : a.widest};
  }
  friend cost larger(const cost& a, const cost& b) noexcept {
    return {std::max(a.text, b.text), std::max(a.parameters, b.parameters), std::max(a.widest, b.widest)};
  }

  /// With each parameter replaced by `argument`, or by its first meaning if that is larger.
  cost bound_to(cost argument) const noexcept {
    if (widest > argument.size()) argument.text = widest;
    return cost{text} + argument * parameters;
  }

 private:
  static double capped(double amount) noexcept {
    constexpr double ceiling = 1e30;
    return std::min(amount, ceiling);
  }
};

/// Punctuation, or an operator.
inline constexpr cost mark{4};
inline constexpr cost keyword{12};
/// Such as "std::basic_ostream<char, std::char_traits<char> >".
inline constexpr cost abbreviation{48};

/// The arguments of a template. A pack counts as its largest element, since each use prints one.
struct argument_list {
  std::vector<cost> each;
  cost largest;
};

/// The parts that "S_", "S0_" and so on stand for.
class substitutions {
 public:
  cost add(const cost& part) {
    constexpr std::size_t usually_enough = 40;
    if (parts_.empty()) parts_.reserve(usually_enough);
    parts_.push_back(part);
    return part;
  }
  std::size_t size() const noexcept { return parts_.size(); }

  /// Demanglers disagree on whether some parts get a number. Those are added, and reported here, so that a later
  /// reference is charged for the largest part that it may mean.
  void doubt_last(std::size_t count = 1) {
    for (std::size_t at = parts_.size() - std::min(count, parts_.size()); at < parts_.size(); ++at) {
      if (doubtful_.empty() || doubtful_.back() < at) doubtful_.push_back(at);
    }
  }
  void add_doubtful(const cost& part) {
    add(part);
    doubt_last();
  }

  std::optional<cost> find(std::size_t number) const noexcept {
    if (number >= parts_.size()) return std::nullopt;
    std::size_t last = number;
    for (std::size_t i = 0; i < doubtful_.size() && doubtful_[i] <= last; ++i) ++last;
    cost most;
    for (std::size_t at = number; at <= last && at < parts_.size(); ++at) most = larger(most, parts_[at]);
    return most;
  }

 private:
  std::vector<cost> parts_;
  /// Positions, ascending.
  std::vector<std::size_t> doubtful_;
};

}  // namespace covkit::detail::itanium
