#include <map>

#include <covkit/codec/json.hpp>
#include <covkit/format/llvm/indexed_reader.hpp>
#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/format/llvm/text_reader.hpp>
#include <covkit/resolve/coverage_reader.hpp>
#include <covkit/resolve/region_reader.hpp>

#include "support/made_mapping.hpp"

namespace llvm_region_reader_test {

using covkit::detail::concat;
using covkit::detail::json_parser;
using covkit::llvm::region;
using covkit::llvm::region_kind;
using testing::must;
using testing::read_data;

/// For each function and kind of row, the rows as text.
using listing = std::map<std::string, std::string>;

/// The first `fields` numbers of each row. An MC/DC row goes on with whether each condition is covered.
std::string rows(json_parser& json, int fields, bool mcdc = false) {
  std::string text;
  for (json.open_array(); json.next_item(); text += '\n') {
    json.open_array();
    for (int i = 0; json.next_item(); ++i) {
      if (i < fields) {
        text += concat(json.integer<std::uint64_t>(), ' ');
      } else if (mcdc && i == 9) {
        for (json.open_array(); json.next_item();) text += json.boolean() ? 'y' : 'n';
      } else {
        json.skip();
      }
    }
  }
  return text;
}

listing listed_by_llvm_cov(const std::string& text) {
  json_parser json(text, 64);
  json.seek(text.find("\"functions\":[") + 12);
  listing all;
  for (json.open_array(); json.next_item();) {
    listing parts;
    json.open_object();
    while (const auto key = json.next_key()) {
      std::string& part = parts[std::string(*key)];
      if (key == "name") part = json.string();
      if (key == "count") part = concat(json.integer<std::uint64_t>());
      if (key == "regions" || key == "branches") part = rows(json, key == "regions" ? 8 : 7);
      if (key == "mcdc_records") part = rows(json, 4, true);
      if (key != "filenames") continue;
      for (json.open_array(); json.next_item();) part += concat(json.string(), '\n');
    }
    for (const auto& [key, part] : parts) {
      if (!part.empty() && key != "name") all[parts["name"] + ' ' + key] = part;
    }
  }
  must(json.check("expected-22.json"));
  return all;
}

std::string covered_conditions(const covkit::llvm::function_view& function, std::size_t decision) {
  std::string text;
  for (const region& each : function.regions) {
    if (each.kind == region_kind::condition && each.decision == decision) text += each.independent ? 'y' : 'n';
  }
  return text;
}

listing listed_by(covkit::llvm::region_reader reader) {
  listing all;
  while (const covkit::llvm::function_view* function = must(reader.next())) {
    const auto part = [&](const char* key) -> std::string& { return all[concat(function->name, ' ', key)]; };
    part("count") = concat(function->count);
    for (const std::string_view file : function->files) part("filenames") += concat(file, '\n');
    for (std::size_t i = 0; i < function->regions.size(); ++i) {
      const region& r = function->regions[i];
      const std::string range = concat(r.start_line, ' ', r.start_column, ' ', r.end_line, ' ', r.end_column, ' ');
      if (r.kind == region_kind::decision) {
        part("mcdc_records") += range + covered_conditions(*function, i) + '\n';
      } else if (r.kind == region_kind::branch || r.kind == region_kind::condition) {
        if (r.constant && r.count + r.false_count == 0) continue;  // llvm-cov does not list these.
        part("branches") += concat(range, r.count, ' ', r.false_count, ' ', r.file, " \n");
      } else {
        part("regions") +=
            concat(range, r.count, ' ', r.file, ' ', r.expanded_file, ' ', static_cast<int>(r.kind), " \n");
      }
    }
  }
  return all;
}

template <class Reader>
covkit::profile merged(const std::vector<std::string>& names) {
  covkit::profile_merger merger;
  for (const std::string& name : names) {
    const std::string bytes = read_data(name);
    must(merger.add(Reader(bytes)));
  }
  must(merger.finish());
  return merger.take();
}

TEST_CASE("llvm regions: regions, branches and MC/DC in both numberings equal llvm-cov's JSON") {
  for (const std::string folder : {"mapping/clang-18-mcdc/", "mapping/clang-19-s390x/", "mapping/clang-22-mcdc/"}) {
    const auto mapping = must(covkit::llvm::read_mapping(read_data(folder + "program")));
    const listing expected = listed_by_llvm_cov(read_data(folder + "expected-22.json"));
    CHECK(expected.contains("decide mcdc_records"));
    std::vector<covkit::profile> profiles{
        merged<covkit::llvm::raw_reader>({folder + "run1.profraw", folder + "run2.profraw"}),
        merged<covkit::llvm::indexed_reader>({folder + "merged.profdata"})};
    if (folder == "mapping/clang-18-mcdc/") {
      profiles.push_back(merged<covkit::llvm::text_reader>({folder + "expected.proftext"}));
    }
    for (const covkit::profile& profile : profiles) {
      listing got = listed_by({mapping, profile});
      CHECK(got.size() == expected.size());
      for (const auto& [key, text] : expected) CHECK(concat(folder, key, got[key]) == concat(folder, key, text));
    }
  }
}

TEST_CASE("llvm regions: the conditions in the coverage model add up to llvm-cov's MC/DC totals") {
  for (const std::string folder : {"mapping/clang-18-mcdc/", "mapping/clang-22-mcdc/"}) {
    covkit::llvm::coverage_reader reader(must(covkit::llvm::read_mapping(read_data(folder + "program"))),
                                         merged<covkit::llvm::indexed_reader>({folder + "merged.profdata"}));
    const std::string json = read_data(folder + "expected-22.json");
    while (const covkit::file_view* file = must(reader.next())) {
      // llvm-cov lists a decision that lies in a macro, but has it in no total.
      if (file->path.ends_with("util.h")) continue;
      std::size_t found = 0;
      std::size_t hit = 0;
      for (std::size_t i = 0; i < file->conditions.size(); ++i) {
        found += file->conditions.keys[i].unreachable ? 0U : 1U;
        hit += file->conditions.counts[i] != 0 ? 1U : 0U;
      }
      const std::string expected = concat("\"mcdc\":{\"count\":", found / 2, ",\"covered\":", hit / 2, ',');
      const std::size_t at = json.find("\"mcdc\":", json.find(concat("\"filename\":\"", file->path)));
      CHECK(json.substr(at, expected.size()) == expected);
    }
  }
}

TEST_CASE("llvm regions: once next() has failed it keeps failing") {
  const testing::made_function f{
      .files = {{{testing::head::decision, 2, 1, 1, 1, 0, 5}, {testing::head::condition, 1, 1, 1, 0, 0, 0, 1, 0, 2}}}};
  covkit::llvm::region_reader reader(testing::make_mapping({f}), {}, {.limits = {.graph_steps = 0}});
  for (int again = 0; again < 2; ++again) testing::check_fails(reader.next(), covkit::error_code::limit, "graph_steps");
}

}  // namespace llvm_region_reader_test
