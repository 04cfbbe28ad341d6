#include <string>
#include <type_traits>

#include <covkit/format/callgrind/reader.hpp>

#include "support/call_profiles.hpp"

namespace callgrind_reader_test {

using covkit::error_code;
using covkit::detail::concat;
using testing::call_sample;
using testing::check_contains;
using testing::check_fails;
using testing::must;
using testing::outline;
using testing::read_calls;
using testing::sample_calls;
using testing::write_calls;

static_assert(covkit::reader<covkit::callgrind::reader, covkit::call_record>);
static_assert(!std::is_constructible_v<covkit::callgrind::reader, std::string>);

// Every position as "file:line@address", and every call as ">object:file:name".
std::string places(std::string_view text) {
  std::string out;
  covkit::callgrind::reader records(text);
  while (const covkit::call_record* record = must(records.next())) {
    for (const auto& at : record->positions) out += concat(at.file, ':', at.line, '@', at.address, ' ');
    for (const auto& site : record->calls) {
      out += concat(site.from.line, '>', site.callee.object, ':', site.callee.file, ':', site.callee.name, ':',
                    site.target_line, ' ');
    }
  }
  return out;
}

TEST_CASE("callgrind: compressed names and positions give the same graph as plain ones") {
  CHECK(write_calls(sample_calls("parts")) == write_calls(sample_calls("parts-plain")));
  CHECK(write_calls(sample_calls("producers/contexts-compressed")) == write_calls(sample_calls("producers/contexts")));
  // Cache misses differ between two runs; instructions do not.
  CHECK(outline(sample_calls("syntax")) == outline(sample_calls("syntax-plain")));
  CHECK(places(call_sample("syntax")) == places(call_sample("syntax-plain")));
}

TEST_CASE("callgrind: twelve parts add up to the profile of one") {
  CHECK(outline(sample_calls("parts")) == outline(sample_calls("syntax")));
}

TEST_CASE("callgrind: other producers' files are recognised and read without a warning") {
  const std::pair<const char*, const char*> cases[] = {
      {"cachegrind", "(below main)=28 square=21 "},
      {"pprof", "main.heavy>main.spin=0x20 main.light>main.spin=0x10 "},
      {"pyprof2calltree", "fib>fib=176x46747 "},
      {"xdebug", "fib>fib=8x"},
      {"xdebug", "shout>php::str_repeat=2x"}};
  for (const auto& [name, part] : cases) {
    const std::string text = call_sample(concat("producers/", name));
    testing::warning_list warnings;
    check_contains(outline(must(read_calls(text, warnings.handler()))), part);
    CHECK(warnings.all().empty());
    CHECK(covkit::detail::callgrind::is_profile(text));
  }
  for (const char* other : {"", "TN:\nevents: Ir\n", "cmd: x\n", "fn=main\nevents: Ir\n", "<xml/>"}) {
    CHECK_FALSE(covkit::detail::callgrind::is_profile(other));
  }
}

TEST_CASE("callgrind: each rule of the body gives the positions that the format defines") {
  const std::pair<const char*, const char*> cases[] = {
      {"fl=a\nfn=f\n5 1\n+2 1\n-3 1\n* 1\n0x1F 1\n+0xa 1\n", "a:5@0 a:7@0 a:4@0 a:4@0 a:31@0 a:41@0 "},
      {"fl=a\nfn=f\nfi=b\n1 1\nfe=c\n2 1\nfn=g\n3 1\n", "b:1@0 c:2@0 a:3@0 "},
      // Calls and jumps do not move the base.
      {"fn=f\n10 1\ncfn=g\ncalls=1 +5\n+7 1\njump=1 +9\n+8\njcnd=2 1 +3\n+4\njcnd=1/2 1\n2\n+1 1\n",
       ":10@0 :11@0 17>::g:15 "},
      {"ob=o\nfl=a\nfn=f\ncob=p\ncfl=b\ncfn=g\ncalls=1 2\n1 1\nfi=c\ncfn=h\ncalls=1\n1 1\n", "1>p:b:g:2 1>o:c:h:0 "},
      {"fl=a\nfn=f\ncfi=b\ncfn=free\n1 1\ncfn=g\ncalls=1 -9\n1 1\n", "a:1@0 1>:a:g:0 "},
      {"fl=(0) a\nfn=(0) f\njfi=(99999999999) b\njfn=(1) g\njump=1 1\n1\ncfi=(99999999999)\ncfn=(1)\ncalls=1 1 0\n1 "
       "1\n",
       "1>:b:g:1 "},
      {"fl=(1) a\nfl=(1) b\nfl=???\n1 1\nfl=(1)\n  2\t1 \nrec=1\nbb=0x10 1\n", ":1@0 b:2@0 "},
      {"1 1\npositions: instr bb line\n0x10 1 2 1\n+2 * * 1\npositions: instr\n7 1\n+1 1\n",
       ":1@0 :2@16 :2@18 :0@7 :0@8 "}};
  for (const auto& [body, wanted] : cases) CHECK(places(concat("events: Ir\n", body)) == wanted);
}

TEST_CASE("callgrind: events are matched by name across parts, and missing costs are 0") {
  const auto graph =
      must(read_calls("event: A : the first\nevent: S = A + 2 B + 3*A + 4 * B : a sum\nevents: A B\nfn=f\n1 1 2\n1 "
                      "18446744073709551000\n1\n"
                      "part: 2\nevents: C A\n1 10 20\ntotals: 10 20\n"));
  CHECK(std::vector(graph.self_costs(0).begin(), graph.self_costs(0).end()) ==
        std::vector<std::uint64_t>{18446744073709551021U, 2, 10});
  CHECK(graph.events()[0].description == "the first");
  CHECK(graph.derived_events()[0] == covkit::call_event{"S", "a sum", {{1, "A"}, {2, "B"}, {3, "A"}, {4, "B"}}});
}

TEST_CASE("callgrind: a mark, CR LF, trailing blanks and no last newline change nothing") {
  for (const char* name : {"syntax", "parts"}) {
    const std::string clean = call_sample(name);
    std::string rough = "\xEF\xBB\xBF";
    for (const char c : covkit::detail::trim_end(clean)) rough += c == '\n' ? " \t\r\n" : std::string(1, c);
    CHECK(write_calls(must(read_calls(rough))) == write_calls(must(read_calls(clean))));
  }
}

TEST_CASE("callgrind: Valgrind's output cut at any byte is truncated, not a shorter profile") {
  for (const std::string name : {"diamond", "producers/cachegrind"}) {
    const std::string text = call_sample(name);
    for (std::size_t size = 1; size < covkit::detail::trim_end(text).size(); ++size) {
      const auto outcome = read_calls(std::string_view(text).substr(0, size));
      INFO(name, " at ", size);
      CHECK_FALSE(static_cast<bool>(outcome));
      if (size >= 5) check_fails(outcome, error_code::truncated, "truncated");
    }
  }
}

TEST_CASE("callgrind: bad input is an error with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"fn=(3)\n", "p:2: function id (3) is undefined"},
      {"fn=(3) f\nfl=(3)\n", "p:3: file id (3) is undefined"},
      {"cob=(1)\n", "p:2: object id (1) is undefined"},
      {"fn=(1) (2)'2\n", "p:2: function id (2) is undefined"},
      {"fn=(3x) f\n", "p:2: expected an id"},
      {"1 5\n2 5\n3 5\ntotals: 16\n", "p:5: \"totals:\" gives 16 for Ir, but the costs of this part add up to 15"},
      {"totals: 1\npart: 2\n", "p:2: \"totals:\" gives 1"},
      {"totals: x\n", "p:2: expected at most 1 cost"},
      {"1 1\n1 1\n1 12x\n", "p:4: expected at most 1 cost of 64 bits, found \"12x\""},
      {"1 1\n1 2 3\n", "p:3: expected at most 1 cost"},
      {"1 1\n1 18446744073709551616\n", "p:3: expected at most 1 cost"},
      {"0x10000000000000000 1\n", "p:2: expected a position"},
      {"1 1\n+ 1\n", "p:3: expected a position"},
      {"1 1\n-2 1\n", "p:3: the line number is negative"},
      {"calls=1 1\n1 1\n", "p:2: expected a \"cfn=\" line"},
      {"cfn=g\ncalls=\n", "p:3: expected a count of calls, found the end of the line"},
      {"cfn=g\ncalls=1 x\n", "p:3: expected the position that is called"},
      {"cfn=g\ncalls=1 1\nfn=h\n", "p:4: expected the position of the call"},
      {"jcnd=1/x 1\n", "p:2: expected a count of jumps"},
      {"jump=1\n", "p:2: expected the position that is jumped to"},
      {"what is this\n", "p:2: expected costs"},
      {"positions: line instr\n", "p:2: expected some of"},
      {"events:\n", "p:2: expected the name of an event"},
      {"events: A A\n", "p:2: expected each event once"},
      {"event: = A\n", "p:2: expected the name of an event"},
      {"event: A B\n", "p:2: expected \"=\" or \":\""},
      {"event: A = 2 + B\n", "p:2: expected a term"}};
  for (const auto& [body, message] : cases)
    check_fails(read_calls(concat("events: Ir\n", body)), error_code::malformed, message);
  check_fails(read_calls("<html>\n"), error_code::malformed, "p:1: expected the header of a Callgrind profile");
  check_fails(read_calls("fn=f\n"), error_code::malformed, "\"events:\"");
  check_fails(read_calls("events: Ir\r1 1\r"), error_code::malformed, "CR alone");
  check_fails(read_calls("version: 2\n"), error_code::unsupported, "version 2");
  check_fails(read_calls("events: Ir\ncfn=g\ncalls=1 1\n"), error_code::truncated, "p:3: truncated");
  // A cut file is noticed also when a whole one follows it.
  check_fails(read_calls("creator: callgrind-3\nevents: Ir\n1 1\n" + call_sample("diamond")), error_code::truncated,
              "p:5");
}

TEST_CASE("callgrind: an error is given again by every later call") {
  covkit::callgrind::reader records("events: Ir\nfn=(1)\nfn=f\n1 1\n");
  for (int i = 0; i < 2; ++i) check_fails(records.next(), error_code::malformed, "line 2");
}

TEST_CASE("callgrind: what is odd but readable gives a warning") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"events: T M\n1 1 1\n1 5 -40\ntotals: 6 1\n", "negative-count", "p:3"},
      {"events: T\nxyz=1\n", "unknown-record", "xyz=1"},
      {"mood: fine\nevents: T\n", "unknown-record", "mood"},
      {"creator: xdebug 3\nevents: T\n1 1\n", "unfinished-profile", "summary"},
      {"events: T\n1 15", "unfinished-profile", "p:2"},
      {"", "empty-input", "empty"}};
  for (const auto& [text, kind, part] : cases) {
    testing::warning_list warnings;
    must(read_calls(text, warnings.handler()));
    check_contains(warnings.of(kind), part);
  }
}

TEST_CASE("callgrind: a small file cannot ask for much memory") {
  std::string events = "events:";
  std::string names = "events: Ir\nfn=(0) f\n";
  for (int i = 0; i < 200; ++i) {
    events += concat(" e", i);
    names += concat("fn=(", i + 1, ") (", i, ")'(", i, ")\n");
  }
  check_fails(read_calls(events + '\n'), error_code::unsupported, "128 events");
  check_fails(covkit::callgrind::reader(names, {.limits = {.inflated_bytes = 1000}}).next(), error_code::limit,
              "inflated_bytes");
}

}  // namespace callgrind_reader_test
