// Readers yield records and sinks take them. A user's own types join in by having these members.
#pragma once

#include <concepts>
#include <type_traits>

#include <covkit/core/result.hpp>

namespace covkit {

/// next() has three outcomes: a record, nullptr at the end, or an error. A record is valid until
/// the following call. Once next() has failed it keeps returning the same error.
template <class Reader, class Record>
concept reader = requires(Reader& from) {
  { from.next() } -> std::same_as<result<const Record*>>;
};

/// Takes records one at a time and copies whatever it keeps.
/// Output is complete only when finish() has succeeded.
template <class Sink, class Record>
concept sink = requires(Sink& to, const Record& record) {
  { to.put(record) } -> std::same_as<result<void>>;
  { to.finish() } -> std::same_as<result<void>>;
};

struct profile_info;

namespace detail {

template <class Reader>
using record_of = std::remove_cvref_t<decltype(**std::declval<Reader&>().next())>;

/// The braces rule out a put() that is a template, which would accept anything.
template <class Sink, class Reader>
concept takes_info_of = requires(Sink& to, Reader& from) {
  requires std::same_as<std::remove_cvref_t<decltype(from.info())>, profile_info>;
  { to.put({from.info()}) } -> std::same_as<result<void>>;
};

}  // namespace detail

/// Puts every record into the sink, and leaves it open for more. Then a profile reader's info() goes into the sink too,
/// if that has a put() for it.
template <class Reader, class Sink>
  requires sink<Sink, detail::record_of<Reader>>
result<void> feed(Reader&& from, Sink& to) {
  [[maybe_unused]] bool any_record = false;
  for (;; any_record = true) {
    COVKIT_ASSIGN(const auto* record, from.next());
    if (record == nullptr) break;
    COVKIT_TRY(to.put(*record));
  }
  if constexpr (detail::takes_info_of<Sink, Reader>) {
    // No flags would say "front-end instrumentation", which an input without functions has no say in.
    if (any_record || from.info().flags != 0) return to.put(from.info());
  }
  return {};
}

/// Puts every record into the sink, and finishes it.
template <class Reader, class Sink>
  requires sink<Sink, detail::record_of<Reader>>
result<void> copy(Reader&& from, Sink&& to) {
  COVKIT_TRY(feed(from, to));
  return to.finish();
}

}  // namespace covkit
