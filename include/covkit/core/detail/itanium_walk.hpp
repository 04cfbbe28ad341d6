// A walk over a mangled C++ name that adds up sizes where a demangler would print.
//
// The members are named after the productions of the Itanium C++ ABI's grammar, and each returns what its part costs.
// A walk reads each byte once, and gives nothing for a name that it cannot follow. Use it through itanium_size.hpp,
// which includes the definitions.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <covkit/core/detail/function_ref.hpp>
#include <covkit/core/detail/itanium_cost.hpp>
#include <covkit/core/detail/symbol_cursor.hpp>

namespace covkit::detail::itanium {

/// What a walk must know before it starts.
struct assumptions {
  /// An expansion may come before its pack, so each is charged for the longest pack in the name.
  double longest_pack = 1;
  /// Whether "sr1A1b" is A::b, as older compilers wrote it, and not the start of a longer list of scopes.
  bool old_scopes = false;
};

class size_walk {
 public:
  /// `symbol` is without its "_Z".
  size_walk(std::string_view symbol, assumptions given) noexcept : from_(symbol), given_(given) {}

  std::optional<double> run() {
    const cost whole = encoding();
    if (!from_.ok() || !(from_.rest().empty() || from_.peek() == '.')) return std::nullopt;
    return whole.size() + mark.text * static_cast<double>(from_.rest().size());
  }

  double longest_pack() const noexcept { return longest_pack_; }
  bool has_ambiguous_scope() const noexcept { return has_ambiguous_scope_; }

  /// Hears of each ambiguous scope, inner ones first: where its "sr" is, where the name in it starts, and where that
  /// ends.
  using scope_visitor = function_ref<void(std::size_t start, std::size_t name, std::size_t end)>;
  /// As run(), but it also fails unless those scopes, and the names in them, are identifiers or operators with "on".
  bool visit_scopes(const scope_visitor& visit) {
    visitor_ = &visit;
    return run().has_value();
  }

 private:
  struct sized_argument {
    cost whole;
    /// What one use of its parameter prints: for a pack, the largest element.
    cost element;
  };

  // Names: itanium_names.hpp
  cost encoding();
  cost special_name();
  cost name();
  cost nested_name();
  cost local_name();
  cost unqualified_name();
  cost operator_name();
  cost conversion_type();
  cost source_name();
  void discriminator() noexcept;
  void number_and_underscore() noexcept;

  // Back references and templates: itanium_types.hpp
  cost substitution();
  cost template_parameter();
  cost with_arguments(const cost& owner);
  sized_argument argument();
  bool is_declaration() const noexcept;
  cost declaration();
  cost expanded(const cost& pattern) const noexcept;

  // Types: itanium_types.hpp
  cost type();
  cost compound_type(char first);
  cost parameter_type();
  bool is_qualifier() const noexcept;
  cost qualified_type();
  cost function_type();
  cost dimension();
  cost two_letter_type();

  // Expressions: itanium_expressions.hpp
  cost expression();
  cost bare_expression();
  static std::string_view operands_of(std::string_view code) noexcept;
  cost operands(std::string_view form);
  cost expressions(std::string_view end);
  cost literal();
  cost simple_name();
  cost scoped_name();

  symbol_cursor from_;
  assumptions given_;
  substitutions parts_;
  /// What "T_" means here, and the arguments that the latest name ended with.
  argument_list in_scope_;
  argument_list last_arguments_;
  double longest_pack_ = 1;
  double longest_name_ = keyword.text;
  int template_conversions_ = 0;
  const scope_visitor* visitor_ = nullptr;
  bool in_conversion_ = false;
  bool has_ambiguous_scope_ = false;
};

}  // namespace covkit::detail::itanium
