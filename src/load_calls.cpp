#include <covkit/load/detail/call_graph_body.hpp>
#include <covkit/load/detail/callgrind_body.hpp>
