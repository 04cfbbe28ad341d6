// Some of what one function cost and called: the record that profile readers yield and sinks take.
//
// A function may come in many records, which add up. Records borrow everything.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/version.hpp>

namespace covkit {

/// Something that a profile counts, such as "Ir", executed instructions.
struct call_event {
  struct term {
    std::uint64_t factor = 1;
    std::string event = {};

    friend bool operator==(const term&, const term&) = default;
  };

  std::string name = {};
  std::string description = {};
  /// The sum that defines a derived event. Empty for one that was measured.
  std::vector<term> formula = {};

  friend bool operator==(const call_event&, const call_event&) = default;
};

/// A function's identity. An unknown name is "???"; an unknown file or object is empty.
struct call_symbol {
  std::string_view name = {};
  std::string_view file = {};
  /// The program or shared library.
  std::string_view object = {};

  friend bool operator==(const call_symbol&, const call_symbol&) = default;
};

/// An address or line of 0 is unknown. For inlined code the file is not that of the function.
struct code_position {
  std::string_view file = {};
  std::uint64_t line = 0;
  std::uint64_t address = 0;

  friend bool operator==(const code_position&, const code_position&) = default;
};

struct call_site {
  code_position from = {};
  call_symbol callee = {};
  /// Where the callee was entered, in its own file and object.
  std::uint64_t target_line = 0;
  std::uint64_t target_address = 0;
  /// 0 if the calls began in an earlier part of the profile, or if the profiler only samples.
  std::uint64_t count = 0;

  friend bool operator==(const call_site&, const call_site&) = default;
};

struct call_record {
  call_symbol function = {};
  /// The measured events: the columns of both cost tables.
  std::span<const call_event> events = {};
  std::span<const call_event> derived_events = {};
  bool has_addresses = false;
  std::span<const code_position> positions = {};
  /// The function's own cost: a row for each position.
  std::span<const std::uint64_t> self_costs = {};
  std::span<const call_site> calls = {};
  /// The cost of the callee and all below it: a row for each call site.
  std::span<const std::uint64_t> call_costs = {};
};

namespace detail {

/// Every cost line takes room for every event, named on it or not, so their number needs a bound.
/// Valgrind has about 20.
inline constexpr std::size_t most_call_events = 128;

inline constexpr std::string_view unknown_name = "???";

constexpr std::string_view or_unknown(std::string_view name) noexcept { return name.empty() ? unknown_name : name; }

/// The position of the event with this name, or events.size().
inline std::size_t find_event(std::span<const call_event> events, std::string_view name) noexcept {
  std::size_t at = 0;
  while (at < events.size() && events[at].name != name) ++at;
  return at;
}

}  // namespace detail
}  // namespace covkit
