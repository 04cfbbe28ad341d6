// Writes call records as a Callgrind profile, which callgrind_annotate and KCachegrind read.
//
// It copies what it keeps. The records of a call_graph make one part, which is all that
// callgrind_annotate understands; a record with other events than the last starts a new one.
// Output is complete only when finish() has succeeded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <covkit/core/counters.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/call_graph.hpp>
#include <covkit/model/call_record.hpp>

namespace covkit::callgrind {

class writer {
 public:
  explicit writer(output_ref out) : out_(out) { out_ << "# callgrind format\nversion: 1\ncreator: covkit\n"; }

  result<void> put(const call_record& record) {
    if (record.events.empty()) return error{error_code::argument, "a call record needs at least one event"};
    if (!fits_part(record)) start_part(record);
    // callgrind_annotate does not go back to the function's file at "fn=", so "fl=" always comes.
    out_ << '\n';
    put_name("ob=", objects_, record.function.object);
    put_name("fl=", files_, record.function.file);
    put_name("fn=", functions_, record.function.name);
    std::string_view file = record.function.file;
    const std::size_t width = events_.size();
    for (std::size_t i = 0; i < record.positions.size(); ++i) {
      const std::span<const std::uint64_t> costs = record.self_costs.subspan(i * width, width);
      enter_file(file, record.positions[i].file);
      put_position(record.positions[i].address, record.positions[i].line);
      put_costs(costs);
      for (std::size_t column = 0; column < width; ++column) detail::add_count(totals_[column], costs[column]);
    }
    for (std::size_t i = 0; i < record.calls.size(); ++i) {
      enter_file(file, record.calls[i].from.file);
      put_call(record.function, record.calls[i], record.call_costs.subspan(i * width, width));
    }
    return out_.status();
  }

  result<void> finish() {
    // The format has no way to name no event.
    if (events_.empty()) out_ << "events: Ir\n";
    end_part();
    return out_.flush();
  }

 private:
  using name_ids = std::unordered_map<std::string_view, std::size_t>;

  bool fits_part(const call_record& record) const {
    return record.has_addresses == has_addresses_ &&
           std::equal(events_.begin(), events_.end(), record.events.begin(), record.events.end()) &&
           std::equal(derived_.begin(), derived_.end(), record.derived_events.begin(), record.derived_events.end());
  }

  void start_part(const call_record& record) {
    if (!events_.empty()) end_part();
    events_.assign(record.events.begin(), record.events.end());
    derived_.assign(record.derived_events.begin(), record.derived_events.end());
    totals_.assign(events_.size(), 0);
    has_addresses_ = record.has_addresses;
    out_ << (has_addresses_ ? "positions: instr line\n" : "positions: line\n");
    // For callgrind_annotate the header ends with "events:".
    for (const call_event& event : events_) put_definition(event);
    for (const call_event& event : derived_) put_definition(event);
    out_ << "events:";
    for (const call_event& event : events_) put_text(" ", event.name);
    out_ << '\n';
  }

  void end_part() {
    out_ << "\ntotals:";
    put_costs(totals_);
  }

  void put_definition(const call_event& event) {
    if (event.formula.empty() && event.description.empty()) return;
    put_text("event: ", event.name);
    for (const call_event::term& term : event.formula) {
      out_ << (&term == event.formula.data() ? " = " : " + ") << term.factor;
      put_text(" * ", term.event);
    }
    if (!event.description.empty()) put_text(" : ", event.description);
    out_ << '\n';
  }

  // The format has no escapes, and a line break would make the rest of a name a line of its own.
  void put_text(std::string_view before, std::string_view text) {
    out_ << before << detail::take_until(text, '\n');
    while (!text.empty()) out_ << ' ' << detail::take_until(text, '\n');
  }

  void put_name(std::string_view key, name_ids& ids, std::string_view name) {
    name = detail::or_unknown(detail::trim(name));
    if (const auto known = ids.find(name); known != ids.end()) {
      out_ << key << '(' << known->second << ")\n";
      return;
    }
    const std::size_t id = ids.size() + 1;
    ids.emplace(names_.keep(name), id);
    out_ << key << '(' << id;
    put_text(") ", name);
    out_ << '\n';
  }

  void enter_file(std::string_view& current, std::string_view file) {
    if (file != current) put_name("fi=", files_, file);
    current = file;
  }

  // Always absolute, since readers disagree on what a relative position is relative to.
  void put_position(std::uint64_t address, std::uint64_t line) {
    if (has_addresses_) out_ << "0x" << detail::hex(address) << ' ';
    out_ << line;
  }

  void put_costs(std::span<const std::uint64_t> costs) {
    while (costs.size() > 1 && costs.back() == 0) costs = costs.first(costs.size() - 1);
    for (const std::uint64_t cost : costs) out_ << ' ' << cost;
    out_ << '\n';
  }

  void put_call(const call_symbol& caller, const call_site& site, std::span<const std::uint64_t> costs) {
    if (site.callee.object != caller.object) put_name("cob=", objects_, site.callee.object);
    if (site.callee.file != site.from.file) put_name("cfi=", files_, site.callee.file);
    put_name("cfn=", functions_, site.callee.name);
    out_ << "calls=" << site.count << ' ';
    put_position(site.target_address, site.target_line);
    out_ << '\n';
    put_position(site.from.address, site.from.line);
    put_costs(costs);
  }

  detail::output_buffer out_;
  detail::string_arena names_;
  name_ids objects_;
  name_ids files_;
  name_ids functions_;
  std::vector<call_event> events_;
  std::vector<call_event> derived_;
  std::vector<std::uint64_t> totals_;
  bool has_addresses_ = false;
};

inline result<void> write(const call_graph& graph, output_ref out) { return copy(graph.read(), writer(out)); }

}  // namespace covkit::callgrind
