// Call-graph coverage and reach as a Graphviz picture. Arrows go from caller to callee.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/detail/text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/utf8.hpp>

namespace covkit {
namespace detail::calls {

/// For the inside of a quoted label, where Graphviz also reads "\N" and "&amp;".
inline std::string dot_text(std::string_view text, std::size_t longest = 80) {
  std::string out;
  for (const char c : valid_utf8(text.substr(0, longest))) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
    if (c == '&') out += "amp;";
  }
  return text.size() > longest ? out + "..." : out;
}

inline void open_dot(output_buffer& out, std::string_view heading, const std::vector<std::string>& notes) {
  constexpr std::size_t longest_line = 200;
  out << "digraph calls {\n  labelloc=t;\n  label=\"" << dot_text(heading, longest_line);
  for (const std::string& note : notes) out << "\\n" << dot_text(note, longest_line);
  out << "\";\n  node [shape=box, style=filled, fillcolor=white];\n";
}

class share_picture {
 public:
  share_picture(output_buffer& out, const call_coverage& result)
      : out_(out),
        result_(result),
        called_(result.direction() == call_direction::called),
        shown_(result.flow().nodes().size(), hidden) {}

  void draw(std::span<const call_share> rows) {
    put_node(result_.root(), 1);
    for (const call_share& row : rows) put_node(row.node, row.inclusive);
    for (const call_share& row : rows) put_arrows_to(row);
  }

 private:
  static constexpr double hidden = -1;
  // Of a node's share. Thinner arrows would only tangle the picture.
  static constexpr double least_part = 0.01;

  void put_node(std::size_t node, double share) {
    shown_[node] = share;
    out_ << "  n" << node << " [label=\"" << dot_text(label(result_.flow(), node)) << "\\n"
         << percent(share) << "\", fillcolor=\"0.08 " << decimal(0.6 * share, std::chars_format::fixed, 2) << " 1\""
         << (result_.flow().nodes()[node].is_cycle ? ", shape=ellipse" : "")
         << (node == result_.root() ? ", penwidth=3" : "") << "];\n";
  }

  void put_arrow(std::size_t nearer, std::size_t farther, double share, std::string_view style) {
    out_ << "  n" << (called_ ? nearer : farther) << " -> n" << (called_ ? farther : nearer) << " [label=\" "
         << percent(share) << "\", penwidth=" << decimal(1 + 4 * share, std::chars_format::fixed, 1) << style << "];\n";
  }

  // A node that is fed only through what is left out hangs from the root by a dashed arrow.
  void put_arrows_to(const call_share& row) {
    const flow_graph& flow = flow_access::of(result_.flow());
    bool joined = false;
    for (const flow_arc& arc : (called_ ? flow.by_callee : flow.by_caller)[row.node]) {
      const std::size_t nearer = called_ ? arc.caller : arc.callee;
      const double share = shown_[nearer] * arc.cost / flow.nodes[nearer].inclusive_cost;
      if (shown_[nearer] == hidden || share < least_part * row.inclusive) continue;
      put_arrow(nearer, row.node, share, "");
      joined = true;
    }
    if (!joined) put_arrow(result_.root(), row.node, row.inclusive, ", style=dashed");
  }

  output_buffer& out_;
  const call_coverage& result_;
  bool called_;
  std::vector<double> shown_;  // The share of each node in the picture.
};

}  // namespace detail::calls

namespace dot {

/// The root and the heaviest nodes.
inline result<void> write(const call_coverage& shares, output_ref to,
                          const call_report_options& options = {.limit = 30}) {
  detail::output_buffer out(to);
  detail::calls::open_dot(out, detail::calls::title(shares), caveats(shares));
  detail::calls::share_picture(out, shares).draw(detail::calls::top(shares.rows(), options));
  return (out << "}\n").flush();
}

/// The shortest chains of the nearest origins.
inline result<void> write(const call_reach& reach, output_ref to, const call_report_options& options = {.limit = 30}) {
  detail::output_buffer out(to);
  detail::calls::open_dot(out, detail::calls::title(reach), caveats(reach));
  std::vector<bool> drawn(reach.flow().nodes().size());
  for (const call_reach::origin& origin : detail::calls::top(reach.origins(), options)) {
    const std::vector<std::size_t> chain = reach.chain(origin);
    // Chains that meet go on together.
    for (std::size_t i = 0; i < chain.size() && !drawn[chain[i]]; ++i) {
      drawn[chain[i]] = true;
      out << "  n" << chain[i] << " [label=\"" << detail::calls::dot_text(detail::calls::label(reach.flow(), chain[i]))
          << "\"];\n";
      if (i + 1 < chain.size()) out << "  n" << chain[i] << " -> n" << chain[i + 1] << ";\n";
    }
  }
  return (out << "}\n").flush();
}

}  // namespace dot
}  // namespace covkit
