// Prints where one function's cost goes, and which tests reach it.
//
//   valgrind --tool=callgrind --callgrind-out-file=run.callgrind ./tests
//   call_graph run.callgrind parse 'test_*'
#include <cstdio>
#include <string>

#include <covkit/calls/coverage.hpp>
#include <covkit/calls/reach.hpp>
#include <covkit/load/call_graph.hpp>

namespace {

int fail(const covkit::error& cause) {
  std::fprintf(stderr, "%s\n", to_string(cause).c_str());
  return 2;
}

std::string name_of(const covkit::call_flow& flow, std::size_t node) {
  return std::string(flow.nodes()[node].symbol.name);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return fail({.message = "usage: call_graph PROFILE FUNCTION TEST-PATTERN"});
  const auto graph = covkit::load_call_graph({argv[1]}, {.drop_positions = true});
  if (!graph) return fail(graph.error());
  const auto flow = covkit::call_flow::of(*graph);
  if (!flow) return fail(flow.error());
  const auto root = flow->find(argv[2]);
  if (!root) return fail(root.error());

  std::puts("Its cost goes to (estimates):");
  const covkit::call_coverage shares(*flow, *root, covkit::call_direction::called);
  for (const covkit::call_share& row : shares.rows()) {
    if (row.inclusive >= 0.01) std::printf("%6.1f%%  %s\n", 100 * row.inclusive, name_of(*flow, row.node).c_str());
  }

  std::puts("It may be reached by:");
  const auto reach = covkit::call_reach::of(*flow, argv[2], argv[3]);
  if (!reach) return fail(reach.error());
  for (const auto& test : reach->origins()) {
    for (const std::size_t node : reach->chain(test)) std::printf(" %s", name_of(*flow, node).c_str());
    std::puts("");
  }
}
