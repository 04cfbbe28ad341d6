#include <algorithm>
#include <string>

#include <covkit/format/callgrind/writer.hpp>

#include "support/call_profiles.hpp"

namespace callgrind_writer_test {

using testing::must;
using testing::read_calls;
using testing::write_calls;

static_assert(covkit::sink<covkit::callgrind::writer, covkit::call_record>);

bool same_records(const covkit::call_graph& a, const covkit::call_graph& b) {
  const auto same = [](auto x, auto y) { return std::equal(x.begin(), x.end(), y.begin(), y.end()); };
  for (auto left = a.read(), right = b.read();;) {
    const covkit::call_record* x = must(left.next());
    const covkit::call_record* y = must(right.next());
    if (x == nullptr || y == nullptr) return x == y;
    if (!(x->function == y->function && same(x->events, y->events) && same(x->derived_events, y->derived_events) &&
          same(x->positions, y->positions) && same(x->self_costs, y->self_costs) && same(x->calls, y->calls) &&
          same(x->call_costs, y->call_costs))) {
      return false;
    }
  }
}

TEST_CASE("callgrind writer: a graph reads back the same, and so do records that are passed straight through") {
  std::vector<std::string> texts{
      "event: S = 2 A + B : sum\nevents: A\nfn=f\n1 1\npositions: instr\nevents: B A\n0x9 2 3\n", ""};
  for (const std::string& path : testing::data_files("callgrind/*.callgrind"))
    texts.push_back(testing::read_file(path));
  for (const std::string& text : texts) {
    const covkit::call_graph graph = must(read_calls(text));
    CHECK(same_records(graph, must(read_calls(write_calls(graph)))));
    std::string streamed;
    must(covkit::copy(covkit::callgrind::reader(text), covkit::callgrind::writer(streamed)));
    CHECK(same_records(graph, must(read_calls(streamed))));
  }
}

TEST_CASE("callgrind writer: its own output is known to be cut") {
  const std::string text = write_calls(testing::sample_calls("diamond"));
  testing::check_fails(read_calls(text.substr(0, text.find("totals:"))), covkit::error_code::truncated, "truncated");
}

TEST_CASE("callgrind writer: a line break in a name starts no line") {
  const covkit::call_event events[] = {{"Ir"}};
  const covkit::code_position positions[] = {{}};
  const std::uint64_t costs[] = {4};
  std::string text;
  covkit::callgrind::writer out(text);
  testing::check_fails(out.put({}), covkit::error_code::argument, "event");
  must(out.put({.function = {"f\n1 99"}, .events = events, .positions = positions, .self_costs = costs}));
  must(out.finish());
  CHECK(testing::outline(must(read_calls(text))) == "f 1 99=4 ");
}

}  // namespace callgrind_writer_test
