// Call-graph coverage and reach as JSON, with one row to a line. docs/call-graphs.md lists the fields.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <covkit/calls/detail/text.hpp>
#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>

namespace covkit {
namespace detail::calls {

inline void put_json_notes(output_buffer& out, const std::vector<std::string>& notes) {
  out << "\"caveats\":[";
  for (const std::string& note : notes) out << (&note == notes.data() ? "" : ",") << json_string(note);
  out << ']';
}

inline void put_json_node(output_buffer& out, const call_flow& flow, std::size_t at) {
  const call_node& node = flow.nodes()[at];
  out << "\"function\":" << json_string(node.symbol.name) << ",\"file\":" << json_string(node.symbol.file)
      << ",\"object\":" << json_string(node.symbol.object) << ",\"is_cycle\":" << (node.is_cycle ? "true" : "false")
      << ",\"cycle\":" << (node.cycle ? json_string(flow.nodes()[*node.cycle].symbol.name) : "null")
      << ",\"calls_itself\":" << (node.calls_itself ? "true" : "false");
}

inline void put_json_histogram(output_buffer& out, const distance_histogram& shares) {
  for (std::size_t d = 0; d < shares.size(); ++d) out << (d == 0 ? '[' : ',') << precise(shares[d]);
  out << ']';
}

inline void put_json_share(output_buffer& out, const call_share& row) {
  out << "\"inclusive\":" << precise(row.inclusive) << ",\"self\":" << precise(row.self)
      << ",\"calls\":" << precise(row.calls) << ",\"min_distance\":" << row.min_distance
      << ",\"max_distance\":" << row.max_distance << ",\"median\":" << row.median << ",\"mode\":" << row.mode
      << ",\"inclusive_histogram\":";
  put_json_histogram(out, row.inclusive_histogram());
  put_json_histogram(out << ",\"self_histogram\":", row.self_histogram());
}

}  // namespace detail::calls

namespace json {

inline result<void> write(const call_coverage& shares, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  const call_flow& flow = shares.flow();
  const call_node& root = flow.nodes()[shares.root()];
  out << "{\"direction\":" << (shares.direction() == call_direction::called ? "\"called\"" : "\"callers\"")
      << ",\"event\":" << detail::json_string(flow.event()) << ",\n\"root\":{";
  detail::calls::put_json_node(out, flow, shares.root());
  out << ",\"inclusive_cost\":" << detail::calls::whole(root.inclusive_cost)
      << ",\"self_cost\":" << detail::calls::whole(root.self_cost) << "},\n";
  detail::calls::put_json_notes(out, caveats(shares));
  out << ",\n\"total_rows\":" << shares.rows().size() << ",\"rows\":[";
  for (const call_share& row : detail::calls::top(shares.rows(), options)) {
    detail::calls::put_json_node(out << (&row == shares.rows().data() ? "\n{" : ",\n{"), flow, row.node);
    detail::calls::put_json_share(out << ',', row);
    out << '}';
  }
  return (out << "\n]}\n").flush();
}

inline result<void> write(const call_reach& reach, output_ref to, const call_report_options& options = {}) {
  detail::output_buffer out(to);
  out << "{\"target\":" << detail::json_string(reach.target())
      << ",\"pattern\":" << detail::json_string(reach.pattern()) << ",\n";
  detail::calls::put_json_notes(out, caveats(reach));
  out << ",\n\"total_rows\":" << reach.origins().size() << ",\"rows\":[";
  for (const call_reach::origin& origin : detail::calls::top(reach.origins(), options)) {
    detail::calls::put_json_node(out << (&origin == reach.origins().data() ? "\n{" : ",\n{"), reach.flow(),
                                 origin.node);
    out << ",\"distance\":" << origin.distance << ",\"chain\":";
    for (const std::size_t node : reach.chain(origin)) {
      out << (node == origin.node ? '[' : ',') << detail::json_string(reach.flow().nodes()[node].symbol.name);
    }
    out << "]}";
  }
  return (out << "\n]}\n").flush();
}

}  // namespace json
}  // namespace covkit
