#include <stdexcept>
#include <string>

#include <covkit/core/detail/ordered_output.hpp>

#include "support/checks.hpp"

namespace ordered_output_test {

using namespace covkit;
using detail::concat;

constexpr std::size_t pieces = 300;

/// Some take far longer than others.
std::string text_of(std::size_t piece) { return std::string(piece % 37 == 0 ? 200000 : 10, '.') + concat(piece); }

TEST_CASE("ordered output: text, warnings and the first error are those of one thread") {
  for (const std::size_t threads : {1U, 2U, 7U}) {
    for (const std::size_t first_bad : {std::size_t{0}, std::size_t{150}, pieces}) {
      std::string text;
      std::string heard;
      const auto make = [&](std::size_t i, output_ref into, const warning_handler& on_warning) -> result<void> {
        on_warning({"kind", concat(i, ' ')});
        if (i >= first_bad) return error{error_code::unsupported, concat(i)};
        return into.write(text_of(i));
      };
      const result<void> outcome = detail::ordered_output(text, [&](const warning& note) {
                                     heard += note.message;
                                   }).write(pieces, threads, make);
      std::string whole;
      std::string expected;
      for (std::size_t i = 0; i < first_bad; ++i) whole += text_of(i);
      for (std::size_t i = 0; i <= first_bad && i < pieces; ++i) expected += concat(i, ' ');
      CHECK(heard == expected);
      CHECK((outcome ? "" : outcome.error().message) == (first_bad == pieces ? "" : concat(first_bad)));
      CHECK((outcome ? text == whole : whole.starts_with(text)));
    }
  }
}

#ifdef __cpp_exceptions
TEST_CASE("ordered output: an exception reaches the caller, and no thread waits for its piece") {
  std::string text;
  const auto make = [](std::size_t i, output_ref into, const warning_handler&) {
    if (i == 3) throw std::runtime_error("piece 3");
    return into.write(text_of(i));
  };
  const std::exception_ptr thrown =
      detail::exception_of([&] { static_cast<void>(detail::ordered_output(text, {}).write(pieces, 4, make)); });
  CHECK(thrown != nullptr);
}
#endif

}  // namespace ordered_output_test
