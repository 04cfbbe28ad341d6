// The Perl regular expressions that lcov's options take, on top of std::regex. Syntax that only Perl has is an error.
// The functions that come back may be called from several threads at once.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <covkit/core/result.hpp>

namespace cli::lcov {

using matcher = std::function<bool(std::string_view text)>;
using rewriter = std::function<std::string(std::string_view text)>;

/// Whether the pattern occurs anywhere in a text.
covkit::result<matcher> compile_search(std::string_view pattern);

/// "s#PATTERN#REPLACEMENT#FLAGS", with any delimiter, $1 for a group, and the flags g and i.
covkit::result<rewriter> compile_substitution(std::string_view expression);

/// "PATTERN => TEXT", or "PATTERN" to delete. It applies to every match, and TEXT is literal.
covkit::result<rewriter> compile_adjustment(std::string_view rule);

}  // namespace cli::lcov
