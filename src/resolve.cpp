#include <covkit/resolve/detail/resolver_body.hpp>
