#include <string>

#include <covkit/core/detail/write_behind.hpp>

#include "support/checks.hpp"

namespace write_behind_test {

/// Refuses one block, and would take those after it.
struct faulty_disk {
  int refused = 0;
  int calls = 0;
  std::string taken = {};

  covkit::result<void> write(std::string_view bytes) {
    if (calls++ == refused) return covkit::error{covkit::error_code::io, "full"};
    taken += bytes;
    return {};
  }
};

TEST_CASE("write behind: blocks arrive in order, up to the first failure, which is reported") {
  constexpr int blocks = 200;
  for (const int refused : {0, 1, 2, 100, blocks - 1, blocks}) {
    CAPTURE(refused);
    faulty_disk disk{refused};
    covkit::detail::write_behind behind(disk);
    std::string expected;
    for (int i = 0; i < blocks; ++i) {
      const std::string block = std::to_string(i) + ',';
      if (i < refused) expected += block;
      const bool accepted = static_cast<bool>(behind.write(block));
      CHECK((accepted || i >= refused));
    }
    CHECK(static_cast<bool>(behind.finish()) == (refused == blocks));
    CHECK(disk.taken == expected);
  }
}

}  // namespace write_behind_test
